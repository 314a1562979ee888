import numpy as np
import pytest

from facespan.decisions.degradations import DEGRADATIONS, GROUPS, degrade, draw_conditions
from facespan.decisions.fitting import Faces, check_people, fit_vectors
from facespan.errors import Invalid
from facespan.subspace.angles import Panel
from facespan.subspace.basis import SampleSet, unit
from tests.decisions.faces import faces, subspace

DIMENSION = 512
DISGUISES = unit(np.random.default_rng(2**20).normal(size=(3, DIMENSION)))


def of_people(people, each, **how):
    vectors = np.vstack([faces(person, each, dimension=DIMENSION, **how) for person in people])
    return SampleSet(vectors, np.repeat(people, each), np.full(len(vectors), 1.1))


@pytest.fixture(scope="module")
def statistics():
    people = np.arange(60)
    degraded = [
        Faces((f"disguise {kind}",), of_people(people, 1, draw=draw, shared=0.7 * DISGUISES[kind]))
        for draw, kind in enumerate([0, 1, 2] * 4, 1)
    ]
    return fit_vectors([Faces((), of_people(people, 2)), *degraded])


def chances(statistics, lefts, rights):
    angles = Panel([each.basis for each in rights]).minimal_angles([each.basis for each in lefts])
    traits = statistics.traits(lefts), statistics.traits(rights)
    return statistics.between(*traits, shown=np.inf).chance(angles)


def new_people(statistics, first, count, rank, **how):
    sets = (faces(first + n, rank, dimension=DIMENSION, **how) for n in range(count))
    return [subspace(each, rank="full", mapper=statistics.mapper) for each in sets]


@pytest.mark.parametrize("shared", [0, 0.7 * DISGUISES[0]], ids=["clean", "disguised"])
def test_the_chance_means_what_it_says_on_new_people(statistics, shared):
    lefts, rights = (new_people(statistics, first, 200, 1, shared=shared) for first in (1000, 2000))
    assert 0.001 <= np.mean(chances(statistics, lefts, rights) <= 0.01) <= 0.012


@pytest.mark.parametrize("ranks", [(1, 5), (3, 3), (1, 128), (48, 20), (128, 128)])
def test_the_chance_holds_at_every_rank(statistics, ranks):
    count = 40 if min(ranks) < 20 else 8
    lefts, rights = (
        new_people(statistics, 1000, count, ranks[0]),
        new_people(statistics, 2000, count, ranks[1]),
    )
    assert np.mean(chances(statistics, lefts, rights) <= 0.01) <= 0.015
    same = new_people(statistics, 1000, 3, ranks[1], draw=1)
    assert np.diag(chances(statistics, lefts[:3], same)).max() < 1e-4


@pytest.mark.parametrize("counts", [[3] * 49, [2] * 19 + [1] * 100])
def test_too_few_people_are_refused_with_the_numbers(counts):
    with pytest.raises(Invalid, match=f"There are {len(counts)}"):
        check_people(counts)


@pytest.mark.parametrize("name", DEGRADATIONS)
def test_every_degradation_changes_the_chips(name):
    chips = np.random.default_rng(0).integers(0, 256, (2, 112, 112, 3), np.uint8)
    result = degrade(chips, (name,), np.random.default_rng(1))
    assert (result.shape, result.dtype) == (chips.shape, chips.dtype)
    assert not np.array_equal(result, chips)


def test_even_few_conditions_have_each_nuisance_in_its_share():
    conditions = draw_conditions(48, np.random.default_rng(0))
    for name, (_, chance) in (each for group in GROUPS for each in group.items()):
        assert sum(name in each for each in conditions) == pytest.approx(48 * chance, abs=1)
