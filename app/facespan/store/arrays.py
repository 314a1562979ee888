"""Matrices as they are stored: little-endian float32, row by row, without their shape."""

import numpy as np
from numpy.typing import NDArray

STORED = np.dtype("<f4")


def pack(matrix: NDArray[np.float32]) -> bytes:
    return matrix.astype(STORED, copy=False).tobytes()


def unpack(blob: bytes, rows: int) -> NDArray[np.float32]:
    return np.frombuffer(blob, STORED).reshape(rows, -1 if rows else 0)
