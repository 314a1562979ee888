import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.stats import binomtest

from facespan.decisions.trials import EVERYONE, Trial, count_errors, draw_sets, interval
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, estimate
from tests.decisions.test_screening import STATISTICS, faces


def test_a_panel_gives_scipys_smallest_angles_at_mixed_ranks():
    random = np.random.default_rng(0)
    sets = [random.normal(size=(random.integers(1, 9), 40)) for _ in range(20)]
    bases = [estimate(SampleSet.of(each), BasisRule("full")).basis for each in sets]
    truth = [[subspace_angles(a.T, b.T).min() for b in sets[:12]] for a in sets[12:]]
    np.testing.assert_allclose(Panel(bases[:12]).minimal_angles(bases[12:]), truth, atol=1e-5)


def test_a_trial_counts_as_one_would_by_hand():
    trial = Trial.of(np.array([[[0.1, 0.5, 0.9], [0.8, 0.6, 0.7], [0.4, 1.0, 0.45]]]))
    assert (trial.overlaps, trial.rank1) == (2, pytest.approx(2 / 3))
    assert trial.verifying(0.2) == (0.5, pytest.approx(1 / 3))
    assert trial.identifying(0.7) == (0.7, pytest.approx(1 / 3))
    assert trial.verifying(0.1) is None


def test_the_frames_of_a_clip_are_never_on_both_sides():
    random = np.random.default_rng(0)
    sources = np.repeat(np.arange(4), 5)
    clips = [random.normal(size=(4, 64))[sources] for _ in range(5)]
    subjects = [SampleSet(frames, sources, np.ones(20)) for frames in clips]
    for _ in range(10):
        assert draw_sets(subjects, BasisRule("full"), (2, 2), random).angles.min() > 0.5


def test_a_duplicate_costs_only_its_own_two_subjects():
    subjects = [*(faces(person, 6) for person in range(9)), faces(0, 6, draw=1)]
    random = np.random.default_rng(0)
    draws = [draw_sets(subjects, BasisRule(), (3, 3), random) for _ in range(3)]
    people = np.array([*range(9), 0])
    counted = count_errors(draws, STATISTICS, [0.001], 10, people, np.arange(10) // 5)
    identify, verify = (counted[call, 0.001, EVERYONE] for call in ("identify", "verify"))
    assert (identify.genuine, identify.false_matches) == (30, 0)
    assert 0 < identify.misses <= 6
    assert (verify.misses, verify.impostors) == (0, 3 * (90 - 2))
    assert counted["verify", 0.001, 1].impostors == 3 * 5 * 4


@pytest.mark.parametrize("count", [0, 3, 40])
def test_intervals_are_scipys_exact_ones(count):
    assert interval(count / 40, 40) == pytest.approx(tuple(binomtest(count, 40).proportion_ci()))


def test_a_pair_of_look_alikes_is_one_pair_however_often_it_meets():
    subjects = [*(faces(person, 6) for person in range(9)), faces(0, 6, draw=1)]
    draws = [draw_sets(subjects, BasisRule(), (3, 3), np.random.default_rng(n)) for n in range(3)]
    counted = count_errors(draws, STATISTICS, [1e-6], 10, np.arange(10), np.zeros(10, np.intp))
    for call in "identify", "verify":
        errors = counted[call, 1e-6, EVERYONE]
        assert (errors.false_matches, errors.confused) == (6, {frozenset({0, 9})})
