"""Short forms of the benchmarks of decisions, at the default rate and on people outside the fit."""

from itertools import islice

import numpy as np
import pytest

from benchmarks import accuracy, conditions, decisions
from facespan.models.cards import default_card
from testkit import datasets, people
from testkit.embeddings import Embeddings
from testkit.spoiling import spoiled

CARD = default_card().scores


@pytest.fixture(scope="module")
def embeddings(data, models, tmp_path_factory):
    return Embeddings(cache=tmp_path_factory.mktemp("embeddings"))


@pytest.fixture(scope="module")
def cfp(embeddings):
    frontals, profiles = people.cfp(fitted=False)
    return embeddings.of_people(frontals), embeddings.of_people(profiles)


def test_profiles_are_named_at_the_default_rate(cfp):
    draws = [conditions.draw(*cfp, (5, 3), seed) for seed in range(8)]
    named, missed, _ = conditions.identify(CARD, draws, 125)
    assert all(missed <= [0.07, 0.03])
    assert all(named <= [0.003, 0.015])


def test_profiles_are_missed_less_than_by_other_scores(cfp):
    missed = accuracy.misses(*cfp, (5, 3), draws=5)
    assert missed["minimal angle"] <= missed["nearest pair"] / 2
    assert missed["minimal angle"] <= missed["mean vector"]


def test_the_rate_means_what_it_says_with_one_photo_each(embeddings):
    lfw = embeddings.of_people({name: own[:4] for name, own in datasets.lfw_sets().items()})
    singles = embeddings.of_people(dict(islice(people.lfw_singles(fitted=False).items(), 328)))
    draws = [conditions.draw(lfw, lfw, (1, 1), seed) for seed in range(12)]
    named, missed, _ = conditions.identify(CARD, draws, 122, [*map(conditions.subspace, singles)])
    assert missed[0] <= 0.1
    assert named[0] <= 0.003
    assert 0.001 <= named[1] <= 0.015  # So few people show only a handful of false matches.


@pytest.mark.parametrize("subjects", [4, 20])
def test_small_faces_in_sunglasses_keep_to_the_rate(embeddings, subjects):
    lfw = islice(datasets.lfw_sets().items(), 60)
    photos = {name: [spoiled(p, "small, sunglasses") for p in own[:6]] for name, own in lfw}
    vectors = embeddings.of_people(photos)
    draws = [conditions.draw(vectors, vectors, (3, 3), seed) for seed in range(4)]
    named, missed, _ = conditions.identify(CARD, draws, subjects)
    assert all(named <= [0.003, 0.015])
    assert missed[0] <= 0.2


def test_duplicates_cost_other_people_nothing(sqlite_client, data, models):
    missed = [row[-1] for row in decisions.duplicates(sqlite_client)]
    assert max(missed) <= missed[0] + 1 <= 4


def test_compare_decides_in_pixels(sqlite_client, data):
    left, right = decisions.split(dict(islice(datasets.yale().items(), 30, 36)), 6, 10)
    matches = [
        [
            sqlite_client.compare(left[a], right[b][:10], space="pixels", crop="aligned").decision
            for b in left
        ]
        for a in left
    ]
    own = np.eye(6, dtype=bool)
    assert set(np.array(matches)[~own]) == {"unknown"}
    assert np.count_nonzero(np.array(matches)[own] == "match") >= 5
