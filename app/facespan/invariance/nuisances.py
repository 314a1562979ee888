"""Nuisance variables, their bins, and the weight of each image in each bin (equation 2)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facespan.errors import BadLabels
from facespan.invariance.photometric import Floats

Indices = NDArray[np.intp]
Labels = Mapping[str, NDArray[Any]]
"""Each nuisance's value in each image: numbers if it is continuous, strings if it is discrete."""

MAX_BINS = 128  # Each bin has a square matrix, so this bounds a mapper's size and speed.
MAX_STEPS = 37  # Every 5 degrees of a half turn. The posterior fills in between the steps.
MAX_NUISANCES = 7  # More cannot have two values each within MAX_BINS.
NEGLIGIBLE_WEIGHT = 0.01  # Three standard deviations out.


@dataclass(frozen=True)
class Nuisance:
    name: str
    values: tuple[float, ...] | tuple[str, ...]
    """The centres of its bins in ascending order, or its labels."""

    @property
    def discrete(self) -> bool:
        return isinstance(self.values[0], str)

    def distances(self, labels: NDArray[Any]) -> Floats:
        """(values, labels): how many bins apart they lie. Different labels are infinitely far."""
        values = np.array(self.values)[:, None]
        if self.discrete:
            return np.where(values == labels, 0, np.inf).astype(np.float32)
        step = np.ptp(values) / (len(values) - 1)
        return np.asarray(np.abs(values - labels.clip(values[0], values[-1])) / step, np.float32)

    def nearest(self, labels: NDArray[Any]) -> Indices:
        return np.asarray(self.distances(labels).argmin(axis=0))


@dataclass(frozen=True, eq=False)
class Bins:
    """The combinations of nuisance values that some training image has."""

    cells: Indices  # (bins, nuisances): an index into each nuisance's values
    own: Indices  # (images,): the bin that each image falls in
    weights: Floats  # (bins, images): the diagonals of the paper's W_k


def quantise(labels: Labels, *, joint: bool) -> tuple[Nuisance, ...]:
    """Bins for each nuisance, few enough that no stage has more than MAX_BINS."""
    if not joint:
        return tuple(quantise({name: labels[name]}, joint=True)[0] for name in labels)
    distinct = {name: np.unique(column) for name, column in labels.items()}
    discrete = {name: len(seen) for name, seen in distinct.items() if seen.dtype.kind == "U"}
    continuous = sorted(distinct.keys() - discrete, key=lambda name: (len(distinct[name]), name))
    room = MAX_BINS // math.prod(discrete.values())
    if room < 2 ** len(continuous):
        counts = ", ".join(f"'{name}' has {len(seen)} values" for name, seen in distinct.items())
        raise BadLabels(
            f"A mapper has at most {MAX_BINS} bins, but {counts}. Use fewer labels"
            + (", or invariance=sequential." if len(labels) > 1 else ".")
        )
    for done, name in enumerate(continuous):
        steps = min(MAX_STEPS, int(room ** (1 / (len(continuous) - done))))
        if len(distinct[name]) > steps:
            distinct[name] = np.linspace(distinct[name][0], distinct[name][-1], steps)
        room //= len(distinct[name])
    return tuple(Nuisance(name, tuple(values.tolist())) for name, values in distinct.items())


def assign(nuisances: Sequence[Nuisance], labels: Labels, smoothing: float) -> Bins:
    """Weigh images by a Gaussian of their distance from each bin, `smoothing` bins wide."""
    distances = [nuisance.distances(labels[nuisance.name]) for nuisance in nuisances]
    nearest = np.column_stack([table.argmin(axis=0) for table in distances])
    cells, own = np.unique(nearest, axis=0, return_inverse=True)
    squared = sum(np.square(table[at]) for table, at in zip(distances, cells.T, strict=True))
    # Measured from each bin's closest image, so that a bin far from all has some weight too.
    weights = np.exp((np.min(squared, axis=1, keepdims=True) - squared) / (2 * smoothing**2))
    weights[weights < NEGLIGIBLE_WEIGHT] = 0
    return Bins(cells, own, weights)
