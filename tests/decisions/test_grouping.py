import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from facespan.decisions.grouping import group
from tests.decisions.test_screening import STATISTICS, faces, together


def crowd(people, seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 6, people)
    order = random.permutation(counts.sum())
    samples = together(*(faces(person, count) for person, count in enumerate(counts)))
    return samples.take(order), np.repeat(np.arange(people), counts)[order]


def by_first_appearance(labels):
    numbers = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def people_in(samples, scenes=None):
    return group(STATISTICS, samples, scenes or range(len(samples.vectors))).tolist()


@pytest.mark.parametrize("people", [1, 2, 30])
def test_a_crowd_is_sorted_into_its_people(people):
    samples, owners = crowd(people, seed=people)
    assert people_in(samples) == by_first_appearance(owners)


def test_thousands_of_faces_need_no_table_of_all_pairs():
    samples, owners = crowd(1500, seed=0)
    people_in(faces(1, 2))  # Its imports must not be counted.
    tracemalloc.start()
    labels = people_in(samples)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len({*zip(labels, owners, strict=True)}) == 1500  # Nobody is split.
    assert len(set(labels)) >= 1497  # Among ten million pairs, a few look alike by chance.
    assert peak < 2 * len(owners) ** 2


def test_two_faces_of_one_scene_are_two_people():
    assert people_in(faces(1, 2), ["photo", "photo"]) == [0, 1]


def test_the_frames_of_a_track_stay_together():
    samples = together(faces(1, 2), faces(1, 1, quality=0.5, noise=9, draw=1), faces(2, 1))
    assert people_in(samples) == [0, 0, 1, 2]
    assert people_in(replace(samples, sources=np.array([5, 6, 6, 7]))) == [0, 0, 0, 1]


def test_poor_faces_are_not_joined_for_being_poor():
    assert people_in(faces(1, 3, quality=0.45, noise=1.5)) == [0, 1, 2]
