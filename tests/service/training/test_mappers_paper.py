"""Prince and Elder's results, on people that the mapper has not seen."""

import numpy as np
import pytest

from benchmarks import mapper_data, prince_elder
from facespan.invariance.metrics import rank1


@pytest.fixture(scope="module")
def turned(data, models):
    return prince_elder.in_plane_faces()


@pytest.mark.parametrize(("transform", "least"), [("rotation", 192), ("linear", 198)])
def test_faces_turned_in_their_plane_are_named(sqlite_client, turned, transform, least):
    seen, unseen = turned
    vectors, estimates = prince_elder.served(sqlite_client, seen, unseen, transform=transform)
    assert prince_elder.named(vectors) >= least
    assert np.abs(estimates["angle"] - unseen.labels["angle"]).mean() <= 3


@pytest.mark.parametrize(
    ("load", "least"),
    [(prince_elder.pie_faces, 0.65), (mapper_data.yale, 0.75)],
    ids=["PIE", "Yale"],
)
def test_faces_are_named_across_pose_and_light(sqlite_client, data, load, least):
    seen, unseen = mapper_data.halves(load())
    unseen = unseen.take(np.arange(0, len(unseen.images), 4))
    vectors, _ = prince_elder.served(sqlite_client, seen, unseen)
    assert rank1(vectors, unseen.subjects) >= least
