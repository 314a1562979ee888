"""The impostor model: what a stranger would score against each subject of a gallery.

The model's card gives a centre and a spread for each pair of sets. The gallery's own scores can
raise either, and in a space without a card they are all that there is.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from facespan.decisions.cohort import (
    MIN_FOR_CENTRE,
    MIN_FOR_SPREAD,
    MIN_SUBJECTS,
    Cohort,
    draw_cohort,
)
from facespan.decisions.scores import ImpostorScores
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.basis import Subspace

# A stranger can share something with a few subjects that neither the card nor the gallery shows,
# such as their camera. One such comparison is as risky as dozens of ordinary ones, so every
# decision counts this many more. The margin is large for one subject, and small for hundreds.
EXTRA_COMPARISONS = 70


class ImpostorModel:
    def __init__(
        self, statistics: ScoreStatistics | None, subjects: Iterable[Subspace] = ()
    ) -> None:
        """`subjects` are a gallery's, in random order. Only the first few hundred are read."""
        self._statistics = statistics
        self._cohort: Cohort | None = None
        members = draw_cohort(subjects)
        if len(members) >= (MIN_FOR_CENTRE if statistics else MIN_SUBJECTS):
            cohort = Cohort(members, statistics)
            if cohort.people >= (MIN_FOR_CENTRE if statistics else MIN_FOR_SPREAD):
                self._cohort = cohort

    def between(self, probe: Subspace, subjects: Sequence[Subspace]) -> ImpostorScores | None:
        """What a stranger with such a probe would score against each subject, if that is known."""
        estimates = []
        if card := self._statistics:
            estimates.append(card.between(card.traits([probe]), card.traits(subjects)))
        if self._cohort:
            estimates.append(self._cohort.between(probe, subjects))
        if not estimates:
            return None
        return replace(
            estimates[0],
            centre=np.max([each.centre.ravel() for each in estimates], axis=0),
            spread=np.max([each.spread.ravel() for each in estimates], axis=0),
            extra_comparisons=EXTRA_COMPARISONS,
        )
