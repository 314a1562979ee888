"""Every set that matches a probe, among sets of which many may show one person.

Each set is judged by itself, at its share of the false match rate. So ties, runners-up and
duplicates count for nothing, unlike in the decision to name one subject.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from facespan.decisions.cohort import draw_cohort
from facespan.decisions.impostors import LOOK_ALIKES_IN_ARCHIVE, ImpostorModel
from facespan.decisions.matching import Comparisons, Criterion, compare
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.angles import Angles, Panel, principal_vectors
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate

Sets = Mapping[int, Subspace]
Nearest = Callable[[Subspace, int], Sets]
"""So many of the searched sets that are nearest to a probe, by their numbers, nearest first."""

MAX_POSSIBLE = 20
# A set is possible if at most so many strangers in the whole search are expected to be as near.
POSSIBLE_STRANGERS = 2.0
# Two sets that fail as a pair even at this rate are taken for different people.
LOOSE = Criterion(0.01)
# So many matches join the probe. More would hardly move their mean.
MAX_ADDED = 100
# The share of the rate that is set aside for a search with confirmed sets in its probe.
CONFIRMED_SHARE = 0.1
# Of the rate. The second pass finds most of the poor faces.
SECOND_SHARE = 0.5
FIRST_SCAN, WIDENING = 64, 8


@dataclass(frozen=True)
class Found:
    number: int
    subspace: Subspace
    angle: float
    chance: float
    """That a stranger would come as near to any of the searched sets."""
    is_confirmed: bool = False


class Findings(NamedTuple):
    matches: list[Found]
    possible: list[Found]
    truncated: bool
    """More sets may match than these."""


@dataclass(frozen=True)
class SearchedSets:
    """The sets that a search is among, and what strangers would score against them."""

    nearest: Nearest
    count: int
    model: ImpostorModel

    def can_judge(self, probe: Subspace) -> bool:
        return compare(self.model, probe, [probe]).impostors is not None

    def search(
        self, probe: Subspace, rate: float, limit: int, confirmed: Sets | None = None
    ) -> Findings:
        """Sets that a user has `confirmed` are matches, and the probe is tried with them too.

        So confirming a poor face can add matches, and never loses one.
        """
        confirmed = confirmed or {}
        most = limit + len(confirmed)
        searches = [self._two_passes(probe, rate, 1 - CONFIRMED_SHARE, most)]
        if confirmed:
            joined = grown(probe, list(confirmed.values()))
            searches.append(self._two_passes(joined, rate, CONFIRMED_SHARE, most))
        given = zip(confirmed.items(), _angles(probe, confirmed.values()).tolist(), strict=True)
        sure = [Found(number, each, angle, 0, is_confirmed=True) for (number, each), angle in given]
        matches = _once([*sure, *(each for found in searches for each in found.matches)])
        near = _surest(each for found in searches for each in found.possible)
        return Findings(
            matches[:most],
            _once(matches + near)[len(matches) :][:MAX_POSSIBLE],
            any(found.truncated for found in searches) or len(matches) > most,
        )

    def one_pass(
        self, probe: Subspace, rate: float, limit: int, share: float = 1, expected: int = 0
    ) -> Findings:
        """What this very probe matches among the nearest sets, which are at least `limit`.

        It has this `share` of the rate. The first scan is wide enough for the `expected` matches.
        """
        wanted, most = FIRST_SCAN + expected + expected // 4, limit + 1 + MAX_POSSIBLE
        while True:
            if not (sets := self.nearest(probe, wanted)):
                return Findings([], [], False)
            pairs = replace(self._compare(probe, sets.values()), searched=self.count)
            decision = pairs.decide(Criterion(share * rate))
            # Thresholds differ by set, so the scan has to reach past the widest of them.
            widest = max(each or 0 for each in decision.thresholds)
            is_complete = pairs.angles[-1] > widest or (len(sets) < wanted and self.count < wanted)
            if is_complete or wanted >= most:
                break
            wanted = min(wanted * WIDENING, most)
        found = [
            Found(number, subspace, angle, min((chance or 0) / share, 1))
            for (number, subspace), angle, chance in zip(
                sets.items(), pairs.angles.tolist(), pairs.chances(), strict=True
            )
        ]
        possible = set(pairs.decide(Criterion(POSSIBLE_STRANGERS)).passing) - set(decision.passing)
        return Findings(
            _surest(found[place] for place in decision.passing),
            [found[place] for place in possible],
            not is_complete,
        )

    def _two_passes(self, probe: Subspace, rate: float, share: float, limit: int) -> Findings:
        """With the probe, and then with its matches added.

        This cannot drift to another person. What the second pass finds is never added, and must
        match the probe itself too, if loosely. No chain of faces in between helps with that.
        """
        first = self.one_pass(probe, rate, limit, share * (1 - SECOND_SHARE))
        if first.truncated or not first.matches:
            return first
        added = first.matches[:: math.ceil(len(first.matches) / MAX_ADDED)]
        joined = grown(probe, [each.subspace for each in added])
        second = self.one_pass(joined, rate, limit, share * SECOND_SHARE, len(first.matches))
        near = self._compare(probe, (each.subspace for each in second.matches)).decide(LOOSE)
        return Findings(
            first.matches + [second.matches[place] for place in near.passing],
            first.possible + second.possible + second.matches,
            second.truncated,
        )

    def _compare(self, probe: Subspace, others: Iterable[Subspace]) -> Comparisons:
        sets = list(others)
        return compare(self.model, probe, sets, _angles(probe, sets))


def grown(probe: Subspace, others: Sequence[Subspace]) -> Subspace:
    """The probe with other sets of the same person added, at the rank that it had.

    Each adds only its direction nearest to the probe, so a track that passes from this person to
    another adds nothing of the other.
    """
    if not others:
        return probe
    own = np.repeat(probe.basis, min(max(probe.size // probe.rank, 1), MAX_ADDED), axis=0)
    nearest = [principal_vectors(probe.basis, each.basis)[2][0] for each in others]
    qualities = [probe.quality] * len(own) + [each.quality for each in others]
    samples = SampleSet.of(np.vstack([own, *nearest]), qualities)
    # The bases are mapped already, so this rule has no mapper.
    nuisances = np.mean([probe.nuisances] * len(own) + [each.nuisances for each in others], axis=0)
    subspace = estimate(samples, BasisRule(probe.rank, by_quality=True))
    return replace(subspace, nuisances=tuple(nuisances.tolist()))


def model_of_mixed(statistics: ScoreStatistics | None, sets: Iterable[Subspace]) -> ImpostorModel:
    """The impostor model of sets, in random order, of which many may show one person.

    A cohort leaves out clear duplicates by itself. A person's poor faces would remain, and be taken
    for strangers who look much alike. So no set is kept that loosely matches an earlier one.
    """
    card, drawn = ImpostorModel(statistics, (), LOOK_ALIKES_IN_ARCHIVE), draw_cohort(sets)
    bases = [each.basis for each in drawn]
    angles = Panel(bases).minimal_angles(bases)
    kept = [
        each
        for place, each in enumerate(drawn)
        if not compare(card, each, drawn[:place], angles[place, :place]).decide(LOOSE).passing
    ]
    return ImpostorModel(statistics, kept, LOOK_ALIKES_IN_ARCHIVE)


def _angles(probe: Subspace, others: Iterable[Subspace]) -> Angles:
    return np.asarray(Panel([each.basis for each in others]).minimal_angles([probe.basis])[0])


def _surest(found: Iterable[Found]) -> list[Found]:
    return sorted(found, key=lambda each: (each.chance, each.angle, each.number))


def _once(found: Iterable[Found]) -> list[Found]:
    """Each set as it was first found. A later pass has it in the probe, and overstates it."""
    by_number: dict[int, Found] = {}
    for each in found:
        by_number.setdefault(each.number, each)
    return list(by_number.values())
