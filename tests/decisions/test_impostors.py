from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from facespan.decisions.cohort import COHORT, MIN_SUBJECTS
from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.matching import Criterion, compare
from facespan.decisions.scores import CONSIDERED
from facespan.models.cards import default_card
from facespan.subspace.angles import Panel
from facespan.subspace.basis import UNKNOWN_QUALITY
from tests.decisions.faces import faces, subspace

CARD = default_card().scores
with_and_without_card = pytest.mark.parametrize("card", [CARD, None], ids=["card", "no card"])


def threshold(probe, subject, model=None, rate=0.001, comparisons=100):
    return (model or ImpostorModel(CARD)).between(probe, [subject]).threshold(rate, comparisons)[0]


def population(first, count, rank=1, **how):
    return [subspace(faces(first + n, rank, **how), rank="full") for n in range(count)]


def share_named(model, gallery, probes, rate):
    angles = Panel([each.basis for each in gallery]).minimal_angles([p.basis for p in probes])
    named = []
    for probe, row in zip(probes, angles, strict=True):
        nearest = row.argsort()[:CONSIDERED]
        pairs = compare(model, probe, [gallery[place] for place in nearest], row[nearest])
        named.append(bool(pairs.as_search(len(gallery)).decide(Criterion(rate)).matches))
    return np.mean(named)


def test_whatever_helps_a_stranger_tightens_the_threshold():
    one, other, many = subspace(faces(1, 1)), subspace(faces(2, 1)), subspace(faces(1, 6))
    poor = subspace(faces(1, 1), quality=0.7)
    usual = threshold(one, other)
    assert threshold(one, other, rate=0.0001) < usual
    assert threshold(one, other, comparisons=1000) < usual
    assert threshold(many, subspace(faces(2, 6))) < usual
    assert threshold(one, subspace(faces(2, 6), rank="full")) < usual
    assert threshold(poor, other) > usual
    both_poor = poor, subspace(faces(2, 1), quality=0.7)
    aligned = ImpostorModel(CARD.for_aligned_crops())
    assert threshold(*both_poor, aligned) < threshold(*both_poor) < usual


def having(nuisance, subspace):
    shares = tuple(float(each.name == nuisance) for each in CARD.mapper.nuisances)
    return replace(subspace, nuisances=shares)


def test_a_nuisance_counts_only_if_both_sets_have_it():
    one, other = population(1, 2)
    usual = threshold(one, other)
    assert threshold(having("sunglasses", one), other) == usual
    assert threshold(having("sunglasses", one), having("mask", other)) == usual
    assert threshold(having("sunglasses", one), having("sunglasses", other)) < usual - 0.15


def test_a_gallery_lifts_the_allowance_only_for_what_most_of_it_shares():
    people = population(0, 101)
    probe, *wearers = (having("sunglasses", each) for each in people)
    alone, few, everyone = (
        threshold(probe, wearers[0], ImpostorModel(CARD, gallery))
        for gallery in ([], wearers[:5] + people[6:], wearers)
    )
    assert alone < few < everyone - 0.05


def test_one_comparison_allows_for_look_alikes_and_a_search_does_not():
    one, other = population(1, 2)
    pair = compare(ImpostorModel(CARD), one, [other])
    verified, searched = (each.decide(Criterion(0.001)) for each in (pair, pair.as_search(1)))
    assert verified.thresholds[0] < searched.thresholds[0] - 0.02


def test_an_unknown_quality_loosens_nothing():
    unknown, poor, good = (subspace(faces(1, 1), q) for q in (UNKNOWN_QUALITY, 0.6, 1.1))
    assert threshold(unknown, poor) < threshold(good, poor)
    assert threshold(unknown, good) <= threshold(good, good)
    assert threshold(unknown, unknown) < threshold(good, good)


@with_and_without_card
@pytest.mark.parametrize(
    ("subjects", "ranks", "shared"),
    [(15, (1, 1), 0), (15, (1, 8), 0.5), (60, (8, 1), 0.8), (600, (2, 3), 0.6), (15, (16, 16), 0)],
)
def test_the_rate_holds_for_any_size_rank_and_population(subjects, ranks, shared, card):
    gallery = population(0, subjects, ranks[0], shared=shared)
    model = ImpostorModel(card, gallery)
    strangers = population(1000, 300, ranks[1], shared=shared)
    assert share_named(model, gallery, strangers, rate=0.02) <= binom.ppf(0.95, 300, 0.02) / 300
    assert share_named(model, gallery, gallery[:10], rate=0.001) == 1


def test_a_gallery_never_loosens_the_card_by_more_than_the_allowance():
    gallery = population(0, 50)
    by_card = CARD.between(*(CARD.traits([each]) for each in gallery[:2]), shown=np.inf)
    assert threshold(*gallery[:2], ImpostorModel(CARD, gallery)) <= by_card.threshold(0.001, 100)


@with_and_without_card
@pytest.mark.parametrize(
    "duplicates",
    [
        [subspace(faces(99, 1))] * 16,
        [subspace(faces(99, 3, draw)) for draw in range(5)],
        [subspace(faces(person, 3, draw=1)) for person in range(4)],
    ],
    ids=["placeholder", "five names", "four people twice"],
)
def test_duplicates_hardly_move_the_others_thresholds(card, duplicates):
    gallery = [subspace(faces(person, 3)) for person in range(14 if card else 16)]
    probe = subspace(faces(10, 1, draw=2))
    clean, doubled = (
        threshold(probe, gallery[10], ImpostorModel(card, each))
        for each in (gallery, duplicates + gallery)
    )
    assert doubled == pytest.approx(clean, abs=0.06)


def test_without_a_card_too_few_subjects_give_no_threshold():
    gallery = population(0, MIN_SUBJECTS)
    assert ImpostorModel(None, gallery[1:]).between(gallery[0], gallery) is None
    assert ImpostorModel(None, gallery[:1] * 20).between(gallery[0], gallery) is None
    assert len(ImpostorModel(None, gallery).between(gallery[0], gallery).centre) == MIN_SUBJECTS


@pytest.mark.parametrize(("rank", "at_most"), [(1, COHORT), (20, COHORT // 4)])
def test_only_the_first_subjects_of_a_large_gallery_are_read(rank, at_most):
    subjects = iter(population(0, 250, rank))
    ImpostorModel(None, subjects)
    assert len(list(subjects)) >= 250 - at_most


def test_the_rate_holds_for_a_minority_that_shares_an_unknown_condition():
    gallery = population(0, 170) + population(170, 30, shared=0.6)
    strangers = population(1000, 300, shared=0.6)
    assert share_named(ImpostorModel(CARD, gallery), gallery, strangers, rate=0.02) <= 0.02
