"""Short forms of the benchmarks of decisions, at the default rate and on people outside the fit."""

from itertools import islice
from random import Random

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks import accuracy, conditions, decisions
from facespan.decisions.impostors import ImpostorModel
from facespan.models.cards import default_card
from facespan.models.restoring import GOOD_QUALITY
from testkit import datasets, people
from testkit.embeddings import Embeddings, embedder, with_faces
from testkit.spoiling import spoiled

CARD = default_card().scores


@pytest.fixture(scope="module")
def embeddings(data, models, tmp_path_factory):
    return Embeddings(cache=tmp_path_factory.mktemp("embeddings"))


@pytest.fixture(scope="module")
def cfp(embeddings):
    frontals, profiles = people.cfp(fitted=False)
    return embeddings.of_people(frontals), embeddings.of_people(profiles)


def assert_within_the_rates(named):
    """`named` has a row for each stranger, who is tried once, and a column for each rate.

    A server that keeps exactly to a rate passes its bound 19 times in 20.
    """
    assert all(np.sum(named, axis=0) <= binom.ppf(0.95, len(named), conditions.RATES))


def strangers_named(gallery, probes):
    model, named = ImpostorModel(CARD, gallery), []
    for probe, angles in zip(probes, conditions.angles_between(probes, gallery), strict=True):
        found = conditions.search(model, probe, gallery, angles, np.argsort(angles))
        named.append([bool(names) for names in found])
    return named


def subspaces(sets):
    return [conditions.subspace(CARD, with_faces(own)) for own in sets if own.any()]


def test_profiles_are_named_at_the_default_rate(cfp):
    draws = [conditions.draw(CARD, *cfp, (5, 3), seed) for seed in range(8)]
    _, missed, _ = conditions.identify(CARD, draws, 125)
    assert all(missed <= [0.06, 0.04])
    frontals, profiles = (subspaces(own[:5] for own in side) for side in cfp)
    named = strangers_named(frontals[:75], profiles[75:])
    assert_within_the_rates(named + strangers_named(frontals[75:], profiles[:75]))


def test_profiles_are_missed_less_than_by_other_scores(cfp):
    missed = accuracy.misses(*cfp, (5, 3), draws=5)
    assert missed["minimal angle"] <= missed["nearest pair"] / 2
    assert missed["minimal angle"] <= missed["mean vector"]


@pytest.fixture(scope="module")
def singles():
    return [own[0] for own in people.lfw_singles(fitted=False).values()]


@pytest.fixture(scope="module")
def clean(embeddings, singles):
    return subspaces(embeddings.of(singles[:400])[:, None])


def test_the_rate_means_what_it_says_with_one_photo_each(cfp, clean):
    named = strangers_named(clean[:200], clean[200:]) + strangers_named(clean[200:], clean[:200])
    assert_within_the_rates(named)
    assert np.any(named)  # At 1%, a server that names none of 400 is far stricter than it says.
    draws = [conditions.draw(CARD, cfp[0], cfp[0], (1, 1), seed) for seed in range(8)]
    assert conditions.identify(CARD, draws, 125)[1][0] <= 0.1


def test_strangers_in_the_disguise_of_a_few_subjects_keep_to_the_rate(embeddings, singles, clean):
    photos = [spoiled(photo, "small, round sunglasses") for photo in singles[400:1000]]
    disguised, named = subspaces(embeddings.of(photos)[:, None]), []
    for first in range(0, 600, 100):
        wearers = disguised[first : first + 100]
        gallery = Random(0).sample([*wearers, *clean], len(wearers) + len(clean))
        named += strangers_named(gallery, (disguised * 2)[first + 100 : first + 200])
    assert_within_the_rates(named)


def test_strangers_in_real_sunglasses_keep_to_the_rate(embeddings):
    wearers, named = [*map(with_faces, embeddings.of_people(datasets.real_sunglasses()))], []
    for first in range(0, 20, 5):
        gallery = subspaces(own[::4] for own in wearers[first : first + 5])
        strangers = np.vstack(wearers[:first] + wearers[first + 5 :])
        named += strangers_named(gallery, subspaces(strangers[first // 5 :: 4, None]))
    assert_within_the_rates(named)


def test_one_dark_photo_is_restored_and_a_good_one_is_left_alone(embeddings):
    lfw = list(datasets.lfw_sets().values())[:40]
    gallery = subspaces(embeddings.of([own[0] for own in lfw])[:, None])
    probes = subspaces(embeddings.of([spoiled(own[1], "dark") for own in lfw])[:, None])
    own_angles = np.diag(conditions.angles_between(probes, gallery))
    assert np.median(np.cos(own_angles)) > 0.46

    network, chips = embedder(), [face.chip for face in embeddings.faces([own[0] for own in lfw])]
    plain, qualities = network.embed_as_they_are(chips)
    good = qualities >= GOOD_QUALITY
    assert good.mean() > 0.9
    assert np.array_equal(network.embed(chips)[0][good], plain[good])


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
