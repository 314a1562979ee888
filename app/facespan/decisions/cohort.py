"""What impostors score in one gallery, learned from the angles between some of its subjects."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.scores import (
    DUPLICATE_CHANCE,
    FREEDOM,
    ImpostorScores,
    Scores,
    fit_tail,
    to_score,
)
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.angles import Panel
from facespan.subspace.basis import UNKNOWN_QUALITY, Subspace

# The fewest subjects whose angles can set a threshold without a model card.
MIN_SUBJECTS = 15
# The fewest different people from whom a centre is estimated, and a spread.
MIN_FOR_CENTRE, MIN_FOR_SPREAD = 3, 8
# At most this many subjects, drawn at random, stand for the gallery. They are fewer when their
# ranks add up to more than the rows, which bounds the work at high ranks.
COHORT, COHORT_ROWS = 200, 600
# Without a card nothing allows for shared conditions, so the tail is taken to be heavier.
FREEDOM_WITHOUT_CARD = 20
# A spread from n subjects is widened by this over n, for its sampling error.
SPREAD_MARGIN, SPREAD_MARGIN_WITHOUT_CARD = 3, 5
# A probe that is poorer than the subjects shows less of what look-alikes have in common. The
# spread shrinks by this power of the ratio of their qualities.
POORER_PROBE_POWER = 0.15
# The spread is fitted up to the score that this share of pairs passes.
RAREST_SHARE = 0.01
# So many subjects' mean scores are kept, since an evaluation asks for the same ones again.
MAX_REMEMBERED = 1000
# Two subjects under this angle have the same image.
SAME_IMAGE_ANGLE = 0.01


class Cohort:
    """The expected score of two sets follows from their mean scores against the cohort.

    That takes in their ranks, their quality and their population without naming them. One person
    counts once, under however many names, so duplicates change no one's threshold.
    """

    def __init__(self, subjects: Sequence[Subspace], statistics: ScoreStatistics | None) -> None:
        bases = [subject.basis for subject in subjects]
        angles = Panel(bases).minimal_angles(bases)
        kept = _distinct_people(subjects, angles, statistics)
        self.members = [subjects[place] for place in kept]
        self.people = len(kept)
        self.freedom = FREEDOM if statistics else FREEDOM_WITHOUT_CARD
        if self.people < MIN_FOR_CENTRE:
            return

        self._panel = Panel([bases[place] for place in kept])
        scores = to_score(angles[:, kept])
        means = _mean_scores(scores)
        self._means = dict(zip(map(_key, subjects), means.tolist(), strict=True))
        self._typical = float(means[kept].mean())
        self._quality = float(np.median([each.quality for each in self.members]))
        self._offset = self._spread = 0.0
        if self.people >= MIN_FOR_SPREAD:
            excesses = scores[kept] - self._expected(means[kept, None], means[kept])
            pairs = excesses[np.triu_indices(self.people, 1)]
            self._offset, self._spread = fit_tail(pairs, self.freedom, self.people, RAREST_SHARE)
        margin = SPREAD_MARGIN if statistics else SPREAD_MARGIN_WITHOUT_CARD
        self._spread *= 1 + margin / self.people
        if statistics is None:
            # No spread is believed that is under that of random directions.
            self._spread = max(self._spread, bases[0].shape[1] ** -0.5)

    def between(self, probe: Subspace, subjects: Sequence[Subspace]) -> ImpostorScores:
        sets = [probe, *subjects]
        means = np.array([self._means.get(_key(each), np.nan) for each in sets])
        if len(new := np.flatnonzero(np.isnan(means))):
            angles = self._panel.minimal_angles([sets[place].basis for place in new])
            means[new] = _mean_scores(to_score(angles))
            if len(self._means) < MAX_REMEMBERED:
                self._means |= {_key(sets[place]): means[place] for place in new if place}
        centre = self._expected(means[:1], means[1:]) + self._offset
        spread = np.full(len(subjects), self._spread)
        if UNKNOWN_QUALITY < probe.quality < self._quality:
            spread *= (probe.quality / self._quality) ** POORER_PROBE_POWER
        return ImpostorScores(centre, spread, self.freedom)

    def _expected(self, left_means: Scores, right_means: Scores) -> Scores:
        return left_means + right_means - self._typical


def draw_cohort(subjects: Iterable[Subspace]) -> list[Subspace]:
    """The first subjects, up to the limits on their number and rows. It reads no further."""
    taken: list[Subspace] = []
    rows = 0
    for subject in islice(subjects, COHORT):
        rows += subject.rank
        if rows > COHORT_ROWS and len(taken) >= 2 * MIN_SUBJECTS:
            break
        taken.append(subject)
    return taken


def _distinct_people(
    subjects: Sequence[Subspace], angles: Scores, statistics: ScoreStatistics | None
) -> NDArray[np.intp]:
    """The positions of the subjects who do not repeat an earlier one."""
    kept = _first_of_each(angles < SAME_IMAGE_ANGLE)
    among = angles[np.ix_(kept, kept)]
    if statistics:
        traits = statistics.traits([subjects[place] for place in kept])
        impostors = statistics.between(traits, traits)
    elif len(kept) >= MIN_FOR_SPREAD:
        # Duplicates may be many, so this rough fit looks no higher than the top fifth of pairs.
        pairs = to_score(among[np.triu_indices(len(kept), 1)])
        centre, spread = fit_tail(pairs, FREEDOM_WITHOUT_CARD, len(kept), rarest=0.2)
        impostors = ImpostorScores(np.array(centre), np.array(spread), FREEDOM_WITHOUT_CARD)
    else:
        return kept
    return kept[_first_of_each(among < impostors.threshold(DUPLICATE_CHANCE))]


def _first_of_each(same: NDArray[np.bool_]) -> NDArray[np.intp]:
    return np.flatnonzero(~np.tril(same, -1).any(axis=1))


def _mean_scores(scores: Scores) -> Scores:
    """Each row's mean. Its highest score may be its own person's, and is cut down."""
    ordered = np.sort(scores)
    ordered[:, -1] = ordered[:, -2]
    return np.asarray(ordered.mean(axis=1))


def _key(subspace: Subspace) -> int:
    """Tells bases apart without reading all of them."""
    return hash(subspace.basis[:1].tobytes() + subspace.basis[-1:].tobytes())
