"""How bases lie in memory, so that a matrix product reads them as fast as the memory allows.

Basis vectors are the columns of narrow tiles. A tile is already in the shape that a BLAS kernel
wants, a SIMD lane for each vector, so the product can skip the repacking that otherwise takes
twice as long as reading the data.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import Basis

# The columns of a tile: four vector registers of float32.
LANES = 64
# Longer vectors are multiplied in slabs of at most this depth. A slab fits the first-level
# cache, and short sums keep the worst case of float32 rounding small.
MAX_DEPTH = 128


def slab_shape(dimension: int) -> tuple[int, int]:
    """How many slabs a vector is cut into, and their depth. Zeros fill up the last."""
    slabs = -(-dimension // MAX_DEPTH)
    return slabs, -(-dimension // slabs)


def in_slabs(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """From (count, dimension) to (count, slabs, depth)."""
    slabs, depth = slab_shape(vectors.shape[1])
    if missing := slabs * depth - vectors.shape[1]:
        vectors = np.pad(vectors, ((0, 0), (0, missing)))
    return vectors.reshape(-1, slabs, depth)


@dataclass(frozen=True)
class Page:
    """Bases side by side: the subject `ids[slot]` has `ranks[slot]` columns from `starts[slot]`.

    Pages made from one another share their tiles, but a column is only ever written once, so a
    scan can go on reading a page while a writer makes its successor.
    """

    dimension: int
    tiles: NDArray[np.float32]
    """(tiles, slabs, depth, LANES)"""
    ids: NDArray[np.int64]
    starts: NDArray[np.int32]
    ranks: NDArray[np.int32]
    used: int
    """How many columns are written, counting those of subjects that have left."""

    @classmethod
    def empty(cls, dimension: int) -> Self:
        tiles = np.zeros((0, *slab_shape(dimension), LANES), np.float32)
        none = np.empty(0, np.int32)
        return cls(dimension, tiles, ids=none.astype(np.int64), starts=none, ranks=none, used=0)

    @property
    def capacity(self) -> int:
        return len(self.tiles) * LANES

    @property
    def used_tiles(self) -> int:
        return -(-self.used // LANES)

    def basis(self, slot: int) -> Basis:
        start, rank = int(self.starts[slot]), int(self.ranks[slot])
        tile, lane = np.divmod(np.arange(start, start + rank), LANES)
        return self.tiles[tile, :, :, lane].reshape(rank, -1)[:, : self.dimension]

    def multiply(self, probe: Basis, out: NDArray[np.float32]) -> None:
        """The probe times every column, into (used tiles, rank of the probe, LANES)."""
        slabs, tiles = in_slabs(probe).swapaxes(0, 1), self.tiles[: self.used_tiles]
        if len(slabs) == 1:
            np.matmul(slabs, tiles, out=out[:, None])
        else:
            np.sum(slabs @ tiles, axis=1, out=out)

    def grown(self, columns: int) -> Self:
        """A copy with room for this many columns in all."""
        tiles = np.zeros((-(-columns // LANES), *self.tiles.shape[1:]), np.float32)
        tiles[: len(self.tiles)] = self.tiles
        return replace(self, tiles=tiles)

    def extended(self, ids: Sequence[int], bases: Sequence[Basis]) -> Self:
        """The page with more subjects, written to its spare columns."""
        ranks = np.array([len(basis) for basis in bases], np.int32)
        ends = self.used + np.cumsum(ranks, dtype=np.int32)
        tile, lane = np.divmod(np.arange(self.used, ends[-1]), LANES)
        self.tiles[tile, :, :, lane] = in_slabs(np.concatenate(bases))
        return replace(
            self,
            ids=np.append(self.ids, ids),
            starts=np.append(self.starts, ends - ranks),
            ranks=np.append(self.ranks, ranks),
            used=int(ends[-1]),
        )

    def without(self, ids: Sequence[int]) -> Self:
        """The page less some subjects. Their columns stay behind, unowned."""
        kept = np.isin(self.ids, ids, invert=True)
        return replace(self, ids=self.ids[kept], starts=self.starts[kept], ranks=self.ranks[kept])
