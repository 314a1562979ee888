import numpy as np
import pytest
from scipy import stats

from facespan.decisions.matching import Decision
from facespan.decisions.scores import ImpostorScores, fit_tail, to_angle, to_score

IMPOSTORS = ImpostorScores(np.array([0.0, 0.3]), np.array([0.1, 0.05]), 12)


def test_a_score_is_fishers_transform_of_the_cosine():
    angles = np.linspace(0.01, np.pi / 2, 20)
    assert to_score(angles) == pytest.approx(np.arctanh(np.cos(angles)))
    assert to_angle(to_score(angles)) == pytest.approx(angles)


def test_the_chance_is_the_tail_times_the_comparisons():
    tail = stats.t(12, IMPOSTORS.centre, IMPOSTORS.spread).sf(np.arctanh(np.cos(1.0)))
    assert IMPOSTORS.chance([1.0, 1.0], comparisons=3) == pytest.approx(3 * tail)
    assert IMPOSTORS.chance([1.5, 1.5], comparisons=1000).tolist() == [1, 1]


@pytest.mark.parametrize("rate", [0.5, 1e-3, 1e-9])
def test_the_threshold_is_where_the_chance_equals_the_rate(rate):
    assert IMPOSTORS.chance(IMPOSTORS.threshold(rate, 40), 40) == pytest.approx([rate] * 2)


@pytest.mark.parametrize("rate", [5e-324, 0.999999])
def test_extreme_rates_give_an_angle(rate):
    assert all(0 <= angle <= np.pi / 2 for angle in IMPOSTORS.threshold(rate))


@pytest.mark.parametrize(
    ("duplicates", "excess", "raised"), [(0, 0, 0), (0, -1, 0), (0, 1, 1), (4, 0, 0)]
)
def test_runners_up_raise_the_centre_unless_they_are_duplicates(duplicates, excess, raised):
    impostors = ImpostorScores(np.full(5, 0.1), np.full(5, 0.08), 100)
    strangers = stats.t(100).isf(np.array([1.5, 2.5, 3.5, 4.5]) / 500) + excess
    scores = 0.1 + 0.08 * np.array([*[12] * (1 + duplicates), *strangers][:5])
    centre = impostors.with_runners_up(to_angle(scores), range(5), 500).centre
    assert centre == pytest.approx(0.1 + 0.08 * raised)


def test_the_fit_finds_the_tail_despite_mislabelled_pairs():
    scores = stats.t(30, 0.2, 0.07).rvs(44_850, random_state=0)
    scores[:10] = 3
    assert fit_tail(scores, 30, people=300, rarest=0.01) == pytest.approx((0.2, 0.07), abs=0.005)


@pytest.mark.parametrize(
    ("angles", "thresholds", "expected"),
    [
        ([0.5, 0.9], [1, 1], [0]),
        ([0.5, 0.9], [0.4, 1], [1]),
        ([0.5, 0.9], [0.4, 0.8], []),
        ([0.5, 0.501, 0.9], [1, 1, 1], [0, 1]),
        ([0.5, 0.501], [1, 0.4], [0]),
    ],
)
def test_the_nearest_that_passes_is_named_unless_another_ties(angles, thresholds, expected):
    passing = np.flatnonzero(np.less_equal(angles, thresholds)).tolist()
    assert Decision(np.array(angles), thresholds, passing).matches == expected
