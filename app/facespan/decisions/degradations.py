"""Ways in which a camera or a disguise degrades a face, simulated on aligned chips.

A condition is a random choice of these, with random sizes and colours. Applying one condition to
many people shows how alike it makes them look to a model.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

Chips = NDArray[np.uint8]
"""(faces, 112, 112, 3) in RGB, aligned to the ArcFace template."""
Images = NDArray[np.float32]
Degradation = Callable[[Images, np.random.Generator], Images]

SIDE = 112
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE]
EYE_ROW, MIDDLE, EYE_OFFSET = 52, 56, 18


def _patch(
    row: float, column: float, height: float, width: float, roundness: float
) -> NDArray[np.bool_]:
    """A shape about a point: an ellipse at a roundness of 2, and nearly a rectangle at 8."""
    down, across = np.abs(ROWS - row) / (height / 2), np.abs(COLUMNS - column) / (width / 2)
    return np.asarray(down**roundness + across**roundness <= 1)


def _covered(images: Images, shape: NDArray[np.bool_], colour: NDArray[np.floating]) -> Images:
    return np.where(shape[..., None], colour.astype(np.float32), images)


def _sunglasses(images: Images, rng: np.random.Generator) -> Images:
    row, roundness = EYE_ROW + rng.uniform(-2, 3), rng.uniform(2, 8)
    size = rng.uniform(16, 28), rng.uniform(28, 42)
    left, right = (_patch(row, MIDDLE + side * EYE_OFFSET, *size, roundness) for side in (-1, 1))
    bridge = _patch(row, MIDDLE, rng.uniform(2, size[0]), 70, 8)
    return _covered(images, left | right | bridge, rng.uniform(0, 40) * rng.uniform(0.5, 1, 3))


def _mask(images: Images, rng: np.random.Generator) -> Images:
    top = rng.uniform(60, 72)
    shape = _patch(top + 27, MIDDLE, 54, rng.uniform(60, 84), rng.uniform(2.5, 8))
    return _covered(images, shape, rng.choice([25, 140, 250]) * rng.uniform(0.7, 1, 3))


def _hat(images: Images, rng: np.random.Generator) -> Images:
    return _covered(images, rng.uniform(34, 48) > ROWS, rng.uniform(0, 200, 3))


def _side_light(images: Images, rng: np.random.Generator) -> Images:
    direction = rng.uniform(0, 2 * np.pi)
    along = (ROWS - MIDDLE) * np.sin(direction) + (COLUMNS - MIDDLE) * np.cos(direction)
    light = np.interp(along, (-15, 15), (rng.uniform(0.05, 0.3), rng.uniform(1, 1.6)))
    return np.asarray(images.mean(axis=3, keepdims=True) * np.dstack([light] * 3), np.float32)


def _small(images: Images, rng: np.random.Generator) -> Images:
    """Averaged over the pixels of a distant camera, and enlarged again."""
    side = int(np.exp(rng.uniform(np.log(16), np.log(60))))
    distances = np.linspace(0, side - 1, SIDE)[:, None] - np.arange(side)
    enlarge = np.maximum(1 - np.abs(distances), 0).astype(np.float32)
    resample = enlarge @ (enlarge / enlarge.sum(axis=0)).T
    return np.asarray(np.einsum("ry,nyxc,sx->nrsc", resample, images, resample, optimize=True))


def _blurred(images: Images, rng: np.random.Generator) -> Images:
    from scipy.ndimage import gaussian_filter

    return np.asarray(gaussian_filter(images, rng.uniform(1, 4.5), axes=(1, 2)))


def _moving(images: Images, rng: np.random.Generator) -> Images:
    """Smeared by a movement, which is more often sideways than up or down."""
    from scipy.ndimage import uniform_filter1d

    return np.asarray(uniform_filter1d(images, rng.integers(5, 16), axis=rng.choice([1, 2, 2, 2])))


def _dark(images: Images, rng: np.random.Generator) -> Images:
    noise = rng.standard_normal(images.shape, np.float32) * rng.uniform(1, 5)
    return np.asarray(images * rng.uniform(0.08, 0.3) + noise, np.float32)


def _misaligned(images: Images, rng: np.random.Generator) -> Images:
    """A tighter or a looser crop than the template's."""
    scale = rng.choice([rng.uniform(0.55, 0.8), rng.uniform(1.2, 2)])
    places = MIDDLE + scale * (np.arange(SIDE) - MIDDLE) + rng.uniform(-12, 12, (2, 1))
    rows, columns = places.round().clip(0, SIDE - 1).astype(np.intp)
    return images[:, rows][:, :, columns]


def _unchanged(images: Images, _rng: np.random.Generator) -> Images:
    return images


# A condition is one from each group, applied in this order. The commonest are listed twice.
BEFORE_THE_CAMERA = (_unchanged, _sunglasses, _sunglasses, _mask, _hat, _side_light, _misaligned)
IN_THE_CAMERA = (_unchanged, _small, _small, _blurred, _moving, _dark)
CONDITIONS = [(first, second) for first in BEFORE_THE_CAMERA for second in IN_THE_CAMERA]


def degrade(chips: Chips, condition: tuple[Degradation, ...], rng: np.random.Generator) -> Chips:
    """All chips under one condition, whose sizes and colours are drawn once."""
    images = reduce(lambda each, step: step(each, rng), condition, chips.astype(np.float32))
    return images.round().clip(0, 255).astype(np.uint8)
