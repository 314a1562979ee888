"""How bases lie in memory: as the rows of large pages, which a scan reads from end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import Basis

CACHE_LINE_BYTES = 64


def aligned_rows(count: int, dimension: int) -> NDArray[np.float32]:
    """Unwritten rows that start on a cache line. A load that straddles two takes twice as long."""
    size = count * dimension * np.dtype(np.float32).itemsize
    memory = np.empty(size + CACHE_LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE_BYTES
    return memory[start : start + size].view(np.float32).reshape(count, dimension)


@dataclass(frozen=True)
class Page:
    """Bases one after another: the subject `ids[slot]` has `ranks[slot]` rows from `starts[slot]`.

    Pages made from one another share their rows, but a row is only ever written once, so a scan
    can go on reading a page while a writer makes its successor.
    """

    rows: NDArray[np.float32]
    ids: NDArray[np.int64]
    starts: NDArray[np.int32]
    ranks: NDArray[np.int32]
    used: int
    """How many rows are written, counting those of subjects that have left."""

    @classmethod
    def empty(cls, dimension: int) -> Self:
        none = np.empty(0, np.int32)
        return cls(aligned_rows(0, dimension), none.astype(np.int64), none, none, used=0)

    @property
    def capacity(self) -> int:
        return len(self.rows)

    def basis(self, slot: int) -> Basis:
        return self.rows[self.starts[slot] :][: self.ranks[slot]]

    def grown(self, capacity: int) -> Self:
        """A copy with room for this many rows in all."""
        rows = aligned_rows(capacity, self.rows.shape[1])
        rows[: self.used] = self.rows[: self.used]
        return replace(self, rows=rows)

    def extended(self, ids: Sequence[int], bases: Sequence[Basis]) -> Self:
        """The page with more subjects, written to its spare rows."""
        ranks = np.array([len(basis) for basis in bases], np.int32)
        ends = self.used + np.cumsum(ranks, dtype=np.int32)
        np.concatenate(bases, out=self.rows[self.used : ends[-1]])
        return replace(
            self,
            ids=np.append(self.ids, ids),
            starts=np.append(self.starts, ends - ranks),
            ranks=np.append(self.ranks, ranks),
            used=int(ends[-1]),
        )

    def without(self, ids: Sequence[int]) -> Self:
        """The page less some subjects. Their rows stay behind, unowned."""
        kept = np.isin(self.ids, ids, invert=True)
        return replace(self, ids=self.ids[kept], starts=self.starts[kept], ranks=self.ranks[kept])
