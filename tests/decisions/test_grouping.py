import tracemalloc

import numpy as np
import pytest

from facespan.decisions.grouping import group
from tests.decisions.faces import faces


def crowd(people, seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 6, people)
    order = random.permutation(counts.sum())
    vectors = np.vstack([faces(person, count) for person, count in enumerate(counts)])
    return vectors[order], np.repeat(np.arange(people), counts)[order]


def by_first_appearance(labels):
    numbers = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


@pytest.mark.parametrize("people", [1, 2, 30])
def test_a_crowd_is_sorted_into_its_people(people):
    vectors, owners = crowd(people, seed=people)
    assert group(vectors, np.arange(len(vectors))).tolist() == by_first_appearance(owners)


def test_thousands_of_faces_need_no_table_of_all_pairs():
    vectors, owners = crowd(1000, seed=0)
    tracemalloc.start()
    labels = group(vectors, np.arange(len(vectors)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert labels.tolist() == by_first_appearance(owners)
    assert peak < 12 * vectors.nbytes < 4 * len(vectors) ** 2


def test_two_faces_of_one_scene_are_two_people():
    assert group(faces(1, 2), np.array([7, 7])).tolist() == [0, 1]


def test_poor_faces_are_not_joined_for_being_poor():
    assert group(faces(1, 3, length=0.45, fidelity=0.65), np.arange(3)).tolist() == [0, 1, 2]
