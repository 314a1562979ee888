"""How bases lie in memory: as the rows of large pages, which a scan reads from end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.fixed_point import Half, Rows, join, split, stretch

CACHE_LINE_BYTES = 64


def aligned(rows: Half, capacity: int) -> Half:
    """A copy with spare rows that starts on a cache line, as loads that straddle two are slow."""
    size = capacity * rows.shape[1] * rows.itemsize
    memory = np.empty(size + CACHE_LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE_BYTES
    copy = memory[start : start + size].view(np.int16).reshape(capacity, -1)
    copy[: len(rows)] = rows
    return copy


@dataclass(frozen=True)
class Page:
    """Bases one after another: the subject `ids[slot]` has `ranks[slot]` rows from `starts[slot]`.

    Pages made from one another share their rows, but a row is only ever written once, so a scan
    can go on reading a page while a writer makes its successor.
    """

    high: Half
    low: Half
    ids: NDArray[np.int64]
    starts: NDArray[np.int32]
    ranks: NDArray[np.int32]
    used: int = 0
    """How many rows are written, counting those of subjects that have left."""
    stretch: float = 0.0
    """The largest of any basis that was written."""

    @classmethod
    def empty(cls, dimension: int) -> Self:
        rows, none = np.empty((0, dimension), np.int16), np.empty(0, np.int32)
        return cls(rows, rows, ids=none.astype(np.int64), starts=none, ranks=none)

    @property
    def capacity(self) -> int:
        return len(self.high)

    @property
    def nbytes(self) -> int:
        return self.high.nbytes + self.low.nbytes

    def basis(self, slot: int) -> NDArray[np.float64]:
        start = int(self.starts[slot])
        rows = slice(start, start + int(self.ranks[slot]))
        return join(self.high[rows], self.low[rows])

    def grown(self, capacity: int) -> Self:
        """A copy with room for this many rows in all."""
        high, low = (aligned(half[: self.used], capacity) for half in (self.high, self.low))
        return replace(self, high=high, low=low)

    def extended(self, ids: Sequence[int], bases: Sequence[Rows]) -> Self:
        """The page with more subjects, written to its spare rows."""
        ranks = np.array([len(basis) for basis in bases], np.int32)
        ends = self.used + np.cumsum(ranks, dtype=np.int32)
        starts, rows = ends - ranks, slice(self.used, ends[-1])
        self.high[rows], self.low[rows] = split(np.concatenate(bases))
        stacks = (
            self.high[starts[ranks == rank, None] + np.arange(rank)] for rank in set(ranks.tolist())
        )
        return replace(
            self,
            ids=np.append(self.ids, ids),
            starts=np.append(self.starts, starts),
            ranks=np.append(self.ranks, ranks),
            used=int(ends[-1]),
            stretch=max(self.stretch, *map(stretch, stacks)),
        )

    def without(self, ids: Sequence[int]) -> Self:
        """The page less some subjects. Their rows stay behind, unowned."""
        kept = np.isin(self.ids, ids, invert=True)
        return replace(self, ids=self.ids[kept], starts=self.starts[kept], ranks=self.ranks[kept])
