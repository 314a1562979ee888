"""Short forms of the accuracy benchmarks. Embeddings stand in for photos, to save time."""

import numpy as np
import pytest

from benchmarks import accuracy, datasets, people
from benchmarks.decisions import Population, measure, thinned, wrong_photo
from benchmarks.embeddings import Embeddings


@pytest.fixture(scope="module")
def embeddings(data, models, tmp_path_factory):
    return Embeddings(cache=tmp_path_factory.mktemp("embeddings"))


@pytest.fixture(scope="module")
def lfw(embeddings):
    sets = embeddings.by_name(datasets.lfw_sets())
    singles = dict(list(people.lfw_singles(fitted=False).items())[:920])
    return Population(sets, sets, filler=embeddings.by_name(singles))


@pytest.mark.parametrize(("subjects", "probe"), [(10, 1), (100, 3), (1000, 1), (1000, 3)])
def test_lfw_strangers_keep_to_the_rate_and_subjects_are_named(sqlite_client, lfw, subjects, probe):
    named = measure(sqlite_client, lfw, subjects, (4, probe), strangers=150)
    assert np.mean(named.strangers, axis=0)[0] <= 0.02
    assert np.mean(named.genuine, axis=0)[1] >= (0.98 if probe == 3 else 0.85)


@pytest.mark.parametrize(
    ("photos", "subjects"),
    [
        (lambda: thinned(datasets.yale(), 10), 20),
        (lambda: thinned(datasets.pie_people("lights_off"), 5), 3),
    ],
    ids=["yale", "pie"],
)
def test_strangers_keep_to_the_rate_in_poor_photos(sqlite_client, embeddings, photos, subjects):
    photos = photos()
    population = Population(embeddings.by_name(photos), photos)
    named = measure(sqlite_client, population, subjects, (3, 1), strangers=100)
    assert np.mean(named.strangers, axis=0)[0] <= 0.03


def test_a_wrong_photo_lets_no_stranger_in_and_costs_no_right_one(sqlite_client, lfw):
    passed, dropped = wrong_photo(sqlite_client, lfw.enrolled, draws=3)
    assert passed <= 0.02
    assert dropped <= 0.01


def test_profiles_are_missed_less_than_by_nearest_pair(sqlite_client, embeddings):
    frontals, profiles = people.cfp(fitted=False)
    sets = embeddings.of_people(thinned(frontals, 2)), embeddings.of_people(profiles)
    missed = accuracy.misses(accuracy.all_methods(sqlite_client), *sets, (5, 3), draws=2)
    assert missed["Facespan"] <= missed["nearest pair"] / 2
    assert missed["Facespan"] <= missed["mean vector"] + 0.005
