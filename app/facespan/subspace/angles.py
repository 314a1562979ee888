"""Principal angles and vectors between subspaces (Björck and Golub 1973).

Bases are (rank, dimension) with orthonormal rows.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import Basis

Angles = NDArray[np.float64]
Vectors = NDArray[np.float64]


def principal_angles(left: Basis, right: Basis) -> Angles:
    """All min(ranks) angles in radians, smallest first."""
    return principal_vectors(left, right)[0]


def principal_vectors(left: Basis, right: Basis) -> tuple[Angles, Vectors, Vectors]:
    """The angles, smallest first, and for each the two unit vectors (rows) that enclose it."""
    if len(left) < len(right):
        angles, in_right, in_left = principal_vectors(right, left)
        return angles, in_left, in_right
    wide, narrow = _reorthonormalised(left), _reorthonormalised(right)

    # 1. The cosines are the singular values of the product of the bases.
    product = narrow @ wide.T
    narrow_rotation, cosines, wide_rotation = np.linalg.svd(product, full_matrices=False)
    in_wide, in_narrow = wide_rotation @ wide, narrow_rotation.T @ narrow

    # 2. A small angle loses half its digits when it is taken from its cosine, so use the sines too.
    # They are the singular values of what remains of one basis after projecting it on the other.
    sines = np.linalg.svd(narrow - product @ wide, compute_uv=False)[::-1]
    return np.arctan2(sines, cosines), in_wide, in_narrow


class Panel:
    """Bases that many others are compared with, stacked by rank."""

    def __init__(self, bases: Sequence[Basis]) -> None:
        self._count = len(bases)
        self._stacks = list(_by_rank(bases))

    def minimal_angles(self, others: Sequence[Basis]) -> Angles:
        """The smallest angle of every pair, (len(others), len(bases)), for statistics.

        It works from float32 cosines, so angles under about 0.001 are not told apart.
        """
        squared_cosines = np.empty((len(others), self._count))
        for rows, other in _by_rank(others):
            for columns, own in self._stacks:
                product = np.inner(*(stack.reshape(-1, own.shape[2]) for stack in (other, own)))
                blocks = product.reshape(*other.shape[:2], *own.shape[:2]).swapaxes(1, 2)
                squared_cosines[rows[:, None], columns] = _largest_squared_singular_value(blocks)
        return np.arccos(np.sqrt(np.clip(squared_cosines, 0, 1)))


def _reorthonormalised(basis: Basis) -> NDArray[np.float64]:
    """The same span, orthonormal to float64 precision (one Newton-Schulz step)."""
    rows = basis.astype(np.float64)
    return 1.5 * rows - 0.5 * (rows @ rows.T) @ rows


def _by_rank(bases: Sequence[Basis]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    """The positions and the stack (count, rank, dimension) of the bases of each rank."""
    ranks = np.array([len(basis) for basis in bases])
    for rank in set(ranks.tolist()):
        positions = np.flatnonzero(ranks == rank)
        yield positions, np.stack([bases[position] for position in positions.tolist()])


def _largest_squared_singular_value(blocks: NDArray[np.float32]) -> NDArray[np.floating]:
    """The squared largest singular value of each matrix in the last two axes."""
    if blocks.shape[-2] > blocks.shape[-1]:
        blocks = blocks.swapaxes(-1, -2)
    if blocks.shape[-2] == 1:
        return np.asarray(np.square(blocks).sum(axis=(-1, -2)))
    return np.linalg.eigvalsh(blocks @ blocks.swapaxes(-1, -2))[..., -1]
