import numpy as np
import pytest

from facespan.decisions.screening import (
    PLAUSIBLE,
    doubtful,
    is_majority,
    pick_face,
    same_person,
    split_for_storing,
    split_people,
)
from facespan.models.cards import default_card
from facespan.subspace.basis import SampleSet, unit

STATISTICS = default_card().scores


def faces(person, count, *, quality=1.0, noise=0.6, draw=0):
    """Made-up embeddings: the person's direction, plus noise of this relative length."""
    own = unit(np.random.default_rng(person).normal(size=128))
    errors = unit(np.random.default_rng([person, draw, 1]).normal(size=(count, 128)))
    return SampleSet.of(unit(own + noise * errors), quality)


def together(*sets):
    qualities = np.concatenate([each.qualities for each in sets])
    return SampleSet.of(np.vstack([each.vectors for each in sets]), qualities)


def main_person(samples):
    return (split_people(STATISTICS, samples, PLAUSIBLE) == 0).tolist()


@pytest.mark.parametrize("count", [1, 2, 3, 10, 300])
def test_one_person_loses_nothing(count):
    assert all(main_person(faces(count, count)))
    assert not split_for_storing(STATISTICS, faces(count, count)).any()


@pytest.mark.parametrize("seed", range(10))
def test_the_majority_stays_in_any_order(seed):
    order = np.random.default_rng(seed).permutation(7)
    samples = together(faces(seed, 4), faces(100 + seed, 2), faces(200 + seed, 1))
    assert main_person(samples.take(order)) == (order < 4).tolist()


@pytest.mark.parametrize("counts", [(1, 1), (3, 3), (2, 1, 1)])
def test_a_set_can_have_no_majority(counts):
    samples = together(*(faces(person, count) for person, count in enumerate(counts)))
    assert not is_majority(samples.shares(), np.array(main_person(samples)))
    assert doubtful(STATISTICS, samples).all()


def test_less_is_asked_of_a_face_that_is_known_to_be_poor():
    for quality, stays in [(0.5, True), (1.0, False)]:
        odd = faces(1, 1, quality=quality, noise=4, draw=1)
        assert main_person(together(faces(1, 4), odd))[-1] == stays


def test_a_clip_has_one_vote():
    vectors = together(faces(1, 2), faces(2, 30)).vectors
    samples = SampleSet(vectors, np.array([0, 1] + [2] * 30), np.ones(32))
    assert main_person(samples) == [True] * 2 + [False] * 30


def test_new_faces_never_outvote_enrolled_ones():
    added = together(faces(1, 1, draw=1), faces(2, 20))
    assert same_person(STATISTICS, faces(1, 1), added).tolist() == [True] + [False] * 20


def test_a_poor_face_on_either_side_lets_no_stranger_be_stored():
    for person in range(0, 100, 2):
        poor, good = faces(person, 1, quality=0.45, noise=3), faces(person + 1, 2)
        assert not same_person(STATISTICS, poor, good).any()
        assert split_for_storing(STATISTICS, together(good, poor)).tolist() == [0, 0, 1]


def test_the_face_of_a_group_photo_is_picked_only_if_it_clearly_agrees():
    subject, own = faces(1, 3), faces(1, 1, draw=1)
    assert pick_face(STATISTICS, together(faces(2, 1), own, faces(3, 1)), subject) == 1
    assert pick_face(STATISTICS, together(faces(2, 1), faces(3, 1)), subject) is None
    # Two people who both agree with the set, as when it has as many photos of each.
    pair = together(faces(1, 1, noise=0.3), faces(2, 1, noise=0.3))
    assert pick_face(STATISTICS, pair, together(faces(1, 9, draw=1), faces(2, 9, draw=1))) is None


def test_a_mirror_image_is_no_rival():
    assert pick_face(STATISTICS, faces(1, 2, draw=1), faces(1, 3)) == 0
