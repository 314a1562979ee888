"""What strangers score in one gallery, learned from the angles between some of its subjects."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.prior import Prior
from facespan.decisions.tail import Scores, Tail, random_excess, to_score
from facespan.subspace.angles import Panel
from facespan.subspace.basis import Subspace

# The fewest subjects whose angles can set a threshold alone.
MIN_SUBJECTS = 15
# At most this many subjects, drawn at random, stand for the gallery: 19,900 pairs. They are fewer
# when their ranks add up to more than the rows, which bounds the work at high ranks.
COHORT, COHORT_ROWS = 200, 1000
# A set is compared with the first of them to see how much it resembles people in general.
PANEL, PANEL_ROWS = 40, 400


class Cohort:
    """The expected score of two sets follows from how much each resembles a fixed panel.

    That takes in their sizes, ranks and image quality without naming them. The tail gives the rest.
    """

    def __init__(
        self, subjects: Sequence[Subspace], prior: Prior | None, earlier: Self | None = None
    ) -> None:
        """With an `earlier` cohort, only the subjects that it lacks are compared anew."""
        panel = affordable(subjects, PANEL, PANEL_ROWS)
        self._panel = Panel([subject.basis for subject in panel])
        self._places = {_key(subject): place for place, subject in enumerate(subjects)}
        self._scores = _all_pairs(subjects, earlier)
        self._likeness = _likeness(self._scores[:, : len(panel)])
        self._typical = float(self._likeness.mean())
        excesses = self._scores - (self._likeness[:, None] + self._likeness - self._typical)
        pairs = ~np.tri(len(subjects), dtype=np.bool_)
        if prior is None:
            self._tail = Tail.learned(excesses[pairs], len(subjects))
        else:
            qualities = np.array([subject.quality for subject in subjects])
            excesses /= prior.tail.widening(qualities[:, None], qualities)
            self._tail = prior.tail.stretched(excesses[pairs], len(subjects))

    def scores(self, probe: Subspace, subjects: Sequence[Subspace], share: float) -> Scores:
        """For each subject, the score that this share of strangers with such a probe passes."""
        sets = [probe, *subjects]
        places = self._find(sets)
        likeness = self._likeness[places]
        if new := [each.basis for each, place in zip(sets, places, strict=True) if place < 0]:
            likeness[places < 0] = _likeness(to_score(self._panel.minimal_angles(new)))
        widening = self._tail.widening(probe.quality, [subject.quality for subject in subjects])
        excess = np.maximum(
            widening * self._tail.excess(share),
            random_excess(share, dimension=probe.basis.shape[1]),
        )
        return np.asarray(likeness[0] + likeness[1:] - self._typical + excess)

    def _find(self, sets: Sequence[Subspace]) -> NDArray[np.intp]:
        """The place of each set in the cohort, or -1."""
        return np.array([self._places.get(_key(each), -1) for each in sets])


def affordable(subjects: Iterable[Subspace], count: int, rows: int) -> list[Subspace]:
    """The first `count` subjects, or as many as have `rows` in all. It reads no further."""
    taken: list[Subspace] = []
    for subject in islice(subjects, count):
        rows -= subject.rank
        if rows < 0 and len(taken) >= MIN_SUBJECTS:
            break
        taken.append(subject)
    return taken


def _all_pairs(subjects: Sequence[Subspace], earlier: Cohort | None) -> Scores:
    bases = [subject.basis for subject in subjects]
    if earlier is None:
        return to_score(Panel(bases).minimal_angles(bases))
    places = earlier._find(subjects)
    scores: Scores = earlier._scores[np.ix_(places, places)]
    new = np.flatnonzero(places < 0)
    scores[new] = to_score(Panel(bases).minimal_angles([bases[place] for place in new]))
    scores[:, new] = scores[new].T
    return scores


def _likeness(scores: Scores) -> Scores:
    """Each row's mean, with its two highest capped: they may be the same person."""
    return np.asarray(np.minimum(scores, np.sort(scores)[:, -3:-2]).mean(axis=1))


def _key(subspace: Subspace) -> bytes:
    """Tells bases apart without reading all of them."""
    return subspace.basis[:1].tobytes() + subspace.basis[-1:].tobytes()
