"""Thresholds that keep a stated false match rate, from a prior and the gallery's own angles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facespan.subspace.angles import Angles, Panel
from facespan.subspace.basis import Subspace
from facespan.subspace.prior import Prior, embedding_prior
from facespan.subspace.tail import Scores, Tail, random_excess, to_angle, to_score

__all__ = ["COHORT", "MIN_SUBJECTS", "Strangers", "calibrate", "embedding_prior", "near_tie"]

# At most this many subjects, drawn at random, stand for the gallery: 19,900 pairs.
COHORT = 200
# Fewer when their ranks add up to more than this, which bounds the work at high ranks.
COHORT_ROWS = 1000
# How many of them a set is compared with to see how much it resembles people in general.
PANEL = 40
# The fewest subjects whose angles can set a threshold alone, and can tighten a prior's.
MIN_SUBJECTS = 15
MIN_SUBJECTS_WITH_PRIOR = 5
# The stated rate is a promise and the models are estimates, so they aim this many times lower.
HEADROOM = 1.5
# Two scores closer than this are less apart than two probes of one person usually are.
TIE_MARGIN = 0.05


class Cohort:
    """A model of strangers' scores, fitted on the angles between some of a gallery's subjects.

    The expected score of two sets follows from how much each resembles a fixed panel. That takes
    in their sizes, ranks and image quality without naming them. The tail gives the rest.
    """

    def __init__(self, subjects: Sequence[Subspace], prior: Prior | None) -> None:
        bases = [subject.basis for subject in subjects]
        scores = to_score(Panel(bases).minimal_angles(bases))
        likeness = _likeness(scores[:, :PANEL])
        self._typical = float(likeness.mean())
        excesses = scores - (likeness[:, None] + likeness - self._typical)
        pairs = np.triu_indices(len(bases), 1)
        if prior is None:
            self._tail = Tail.learned(excesses[pairs], len(bases))
        else:
            qualities = np.array([subject.quality for subject in subjects])
            excesses /= prior.tail.widening(qualities[:, None], qualities)
            self._tail = prior.tail.stretched(excesses[pairs], len(bases))
        self._panel = Panel(bases[:PANEL])
        self._known = dict(zip(map(_key, subjects), likeness.tolist(), strict=True))

    def scores(self, probe: Subspace, subjects: Sequence[Subspace], share: float) -> Scores:
        """For each subject, the score that this share of strangers with such a probe passes."""
        sets = [probe, *subjects]
        likeness = np.array([self._known.get(_key(each), np.nan) for each in sets])
        new = np.isnan(likeness)
        bases = [each.basis for each, is_new in zip(sets, new, strict=True) if is_new]
        likeness[new] = _likeness(to_score(self._panel.minimal_angles(bases)))
        widening = self._tail.widening(probe.quality, [subject.quality for subject in subjects])
        excess = np.maximum(
            widening * self._tail.excess(share),
            random_excess(share, dimension=probe.basis.shape[1]),
        )
        return np.asarray(likeness[0] + likeness[1:] - self._typical + excess)


@dataclass(frozen=True)
class Strangers:
    """All that is known about strangers' angles. The stricter model decides."""

    models: Sequence[Prior | Cohort]

    def thresholds(
        self, probe: Subspace, subjects: Sequence[Subspace], rate: float, comparisons: int
    ) -> Angles:
        """The largest angle that counts as a match, for each subject.

        A stranger who is compared with `comparisons` subjects passes any with chance `rate`.
        """
        share = max(rate / HEADROOM / max(comparisons, 1), np.finfo(float).tiny)
        return to_angle(np.max([each.scores(probe, subjects, share) for each in self.models], 0))


def calibrate(cohort: Sequence[Subspace], prior: Prior | None) -> Strangers | None:
    """The model for a gallery, given a random draw of its subjects. None if they are too few."""
    rows = np.cumsum([subject.rank for subject in cohort[:COHORT]])
    affordable = cohort[: max(MIN_SUBJECTS, int(np.count_nonzero(rows <= COHORT_ROWS)))]
    models: list[Prior | Cohort] = [prior] if prior else []
    if len(cohort) >= (MIN_SUBJECTS_WITH_PRIOR if prior else MIN_SUBJECTS):
        models.append(Cohort(affordable, prior))
    return Strangers(models) if models else None


def near_tie(best_angle: float, second_angle: float) -> bool:
    """Whether the best two candidates are too close to name either."""
    best, second = to_score([best_angle, second_angle])
    return bool(best - second < TIE_MARGIN)


def _likeness(scores: Scores) -> Scores:
    """Each row's mean, with its two highest capped: they may be the same person."""
    return np.asarray(np.minimum(scores, np.sort(scores)[:, -3:-2]).mean(axis=1))


def _key(subspace: Subspace) -> bytes:
    """Tells bases apart without reading all of them."""
    return subspace.basis[[0, -1]].tobytes()
