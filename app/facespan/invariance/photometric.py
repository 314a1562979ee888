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

# Chosen on the first half of the people of PIE and of Yale, at 32x32. Blurs are in pixels.
DIRECTIONS = 8
GRAIN_BLUR, CONTRAST_BLUR, POOLING_BLUR = 0.4, 2.0, 1.5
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
    lifted = _lift(images)
    edges = blur(lifted, INNER_BLUR) - blur(lifted, OUTER_BLUR)
    edges /= np.maximum(_typical_size(np.abs(edges)), NOISE_FLOOR)
    edges /= np.maximum(_typical_size(np.minimum(np.abs(edges), CLIP)), 1 / CLIP)
    return np.asarray(CLIP * np.tanh(edges / CLIP), dtype=np.float32)


def oriented_gradients(images: Floats) -> Floats:
    """How strongly brightness rises in each direction around each place, for its local contrast.

    Takes (n, height, width) in 0..1 to (n, DIRECTIONS, POOLS, POOLS). Pooling lets a feature
    move by a pixel or two, which no linear map of the pixels themselves can allow.
    """
    smooth = blur(_lift(images), GRAIN_BLUR)
    slopes = np.stack([np.gradient(smooth, axis=axis) for axis in (1, 2)], axis=1)
    energy = np.square(slopes).sum(axis=1, keepdims=True)
    overall = np.sqrt(energy.mean(axis=(2, 3), keepdims=True))
    slopes /= np.sqrt(blur(energy, CONTRAST_BLUR)) + GLOBAL_CONTRAST * overall + NOISE_FLOOR

    turns = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False, dtype=np.float32)
    directions = np.column_stack([np.sin(turns), np.cos(turns)])
    rises = np.maximum(directions @ slopes.reshape(len(images), 2, -1), 0)
    maps = np.square(rises).reshape(len(images), DIRECTIONS, *images.shape[1:])
    return np.asarray(blur(maps, POOLING_BLUR, POOLS) ** ENERGY_POWER, dtype=np.float32)


def _lift(images: Floats) -> Floats:
    """Gamma, less a constant, so that a flat image stays exactly zero through any blur."""
    lifted = np.maximum(images, 0, dtype=np.float32) ** GAMMA
    return np.asarray(lifted - lifted[..., :1, :1], dtype=np.float32)


def _typical_size(magnitudes: Floats) -> Floats:
    """A mean of each image that highlights and hard shadows hardly move."""
    compressed = np.mean(magnitudes**COMPRESSION, axis=(-2, -1), keepdims=True)
    return np.asarray(compressed ** (1 / COMPRESSION), dtype=np.float32)
