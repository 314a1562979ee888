"""Thresholds that keep a stated false match rate, from a prior and the gallery's own angles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from facespan.decisions.cohort import COHORT, COHORT_ROWS, MIN_SUBJECTS, Cohort, affordable
from facespan.decisions.prior import Prior
from facespan.decisions.tail import to_angle, to_score
from facespan.subspace.angles import Angles
from facespan.subspace.basis import Subspace

# The fewest subjects whose angles can tighten a prior's threshold.
MIN_SUBJECTS_WITH_PRIOR = 5
# The stated rate is a promise and the models are estimates, so they aim this many times lower.
HEADROOM = 2.5
# Two scores closer than this are less apart than two probes of one person usually are.
TIE_MARGIN = 0.05


@dataclass(frozen=True)
class ImpostorModel:
    """All that is known about strangers' angles. The stricter model decides."""

    prior: Prior | None
    cohort: Cohort | None = None

    def thresholds(
        self, probe: Subspace, subjects: Sequence[Subspace], rate: float, comparisons: int
    ) -> Angles | None:
        """The largest angle that counts as a match, for each subject. None if nothing is known.

        A stranger who is compared with `comparisons` subjects passes any with chance `rate`.
        """
        share = max(rate / HEADROOM / max(comparisons, 1), np.finfo(float).tiny)
        scores = [each.scores(probe, subjects, share) for each in (self.prior, self.cohort) if each]
        return to_angle(np.max(scores, axis=0)) if scores else None


def calibrate(
    subjects: Iterable[Subspace], prior: Prior | None, earlier: ImpostorModel | None = None
) -> ImpostorModel:
    """The model for a gallery, given its subjects in a random order. Only the first are read."""
    members = affordable(subjects, COHORT, COHORT_ROWS)
    if len(members) < (MIN_SUBJECTS_WITH_PRIOR if prior else MIN_SUBJECTS):
        return ImpostorModel(prior)
    return ImpostorModel(prior, Cohort(members, prior, earlier.cohort if earlier else None))


def near_tie(best_angle: float, second_angle: float) -> bool:
    """Whether the best two candidates are too close to name either."""
    best, second = to_score([best_angle, second_angle])
    return bool(best - second < TIE_MARGIN)
