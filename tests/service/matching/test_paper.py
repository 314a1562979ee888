"""The claims of Beveridge et al. (2009), on their data."""

import numpy as np
import pytest

from benchmarks.beveridge import enrolled, overlaps, pie, yale

pytestmark = pytest.mark.usefixtures("data")


@pytest.fixture(scope="module")
def pie_gallery(data, sqlite_client):
    return enrolled(sqlite_client, pie("off"))


def test_claim_1_ten_images_separate_yale(sqlite_client):
    """By enroll and identify, so that the claim does not rest on evaluate alone."""
    random, people = np.random.default_rng(0), yale()
    matches, non_matches = [], []
    for _ in range(10):
        drawn = {name: random.permutation(photos).tolist() for name, photos in people.items()}
        gallery = enrolled(sqlite_client, {name: photos[:10] for name, photos in drawn.items()})
        for name, photos in drawn.items():
            for each in gallery.identify(photos[10:20], top_k=10).candidates:
                (matches if each.subject == name else non_matches).append(each.angle)
    assert (len(matches), len(non_matches)) == (100, 900)
    assert max(matches) < min(non_matches)


def test_claim_1_six_images_separate_pie(pie_gallery):
    assert overlaps(pie_gallery, 6, 6) == 0


def test_claim_2_three_images_against_ten_separate_pie(pie_gallery):
    assert overlaps(pie_gallery, 10, 3) == 0


def test_single_images_do_not_separate_pie(pie_gallery):
    assert overlaps(pie_gallery, 1, 1) > 340  # Half of all match angles.
