"""How bases are laid out in memory: as the rows of large pages, which a scan reads in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.fixed_point import Half, Rows, join, length_error, quantise, split

Value = TypeVar("Value", bound=np.generic)

CACHE_LINE_BYTES = 64
# Longer vectors are pictures. All faces are then nearly equally close, and 8 bits exclude no one.
MAX_COARSE_DIMENSION = 1024


def aligned(rows: NDArray[Value], capacity: int) -> NDArray[Value]:
    """A copy with spare rows that starts on a cache line, as loads that span two are slow."""
    shape = (capacity, *rows.shape[1:])
    size = int(np.prod(shape)) * rows.itemsize
    memory = np.empty(size + CACHE_LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE_BYTES
    copy = memory[start : start + size].view(rows.dtype).reshape(shape)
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
    coarse: NDArray[np.int8]
    """It has no columns above MAX_COARSE_DIMENSION."""
    scales: NDArray[np.float32]
    ids: NDArray[np.int64]
    starts: NDArray[np.int32]
    ranks: NDArray[np.int32]
    used: int = 0
    """How many rows are written, counting those of subjects that have been removed."""
    # The largest of each among all bases that were written.
    top_rank: int = 0
    length_error: float = 0.0
    coarse_error: float = 0.0

    @classmethod
    def empty(cls, dimension: int) -> Self:
        half, none = np.empty((0, dimension), np.int16), np.empty(0, np.int32)
        coarse = np.empty((0, dimension if dimension <= MAX_COARSE_DIMENSION else 0), np.int8)
        return cls(half, half, coarse, none.astype(np.float32), none.astype(np.int64), none, none)

    @property
    def capacity(self) -> int:
        return len(self.high)

    @property
    def nbytes(self) -> int:
        return self.high.nbytes + self.low.nbytes + self.coarse.nbytes + self.scales.nbytes

    def basis(self, slot: int) -> NDArray[np.float64]:
        return join(*self.halves(slot))

    def halves(self, slot: int) -> tuple[Half, Half]:
        start = int(self.starts[slot])
        rows = slice(start, start + int(self.ranks[slot]))
        return self.high[rows], self.low[rows]

    def grown(self, capacity: int) -> Self:
        """A copy with room for this many rows in all."""
        return replace(
            self,
            high=aligned(self.high[: self.used], capacity),
            low=aligned(self.low[: self.used], capacity),
            coarse=aligned(self.coarse[: self.used], capacity),
            scales=aligned(self.scales[: self.used], capacity),
        )

    def extended(self, ids: Sequence[int], bases: Sequence[Rows]) -> Self:
        """The page with more subjects, written to its spare rows."""
        ranks = np.array([len(basis) for basis in bases], np.int32)
        ends = self.used + np.cumsum(ranks, dtype=np.int32)
        starts, rows = ends - ranks, slice(self.used, ends[-1])
        self.high[rows], self.low[rows] = split(np.concatenate(bases))
        coarse_error = 0.0
        if self.coarse.shape[1]:
            self.coarse[rows], self.scales[rows], coarse_error = quantise(self.high[rows])
        stacks = (
            self.high[starts[ranks == rank, None] + np.arange(rank)] for rank in set(ranks.tolist())
        )
        return replace(
            self,
            ids=np.append(self.ids, ids),
            starts=np.append(self.starts, starts),
            ranks=np.append(self.ranks, ranks),
            used=int(ends[-1]),
            top_rank=max(self.top_rank, int(ranks.max())),
            length_error=max(self.length_error, *map(length_error, stacks)),
            coarse_error=max(self.coarse_error, coarse_error),
        )

    def without(self, ids: Sequence[int]) -> Self:
        """The page without some subjects. Their rows remain, but belong to no slot."""
        kept = np.isin(self.ids, ids, invert=True)
        return replace(self, ids=self.ids[kept], starts=self.starts[kept], ranks=self.ranks[kept])
