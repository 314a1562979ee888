"""The impostor model: what a stranger would score against each subject of a gallery.

The model's card gives a centre and a spread for each pair of sets. The gallery's own scores can
raise them, and in a space without a card they are all that there is.
"""

from collections.abc import Iterable, Sequence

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

# Thresholds lie about this many spreads above the centre, so two estimates are compared there.
DECIDING_SPREADS = 4
# A cohort of this many people takes the place of half of the card's allowance.
HALF_SHOWN_BY = 16
# Two women score so many spreads more than any two people. It counts in full where an impostor
# chooses whom to pass for, and in part in an archive, which has many photos of each look-alike.
LOOK_ALIKES, LOOK_ALIKES_IN_ARCHIVE = 0.5, 0.3


class ImpostorModel:
    def __init__(
        self,
        statistics: ScoreStatistics | None,
        subjects: Iterable[Subspace] = (),
        look_alikes: float = LOOK_ALIKES,
    ) -> None:
        """`subjects` are a gallery's, in random order. Only the first few hundred are read."""
        self._statistics, self._look_alikes = statistics, look_alikes
        self._cohort: Cohort | None = None
        members = draw_cohort(subjects)
        if len(members) >= (MIN_FOR_CENTRE if statistics else MIN_SUBJECTS):
            cohort = Cohort(members, statistics)
            if cohort.people >= (MIN_FOR_CENTRE if statistics else MIN_FOR_SPREAD):
                self._cohort = cohort
        if statistics and self._cohort:
            self._members = statistics.traits(self._cohort.members)

    def between(self, probe: Subspace, subjects: Sequence[Subspace]) -> ImpostorScores | None:
        """What a stranger with such a probe would score against each subject, if that is known."""
        card, cohort = self._statistics, self._cohort
        if card is None:
            return cohort.between(probe, subjects) if cohort else None
        own, others = np.vsplit(card.traits([probe, *subjects]), [1])
        # What the probe has in common with the gallery at large shows in the cohort's scores, and
        # needs no allowance. What it has in common with only a few subjects does not show there.
        shown = 0
        if cohort:
            shown = card.allowance(own, self._members).sum() / (cohort.people + HALF_SHOWN_BY)
        by_card = card.between(own, others, shown)
        centre, spread = by_card.centre[0], by_card.spread[0]
        if cohort:
            by_gallery = cohort.between(probe, subjects)
            # A few subjects give a centre, but no spread.
            own_spread = np.where(by_gallery.spread > 0, by_gallery.spread, spread)
            is_higher = by_gallery.centre - centre > DECIDING_SPREADS * (spread - own_spread)
            centre = np.where(is_higher, by_gallery.centre, centre)
            spread = np.where(is_higher, own_spread, spread)
        margin = self._look_alikes
        return ImpostorScores(centre + margin * spread, spread, by_card.freedom, margin)
