import numpy as np
import pytest
from scipy.linalg import subspace_angles

from facespan.decisions.trials import Trial, run_trial
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, estimate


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
    subjects = [SampleSet(random.normal(size=(4, 64))[sources], sources) for _ in range(5)]
    trial = run_trial(subjects, BasisRule("full"), (2, 2), 10, random)
    assert (len(trial.matches), len(trial.non_matches)) == (50, 200)
    assert trial.matches.min() > 0.5
