"""Joining face embeddings into clusters that each show one person.

Two clusters are compared by the cosine of their mean vectors. The cosine that they need lies
between what one person would score and what two would, so it follows the quality and number of
their faces, and comes from the model's card alone.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.statistics import ScoreStatistics, Traits
from facespan.subspace.basis import UNKNOWN_QUALITY, SampleSet

Values = NDArray[np.floating]
Labels = NDArray[np.intp]

# Photos of one occasion share their errors, so no number of them gives the direction exactly.
MAX_FIDELITY = 0.95
# The cut in a crowd, as a share of the way from an impostor's cosine to the expected one. The
# nearest of many people can be a look-alike, who comes about halfway.
CROWD_SHARE = 0.62
# The card's whole allowance, which is meant for the worst camera, would split one person's poor
# faces too often. So many spreads of it are waived, and all of it unless a rule asks for proof.
WAIVED_ALLOWANCE = 1.5
# The first passes ask for this many standard deviations more, so that the sure joins come first.
MARGINS = (2.5, 1.0, 0.0)
# Clusters are compared this many at a time, each with its few nearest. Memory stays linear.
BLOCK, NEIGHBOURS = 128, 4

TINY = 1e-30


@dataclass(frozen=True)
class JoinRule:
    """How much evidence joining two clusters takes."""

    odds: float = 1
    """The odds that they are one person, before their cosine is known."""
    false_match_rate: float | None = None
    """If given, they must also be nearer than all but this share of impostors."""
    in_crowd: bool = False
    """Whether each cluster is compared with many other people. The rate is then divided among
    them, and the cut moves up to keep look-alikes apart."""


class Totals(NamedTuple):
    """For each cluster, sums over its faces. The signal is weight * fidelity, and the quality and
    the nuisances are weighted too."""

    count_of_faces: Values
    weight: Values
    squared_weight: Values
    signal: Values
    quality: Values
    of_unknown_quality: Values
    nuisances: Values


@dataclass(frozen=True)
class Clusters:
    """Sums over the mapped faces of each cluster, so that joining clusters is adding their rows.

    A face's weight is its share of its source times its fidelity.
    """

    statistics: ScoreStatistics
    sums: NDArray[np.float32]
    """Of weight * direction."""
    totals: NDArray[np.float64]
    """The columns of `Totals`."""

    @classmethod
    def of_faces(cls, statistics: ScoreStatistics, faces: SampleSet) -> Self:
        """One cluster for each face."""
        directions, nuisances = statistics.mapper.map(faces.vectors)
        fidelities = statistics.genuine.fidelities(faces.qualities)
        weights = faces.shares() * fidelities
        totals = Totals(
            count_of_faces=np.ones(len(weights)),
            weight=weights,
            squared_weight=weights**2,
            signal=weights * fidelities,
            quality=weights * faces.qualities,
            of_unknown_quality=(faces.qualities == UNKNOWN_QUALITY).astype(float),
            nuisances=weights[:, None] * nuisances,
        )
        sums = directions * weights[:, None]
        return cls(statistics, sums.astype(np.float32), np.column_stack(totals))

    def __len__(self) -> int:
        return len(self.sums)

    def take(self, which: NDArray[np.integer] | slice) -> Self:
        return type(self)(self.statistics, self.sums[which], self.totals[which])

    def extended(self, others: Self) -> Self:
        sums, totals = np.vstack([self.sums, others.sums]), np.vstack([self.totals, others.totals])
        return type(self)(self.statistics, sums, totals)

    def joined(self, labels: Labels | None = None) -> Self:
        """One cluster for each label, which must count from 0. By default all become one."""
        labels = np.zeros(len(self), np.intp) if labels is None else labels
        order = np.argsort(labels, kind="stable")
        starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
        sums, totals = (np.add.reduceat(each[order], starts) for each in (self.sums, self.totals))
        return type(self)(self.statistics, sums, totals)

    def directions(self) -> NDArray[np.float32]:
        lengths = np.linalg.norm(self.sums, axis=1, keepdims=True)
        return np.asarray(self.sums / np.maximum(lengths, TINY), np.float32)

    def strengths(self) -> Values:
        """More for more faces, and for better ones."""
        return self._totals().signal

    def margins(self, others: Self, rule: JoinRule, crowd: int = 1) -> Values:
        """By how many genuine standard deviations each pair passes the rule, as (self, others)."""
        waived = WAIVED_ALLOWANCE if rule.false_match_rate else np.inf
        impostors = self.statistics.between(self._traits(), others._traits(), waived)
        # 1. Where two normal distributions of equal width are equally likely, given the odds.
        spread, centre = self.statistics.genuine.spread, np.tanh(impostors.centre)
        gap = np.maximum(self._expected_cosines(others) - centre, TINY)
        share = CROWD_SHARE if rule.in_crowd else 0.5
        needed = centre + share * gap - spread * impostors.spread * math.log(rule.odds) / gap
        # 2. Two poor faces can be told neither apart nor together, so only the odds decide there,
        # unless the rule asks for proof.
        if rule.false_match_rate:
            angles = impostors.threshold(rule.false_match_rate, crowd if rule.in_crowd else 1)
            needed = np.maximum(needed, np.cos(angles))
        return np.asarray((self.directions() @ others.directions().T - needed.clip(-1, 1)) / spread)

    def _totals(self) -> Totals:
        first = len(Totals._fields) - 1
        return Totals._make([*self.totals.T[:first], self.totals[:, first:]])

    def _traits(self) -> Traits:
        totals = self._totals()
        quality = np.where(
            totals.of_unknown_quality, UNKNOWN_QUALITY, totals.quality / totals.weight
        )
        nuisances = totals.nuisances / totals.weight[:, None]
        return self.statistics.traits_of(1, totals.count_of_faces, quality, nuisances)

    def _expected_cosines(self, others: Self) -> Values:
        """What each pair would score if it were one person."""
        fidelity, each, coherence, focus = self._agreement()[..., None]
        other_fidelity, other_each, other_coherence, other_focus = others._agreement()
        # Photos of one occasion can agree better than their quality suggests. As much is then
        # expected of another photo of the same quality.
        likeness = np.minimum(each, other_each) / np.maximum(each, other_each)
        observed = likeness * np.maximum(coherence, other_coherence) / (focus * other_focus)
        observed = np.minimum(observed, MAX_FIDELITY**2)
        return np.asarray(np.maximum(fidelity * other_fidelity, observed))

    def _agreement(self) -> Values:
        """The fidelity of the mean, and of the faces: their mean fidelity, their mean cosine with
        each other (0 for a single face), and their mean cosine with the mean."""
        count, weight, squared_weight, signal, *_ = self._totals()
        length = np.maximum(np.linalg.norm(self.sums, axis=1), TINY)
        crossed = np.where(count > 1, weight**2 - squared_weight, np.inf)
        coherence = (length**2 - squared_weight) / np.maximum(crossed, TINY)
        return np.stack(
            [
                np.minimum(signal / length, MAX_FIDELITY),
                signal / weight,
                np.minimum(coherence, self.statistics.genuine.fidelity**2),
                length / weight,
            ]
        )


def join(clusters: Clusters, rule: JoinRule, scenes: list[set[int]] | None = None) -> Labels:
    """Number the people among the clusters from 0.

    `scenes` holds the pictures that each cluster appears in. Two that share one are never joined.
    """
    labels = np.arange(len(clusters))
    scenes = [set(each) for each in scenes or [set[int]()] * len(clusters)]
    for margin in MARGINS:
        while len(clusters) > 1:
            homes = _one_pass(clusters, rule, scenes, margin)
            kept, numbers = np.unique(homes, return_inverse=True)
            if len(kept) == len(clusters):
                break
            labels, clusters = numbers[labels], clusters.joined(numbers)
            scenes = [scenes[home] for home in kept]
    return labels


def _one_pass(clusters: Clusters, rule: JoinRule, scenes: list[set[int]], margin: float) -> Labels:
    """Each cluster goes into the stronger one that it passes the rule with best, if any.

    Returns the cluster that each went into, and adds its scenes to that one's.
    """
    order = np.argsort(-clusters.strengths(), kind="stable")
    directions = clusters.directions()[order]
    homes = np.arange(len(order))
    for start in range(0, len(order), BLOCK):
        end = min(start + BLOCK, len(order))
        rows, columns = order[start:end], order[:end]
        places = np.arange(end)
        if end > BLOCK:
            cosines = directions[start:end] @ directions[:end].T
            cosines[:, homes[columns] != columns] = -np.inf
            cosines[:, start:][np.triu_indices(end - start)] = -np.inf
            places = _nearest(cosines)
        candidates = clusters.take(columns[places])
        spare = clusters.take(rows).margins(candidates, rule, len(order) - 1) - margin
        spare[places >= np.arange(start, end)[:, None]] = -np.inf
        for row in np.flatnonzero(spare.max(axis=1) > 0):
            passing = np.flatnonzero(spare[row] > 0)
            for home in columns[places[passing[np.argsort(-spare[row, passing])]]]:
                if homes[home] == home and scenes[home].isdisjoint(scenes[rows[row]]):
                    homes[rows[row]] = home
                    scenes[home] |= scenes[rows[row]]
                    break
    return homes


def _nearest(cosines: NDArray[np.float32]) -> Labels:
    """The columns that are among the few largest of any row. It overwrites those cosines."""
    columns = []
    for _ in range(NEIGHBOURS):
        columns.append(cosines.argmax(axis=1))
        cosines[np.arange(len(cosines)), columns[-1]] = -np.inf
    return np.unique(columns)
