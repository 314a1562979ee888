"""Whether a probe matches: against one other set, or among the nearest subjects of a search.

The server, the commands, the evaluation and the benchmarks all decide here.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.scores import CONSIDERED, ImpostorScores, to_score
from facespan.subspace.angles import Angles, principal_angles
from facespan.subspace.basis import Subspace

# Default false match rates. One against one is often a lock, so it is stricter.
ONE_AGAINST_MANY = 0.001
ONE_AGAINST_ONE = 0.0001
# Two probes of one person usually differ by more than this in their scores.
TIE_MARGIN = 0.05


@dataclass(frozen=True)
class Criterion:
    """What counts as a match: a false match rate, unless the caller has an angle of their own."""

    rate: float
    max_angle: float | None = None


@dataclass(frozen=True)
class Comparisons:
    """The angles from a probe to some sets, and what a stranger would score against each."""

    angles: Angles
    impostors: ImpostorScores | None
    """None in a space that is not calibrated."""
    searched: int = 1
    """How many sets the false match rate is divided among."""

    def as_search(self, searched: int, nearest: NDArray[np.intp] | None = None) -> Self:
        """As the nearest of `searched` sets. `nearest` are their positions, if not all in order."""
        nearest = np.arange(len(self.angles)) if nearest is None else nearest
        angles, impostors = self.angles[nearest], self.impostors
        if impostors:
            centre, spread = impostors.centre[nearest], impostors.spread[nearest]
            impostors = replace(impostors, centre=centre, spread=spread).at_large()
            impostors = impostors.with_runners_up(angles, range(len(angles)), searched)
        return type(self)(angles, impostors, searched)

    def chances(self) -> Sequence[float | None]:
        """For each set, the chance that a stranger would come as near to any that was searched."""
        if self.impostors is None:
            return [None] * len(self.angles)
        return list(self.impostors.chance(self.angles, self.searched).tolist())

    def decide(self, criterion: Criterion) -> "Decision":
        if criterion.max_angle is not None:
            thresholds = np.full(len(self.angles), criterion.max_angle)
        elif self.impostors:
            thresholds = self.impostors.threshold(criterion.rate, self.searched)
        else:
            return Decision(self.angles, [None] * len(self.angles), [])
        passing = np.flatnonzero(self.angles <= thresholds)
        return Decision(self.angles, thresholds.tolist(), passing.tolist())


@dataclass(frozen=True)
class Decision:
    angles: Angles
    thresholds: Sequence[float | None]
    passing: list[int]
    """The positions of the sets that are within their thresholds."""

    def among(self, places: Sequence[int], failing: Collection[int] = ()) -> Self:
        """The decision on these sets alone, with those that are `failing` no longer passing."""
        passing = set(self.passing).difference(failing)
        return type(self)(
            self.angles[list(places)],
            [self.thresholds[place] for place in places],
            [new for new, place in enumerate(places) if place in passing],
        )

    @property
    def contenders(self) -> list[int]:
        """Those that pass among the nearest few of a search, or all if each of those few does.

        So the decision does not depend on how many subjects a caller asks to see.
        """
        among_nearest = [place for place in self.passing if place < CONSIDERED]
        return self.passing if len(among_nearest) == CONSIDERED else among_nearest

    @property
    def matches(self) -> list[int]:
        """The nearest contender, and those that tie with it. Only one alone may be named."""
        scores = {place: float(to_score(self.angles[place])) for place in self.contenders}
        return [place for place in scores if scores[place] > max(scores.values()) - TIE_MARGIN]


def compare(
    model: ImpostorModel,
    probe: Subspace,
    others: Sequence[Subspace],
    angles: ArrayLike | None = None,
) -> Comparisons:
    """Each of `others` as a pair with the probe. A scan has their minimal `angles` already."""
    if angles is None:
        angles = [principal_angles(probe.basis, other.basis)[0] for other in others]
    return Comparisons(np.asarray(angles, float), model.between(probe, others) if others else None)
