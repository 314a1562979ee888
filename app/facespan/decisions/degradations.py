"""Ways in which a camera or a disguise degrades a face, simulated on aligned chips.

A condition is a random choice of these, with random sizes and colours. Applying one condition to
many people shows how alike it makes them look to a model.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Chips = NDArray[np.uint8]
"""(faces, 112, 112, 3) in RGB, aligned to the ArcFace template."""
Images = NDArray[np.float32]
Degradation = Callable[[Images, np.random.Generator], Images]
Condition = tuple[str, ...]
"""The nuisances that some faces have, by name."""

SIDE = 112
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE]
EYE_ROW, NOSE_ROW, MIDDLE, EYE_OFFSET = 52, 68, 56, 18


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
    size = rng.uniform(18, 34), rng.uniform(28, 42)
    left, right = (_patch(row, MIDDLE + side * EYE_OFFSET, *size, roundness) for side in (-1, 1))
    bridge = _patch(row, MIDDLE, rng.uniform(2, size[0]), 70, 8)
    images = _covered(images, left | right | bridge, rng.uniform(0, 40) * rng.uniform(0.5, 1, 3))
    for _ in range(rng.integers(3)):  # Each lamp shows in both lenses.
        down, across, tall, wide = rng.uniform((-6, -8, 2, 2), (6, 8, 6, 6))
        columns = MIDDLE + across + np.array([-EYE_OFFSET, EYE_OFFSET])
        glints = (_patch(row + down, column, tall, wide, roundness=2) for column in columns)
        images = _covered(images, np.logical_or(*glints), np.full(3, rng.uniform(100, 255)))
    return images


def _mask(images: Images, rng: np.random.Generator) -> Images:
    top = rng.uniform(60, 72)
    shape = _patch(top + 27, MIDDLE, 54, rng.uniform(60, 84), rng.uniform(2.5, 8))
    return _covered(images, shape, rng.choice([25, 140, 250]) * rng.uniform(0.7, 1, 3))


def _hat(images: Images, rng: np.random.Generator) -> Images:
    return _covered(images, rng.uniform(34, 48) > ROWS, rng.uniform(0, 200, 3))


def _side_light(images: Images, rng: np.random.Generator) -> Images:
    """Lit by one lamp, as if the face were a ball with a nose."""
    nose = 10 * np.exp(-(((COLUMNS - MIDDLE) / 8) ** 2) - ((ROWS - NOSE_ROW) / 18) ** 2)
    down, across = np.gradient(nose - (COLUMNS - MIDDLE) ** 2 / 70 - (ROWS - NOSE_ROW) ** 2 / 160)
    direction, slant = rng.uniform(0, 2 * np.pi), rng.uniform(0.8, 1.6)
    slope = down * np.sin(direction) + across * np.cos(direction)
    facing = (np.cos(slant) + slope * np.sin(slant)) / np.sqrt(1 + down**2 + across**2)
    light = rng.uniform(0.03, 0.2) + rng.uniform(1, 1.8) * facing.clip(0)
    return np.asarray(images * light[..., None], np.float32)


def _cropped(images: Images, rng: np.random.Generator) -> Images:
    """From a photo that ends at the brows and the cheeks, so that the rest of the chip is black."""
    top, bottom, width = rng.uniform((15, 102, 58), (42, 120, 88))
    inside = _patch((top + bottom) / 2, MIDDLE, bottom - top, width, roundness=50)
    return _covered(images, ~inside, np.zeros(3))


def _grey(images: Images, rng: np.random.Generator) -> Images:
    """As a camera without colour sees it, with a contrast of its own."""
    levels = (images.mean(axis=3, keepdims=True) / 255) ** rng.uniform(0.8, 2)
    peaks = np.quantile(levels, 0.95, axis=(1, 2), keepdims=True).clip(min=0.01)
    return np.asarray((rng.uniform(150, 255) * levels / peaks).repeat(3, axis=3), np.float32)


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


# The chance of each nuisance in a condition, which has at most one of a group. They are applied
# in this order.
GROUPS: tuple[dict[str, tuple[Degradation, float]], ...] = (
    {"sunglasses": (_sunglasses, 0.3), "mask": (_mask, 0.18), "hat": (_hat, 0.07)},
    {"side_light": (_side_light, 0.15)},
    {"grey": (_grey, 0.3)},
    {
        "small": (_small, 0.27),
        "blur": (_blurred, 0.13),
        "motion": (_moving, 0.1),
        "noise": (_dark, 0.13),
    },
    {"cropped": (_cropped, 0.15), "misaligned": (_misaligned, 0.07)},
)
DEGRADATIONS = {name: apply for group in GROUPS for name, (apply, _) in group.items()}


def draw_conditions(count: int, rng: np.random.Generator) -> list[Condition]:
    """Each nuisance is in its share of them, and the groups are combined at random."""
    columns = []
    for group in GROUPS:
        ends = np.cumsum([chance for _, chance in group.values()])
        places = ends.searchsorted((rng.permutation(count) + 0.5) / count)
        columns.append([[*group, ""][place] for place in places])
    return [tuple(filter(None, names)) for names in zip(*columns, strict=True)]


def degrade(chips: Chips, condition: Condition, rng: np.random.Generator) -> Chips:
    """All chips under one condition, whose sizes and colours are drawn once."""
    images = chips.astype(np.float32)
    for name in condition:
        images = DEGRADATIONS[name](images, rng)
    return images.round().clip(0, 255).astype(np.uint8)
