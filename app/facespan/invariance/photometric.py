"""Descriptions of a grey image that take most of the lighting out of it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Tan and Triggs's own settings.
GAMMA = 0.2
INNER_BLUR, OUTER_BLUR = 1.0, 2.0
COMPRESSION = 0.1
CLIP = 10.0
# A twentieth of one 8-bit grey level: weaker contrast is rounding error, and is not amplified.
NOISE_FLOOR = 2e-4

# Stored mappers were fitted to these values: to change one, add a descriptor with a new name.
# They were chosen at 32x32, on the first half of each data set's people. Blurs are in pixels.
STEPS = np.array([(0, 1), (1, 1), (1, 0), (1, -1)])
GRAIN_BLUR, CONTRAST_BLUR, POOLING_BLUR = 0.4, 1.5, 1.5
LINE_WEIGHT = 1.5  # Lines, such as brows and lips, change less with the light than edges do.
GLOBAL_CONTRAST = 0.2  # Keeps the noise of a blank cheek from counting as much as an eye.
POOLS = 11  # Along each side.
ENERGY_POWER = 0.35  # Flattens the strongest edges, which are often cast shadows.


@cache
def _blur_matrix(length: int, sigma: float, outputs: int) -> Floats:
    offsets = np.subtract.outer(np.linspace(0, length - 1, outputs), np.arange(length))
    weights = np.exp(-0.5 * (offsets / sigma) ** 2)
    weights[weights < np.finfo(np.float32).eps] = 0  # Subnormal numbers are slow to multiply.
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


def blur(images: Floats, sigma: float, side: int | None = None) -> Floats:
    """Gaussian blur of (..., height, width) images, sampled on a square of `side` if given."""
    down, across = (_blur_matrix(length, sigma, side or length) for length in images.shape[-2:])
    return down @ images @ across.T


def tan_triggs(images: Floats) -> Floats:
    """Gamma, a difference of Gaussians, then contrast equalisation (Tan and Triggs 2010).

    `images` is (..., height, width) in 0..1. The result has the same shape and lies within
    ±CLIP. A flat image gives zeros, and a mirrored image gives the mirrored result.
    """
    corrected = _gamma_corrected(images)
    edges = blur(corrected, INNER_BLUR) - blur(corrected, OUTER_BLUR)
    edges /= np.maximum(_typical_size(np.abs(edges)), NOISE_FLOOR)
    edges /= np.maximum(_typical_size(np.minimum(np.abs(edges), CLIP)), 1 / CLIP)
    return np.asarray(CLIP * np.tanh(edges / CLIP), dtype=np.float32)


def edges_and_lines(images: Floats) -> Floats:
    """The pooled energy of the first and second derivatives in four directions.

    Takes (n, height, width) in 0..1 to (n, 16, POOLS, POOLS). Pooling lets a feature move by a
    pixel or two, which no linear map of the pixels themselves can allow.
    """
    height, width = images.shape[1:]
    padded = np.pad(blur(_gamma_corrected(images), GRAIN_BLUR), ((0, 0), (1, 1), (1, 1)), "edge")

    def neighbours(down: int, across: int) -> Floats:
        return padded[:, 1 + down : 1 + down + height, 1 + across : 1 + across + width]

    ahead = np.stack([neighbours(*step) for step in STEPS], axis=1)
    behind = np.stack([neighbours(*-step) for step in STEPS], axis=1)
    lengths = np.linalg.norm(STEPS, axis=1).astype(np.float32)[:, None, None]
    slopes = (ahead - behind) / lengths
    bends = (ahead + behind - 2 * neighbours(0, 0)[:, None]) / lengths**2
    return np.concatenate([_pool(slopes), LINE_WEIGHT * _pool(bends)], axis=1)


def _pool(responses: Floats) -> Floats:
    """Divide by the local contrast, and pool the positive and negative parts separately."""
    energy = np.square(responses).sum(axis=1, keepdims=True)
    overall = np.sqrt(energy.mean(axis=(2, 3), keepdims=True))
    responses /= np.sqrt(blur(energy, CONTRAST_BLUR)) + GLOBAL_CONTRAST * overall + NOISE_FLOOR
    signed = np.concatenate([np.maximum(responses, 0), np.minimum(responses, 0)], axis=1)
    return np.asarray(blur(np.square(signed), POOLING_BLUR, POOLS) ** ENERGY_POWER, np.float32)


def _gamma_corrected(images: Floats) -> Floats:
    """Gamma, less a constant, so that a flat image stays exactly zero through any blur."""
    corrected = np.maximum(images, 0, dtype=np.float32) ** GAMMA
    return np.asarray(corrected - corrected[..., :1, :1], dtype=np.float32)


def _typical_size(magnitudes: Floats) -> Floats:
    """A mean of each image that highlights and hard shadows hardly move."""
    compressed = np.mean(magnitudes**COMPRESSION, axis=(-2, -1), keepdims=True)
    return np.asarray(compressed ** (1 / COMPRESSION), dtype=np.float32)
