"""Filters that take most of the lighting out of a grey image (Tan and Triggs 2010)."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Images = NDArray[np.float32]

# Tan and Triggs's own settings.
GAMMA = 0.2
INNER_BLUR, OUTER_BLUR = 1.0, 2.0
COMPRESSION = 0.1
CLIP = 10.0
# A twentieth of one 8-bit grey level: weaker contrast is rounding error, and is not amplified.
NOISE_FLOOR = 2e-4


@cache
def _blur_matrix(length: int, sigma: float) -> NDArray[np.float32]:
    offsets = np.subtract.outer(np.arange(length), np.arange(length))
    weights = np.exp(-0.5 * (offsets / sigma) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


def blur(images: Images, sigma: float) -> Images:
    """Gaussian blur of (..., height, width) images, as two small matrix products."""
    height, width = images.shape[-2:]
    return _blur_matrix(height, sigma) @ images @ _blur_matrix(width, sigma).T


def tan_triggs(images: Images) -> Images:
    """Gamma, a difference of Gaussians, then contrast equalisation.

    `images` is (..., height, width) in 0..1. The result has the same shape and lies within
    ±CLIP. A flat image gives zeros, and a mirrored image gives the mirrored result.
    """
    lifted = np.maximum(images, 0, dtype=np.float32) ** GAMMA
    lifted -= lifted[..., :1, :1].copy()  # so that a flat image is exactly zero after blurring
    edges = blur(lifted, INNER_BLUR) - blur(lifted, OUTER_BLUR)
    edges /= np.maximum(_typical_size(np.abs(edges)), NOISE_FLOOR)
    edges /= np.maximum(_typical_size(np.minimum(np.abs(edges), CLIP)), 1 / CLIP)
    return np.asarray(CLIP * np.tanh(edges / CLIP), dtype=np.float32)


def _typical_size(magnitudes: Images) -> Images:
    """A mean of each image that highlights and hard shadows hardly move."""
    compressed = np.mean(magnitudes**COMPRESSION, axis=(-2, -1), keepdims=True)
    return np.asarray(compressed ** (1 / COMPRESSION), dtype=np.float32)
