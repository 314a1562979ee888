"""Whole mappers, on rendered people that they were not fitted on."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from facespan.invariance import cues, training
from facespan.invariance.eigenfaces import standardise
from facespan.invariance.fitting import Faces, Recipe
from tests.invariance import rendered


@pytest.fixture(scope="module")
def unseen():
    return rendered.faces(100, 10)


@pytest.mark.parametrize(
    "settings",
    [{}, {"joint": False}, {"transform": "rotation"}, {"from_rotations": True}, {"mirror": True}],
    ids=str,
)
def test_a_mapper_tells_people_apart_and_estimates_the_nuisances(unseen, settings):
    mapper = rendered.mapper(**settings)
    measured = training.measure(mapper, unseen)
    assert measured.after.rank1 > measured.before.rank1 + 0.4
    assert measured.after.discriminability > 2 * measured.before.discriminability
    _, estimates = mapper.map(unseen.images)
    assert np.mean(estimates["camera"] == unseen.labels["camera"]) > 0.9
    assert np.abs(estimates["azimuth"] - unseen.labels["azimuth"]).mean() < 15


@pytest.mark.parametrize("known", [{}, {"azimuth": 55.0, "camera": "left"}], ids=str)
def test_the_map_estimate_is_algorithm_2(unseen, known):
    mapper = rendered.mapper(descriptor="pixels", temperature=0)
    eigenfaces, (stage,) = mapper.eigenfaces, mapper.stages
    vectors, _ = mapper.map(unseen.images[:10], known)
    for image, vector in zip(unseen.images[:10], vectors, strict=True):
        pixels = image.ravel() - image.mean()
        x = (pixels / np.linalg.norm(pixels) - eigenfaces.centre) @ eigenfaces.axes
        likeliest = stage.manifold.log_likelihoods(x[None]).argmax()
        k = stage.cells.tolist().index([4, 0]) if known else likeliest
        c = (x - stage.manifold.means[k]) @ stage.transforms[k]
        assert_allclose(vector, c / np.linalg.norm(c), atol=1e-4)


def test_a_face_maps_the_same_alone_and_in_a_large_batch(unseen):
    mapper = rendered.mapper(mirror=True)
    together, _ = mapper.map(np.tile(unseen.images, (3, 1, 1)))
    assert_allclose(together[-1], mapper.map(unseen.images[-1:])[0][0], atol=1e-3)


@pytest.mark.parametrize("settings", [{}, {"transform": "rotation"}], ids=str)
def test_algorithm_3_shows_the_face_under_lamps_it_was_not_seen_in(unseen, settings):
    mapper = rendered.mapper(smoothing=0.4, **settings)
    truths = standardise(unseen.images[unseen.labels["camera"] == "left"])
    by_azimuth, by_camera = mapper.render(unseen.images[4])  # The first person, lit from ahead.
    assert len(by_camera) == 2
    nearest = (standardise(by_azimuth) @ truths.T).argmax(axis=1)
    assert (nearest % len(rendered.AZIMUTHS)).tolist() == [0, 1, 2, 3, 4]


def test_metrics_come_from_people_held_out():
    """With people dealt at random, only a mapper that had seen them could beat chance."""
    faces = rendered.faces(0, 20)
    dealt = np.random.default_rng(0).permutation(faces.subjects)
    shares = []
    trained = training.train(Faces(faces.images, dealt, faces.labels), Recipe(), shares.append)
    assert trained.measurement.people == 6
    assert trained.measurement.after.rank1 < 1 / 6 + 0.1
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] < 1


def test_two_people_are_enough_to_train_but_not_to_measure():
    trained = training.train(rendered.faces(0, 2), Recipe())
    assert trained.measurement is None
    assert np.isfinite(trained.mapper.map(rendered.faces(100, 10).images)[0]).all()


def test_light_is_estimated_from_the_brighter_side(unseen):
    estimates = cues.estimate_light(unseen.images)
    assert np.corrcoef(estimates, unseen.labels["azimuth"])[0, 1] > 0.8


@pytest.mark.parametrize("yaw", [-50, 0, 20])
def test_yaw_is_estimated_from_landmarks_at_any_roll_and_scale(yaw):
    across, down = np.array([-0.5, 0.5, 0, -0.4, 0.4]), np.array([0, 0, 0.55, 1.1, 1.1])
    depth, turn = np.array([0, 0, cues.NOSE_DEPTH, 0, 0]), np.radians(yaw)
    points = (across * np.cos(turn) + depth * np.sin(turn) + 1j * down) * (30 + 20j) + 100
    landmarks = np.column_stack([points.real, points.imag])
    assert cues.estimate_yaw(landmarks[None])[0] == pytest.approx(yaw, abs=1e-6)
