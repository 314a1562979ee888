import numpy as np
import pytest

from facespan.decisions.screening import pick_face, screen
from facespan.errors import MixedPeople
from facespan.subspace.basis import SampleSet
from tests.decisions.faces import faces


def kept(*parts, known=None):
    known = None if known is None else SampleSet.of(known)
    return screen(SampleSet.of(np.vstack(parts)), known).tolist()


@pytest.mark.parametrize("count", [1, 2, 3, 10, 300])
def test_one_person_loses_nothing(count):
    assert all(kept(faces(count, count)))


@pytest.mark.parametrize("seed", range(10))
def test_the_majority_stays_in_any_order(seed):
    order = np.random.default_rng(seed).permutation(7)
    vectors = np.vstack([faces(seed, 4), faces(100 + seed, 2), faces(200 + seed, 1)])
    assert kept(vectors[order]) == (order < 4).tolist()


@pytest.mark.parametrize("counts", [(1, 1), (3, 3), (2, 1, 1)])
def test_a_set_without_a_majority_is_refused(counts):
    with pytest.raises(MixedPeople):
        kept(*(faces(person, count) for person, count in enumerate(counts)))


def test_less_is_asked_of_a_face_that_is_known_to_be_poor():
    for length, stays in [(0.55, True), (1.05, False)]:
        assert kept(faces(1, 4), faces(1, 1, length, fidelity=0.3, draw=1))[-1] == stays


def test_a_clip_has_one_vote():
    samples = SampleSet(np.vstack([faces(1, 2), faces(2, 30)]), np.array([0, 1] + [2] * 30))
    assert screen(samples).tolist() == [True] * 2 + [False] * 30


def test_new_faces_never_outvote_enrolled_ones():
    assert kept(faces(1, 1, draw=1), faces(2, 20), known=faces(1, 1)) == [True] + [False] * 20


def test_the_face_of_a_group_photo_is_picked_only_if_it_clearly_agrees():
    subject, own = faces(1, 3), faces(1, 1, draw=1)
    assert pick_face(np.vstack([faces(2, 1), own, faces(3, 1)]), subject) == 1
    assert pick_face(np.vstack([faces(2, 1), faces(3, 1)]), subject) is None
    assert pick_face(np.vstack([own, own]), subject) is None
