"""The mapper on a network's vectors, with nuisances that have values, as those on pixels do.

To a `NetworkMapper`, a nuisance is something that a face has or lacks. So each value of a label,
such as camera=door, is a nuisance of its own there.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facespan.invariance.mapper import Known
from facespan.invariance.marking import marked
from facespan.invariance.network import TINY, NetworkMapper, Values
from facespan.invariance.nuisances import Labels, Nuisance

# A vector changes slowly with pose or light, and each step needs the faces of several people.
MAX_STEPS = 5
MAX_VALUES = 64  # Of all labels together. It bounds a mapper's size and speed.
PROBABILITY = (0.0, 1.0)
DIGITS = 3


@dataclass(frozen=True)
class LabelledMapper:
    network: NetworkMapper
    labels: tuple[Nuisance, ...] = ()

    @classmethod
    def of(cls, network: NetworkMapper, labels: Mapping[str, Nuisance]) -> Self:
        """With only those values of the labels that the network's mapper has learned."""
        learned, kept = {each.name for each in network.nuisances}, []
        for name, label in labels.items():
            values: Any = tuple(each for each in label.values if _name(name, each) in learned)
            kept += [Nuisance(name, values)] if values else []
        return cls(network, tuple(kept))

    @property
    def dimension(self) -> int:
        return len(self.network.mean)

    @property
    def nuisances(self) -> tuple[Nuisance, ...]:
        """The labels, and then the model's own nuisances, whose value is a probability."""
        taken = {name for label in self.labels for name in (label.name, *_names(label))}
        own = (each.name for each in self.network.nuisances if each.name not in taken)
        return (*self.labels, *(Nuisance(name, PROBABILITY) for name in own))

    def map(self, vectors: Values, known: Known) -> tuple[Values, Labels]:
        """The marked features, and the estimate of each nuisance for each of them."""
        given: dict[str, float] = {}
        for each in (each for each in self.nuisances if each.name in known):
            value = known[each.name]
            if each in self.labels:
                nearest = _nearest(each, np.array([value]))[0]
                given |= {name: name == nearest for name in _names(each)}
            else:
                given[each.name] = float(np.clip(value, *PROBABILITY))
        mapped, posterior = self.network.map(vectors, given)
        chances = dict(zip((n.name for n in self.network.nuisances), posterior.T, strict=True))
        return marked(mapped), {
            each.name: _estimate(each, np.array([chances[name] for name in _names(each)]))
            if each in self.labels
            else chances[each.name].round(DIGITS)
            for each in self.nuisances
        }


def as_conditions(labels: Labels, count: int) -> tuple[dict[str, Nuisance], list[tuple[str, ...]]]:
    """The values of each label, and the names of those that each of so many faces has."""
    binned = {name: _binned(name, column) for name, column in labels.items()}
    columns = [_nearest(binned[name], column) for name, column in labels.items()]
    common = dict(Counter(name for each in columns for name in each).most_common(MAX_VALUES))
    return binned, [tuple(each[i] for each in columns if each[i] in common) for i in range(count)]


def _binned(name: str, column: NDArray[Any]) -> Nuisance:
    values = np.unique(column)
    if column.dtype.kind != "U" and len(values) > MAX_STEPS:
        values = np.linspace(values[0], values[-1], MAX_STEPS)
    return Nuisance(name, tuple(values.tolist()))


def _nearest(label: Nuisance, column: NDArray[Any]) -> list[str]:
    if not label.discrete:
        values = np.array(label.values)
        column = values[np.abs(column[:, None] - values).argmin(axis=1)]
    return [_name(label.name, value) for value in column.tolist()]


def _estimate(label: Nuisance, chances: Values) -> NDArray[Any]:
    """The likeliest value, or the mean over the posterior. `chances` is (values, vectors)."""
    values = np.array(label.values)
    if label.discrete:
        return np.asarray(values[chances.argmax(axis=0)])
    return np.asarray(values @ chances / (chances.sum(axis=0) + TINY)).round(DIGITS)


def _names(label: Nuisance) -> list[str]:
    return [_name(label.name, value) for value in label.values]


def _name(label: str, value: float | str) -> str:
    return f"{label}={value}"
