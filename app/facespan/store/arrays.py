"""Matrices as they are stored: little-endian float32, row by row, without their shape."""

from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from facespan.subspace.basis import Subspace

STORED = np.dtype("<f4")


def pack(matrix: NDArray[np.float32]) -> bytes:
    return matrix.astype(STORED, copy=False).tobytes()


def unpack(blob: bytes, rows: int) -> NDArray[np.float32]:
    return np.frombuffer(blob, STORED).reshape(rows, -1 if rows else 0)


def subspace_columns(subspace: Subspace) -> dict[str, Any]:
    """Subjects and visits have these columns in common."""
    return {
        "size": subspace.size,
        "quality": subspace.quality,
        "rank": subspace.rank,
        "basis": pack(subspace.basis),
        "nuisances": pack(np.array(subspace.nuisances, np.float32)),
    }


def as_subspace(row: sa.Row[Any]) -> Subspace:
    nuisances = tuple(np.frombuffer(row.nuisances or b"", STORED).tolist())
    return Subspace(unpack(row.basis, row.rank), row.size, row.quality, nuisances)
