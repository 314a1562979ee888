"""Synthetic faces, rendered with a Lambertian model.

A person is a depth map and an albedo map, both drawn from the person's number. Coordinates run from
-1 to 1 across the picture, with y pointing down and z towards the camera.
"""

import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facespan.invariance.photometric import blur

Map = NDArray[np.float64]

GRID = 112  # the maps' resolution: a little above the default picture's
AMBIENT = 0.12  # keeps the far side of the face from going black
BACKDROP = 0.1
MAX_AZIMUTH, MAX_ELEVATION = 60, 35  # degrees; the spread of lights in `photos`
# Blur in cells and strength of the blotches that set one person's skin apart from another's.
COMPLEXION = ((7.0, 0.11), (3.0, 0.07))

AXIS = np.linspace(-1, 1, GRID)


@dataclass(frozen=True)
class _Head:
    depth: Map
    normals: Map  # (GRID, GRID, 3)
    albedo: Map
    outline: Map  # 1 on the head, fading to 0 around it


def render(
    person: int,
    light: tuple[float, float] = (0, 0),
    yaw: float = 0,
    size: tuple[int, int] = (84, 96),
) -> NDArray[np.uint8]:
    """A grey picture of (width, height) `size`.

    `light` is (azimuth, elevation) in degrees, positive to the picture's right and top.
    A positive `yaw`, in degrees, turns the face to the picture's right.
    """
    head = _head(person)
    azimuth, elevation, turn = np.radians([light[0] - yaw, light[1], yaw])
    towards_light = np.array(
        [
            np.sin(azimuth) * np.cos(elevation),
            -np.sin(elevation),
            np.cos(azimuth) * np.cos(elevation),
        ]
    )
    shading = AMBIENT + (1 - AMBIENT) * np.maximum(head.normals @ towards_light, 0)
    radiance = head.outline * head.albedo * shading + (1 - head.outline) * BACKDROP

    # Turning moves each point sideways by its depth; the running maximum hides what folds behind.
    seen_at = np.maximum.accumulate(AXIS * np.cos(turn) + (head.depth - 0.5) * np.sin(turn), axis=1)
    turned = np.array([np.interp(AXIS, *row) for row in zip(seen_at, radiance, strict=True)])
    picture = Image.fromarray(np.round(255 * turned.clip(0, 1)).astype(np.uint8))
    return np.asarray(picture.resize(size, Image.Resampling.BICUBIC))


def photos(person: int, count: int, seed: int = 0) -> list[bytes]:
    """PNG files of one person under `count` random lights."""
    random = np.random.default_rng([person, seed, 1])
    lights = random.uniform(-1, 1, (count, 2)) * (MAX_AZIMUTH, MAX_ELEVATION)
    return [photo(person, (azimuth, elevation)) for azimuth, elevation in lights]


def photo(person: int, light: tuple[float, float] = (0, 0), yaw: float = 0) -> bytes:
    """`render` as a PNG file."""
    file = io.BytesIO()
    Image.fromarray(render(person, light, yaw)).save(file, "PNG")
    return file.getvalue()


@lru_cache(maxsize=16)
def _head(person: int) -> _Head:
    random = np.random.default_rng(person)
    between = random.uniform
    x, y = np.meshgrid(AXIS, AXIS)

    def spot(across: float, down: float, width: float, height: float, bend: float = 0) -> Map:
        """A soft patch and its mirror image; `bend` curves its ends downwards."""
        sideways = (np.abs(x) - across) / width
        distance = sideways**2 + ((y - down - bend * sideways**2) / height) ** 2
        return np.asarray(np.exp(-(distance**1.5)))

    eye_x, eye_y, eye_width = between(0.31, 0.43), between(-0.3, -0.17), between(0.13, 0.19)
    nose_y, nose_width = between(0.1, 0.26), between(0.11, 0.18)
    mouth_y, mouth_width = nose_y + between(0.27, 0.36), between(0.22, 0.36)
    brow_y, smile = eye_y - between(0.15, 0.24), between(-0.04, 0.015)

    jaw = between(0.84, 0.98) - between(0.02, 0.2) * np.maximum(y, 0) ** 2
    radius = (x / jaw) ** 2 + ((y + 0.08) / between(1.0, 1.12)) ** 2
    depth = (
        between(0.6, 0.8) * np.sqrt(np.maximum(1 - radius, 0))
        + between(0.05, 0.1) * spot(0, nose_y - 0.2, 0.7 * nose_width, 0.28)
        + between(0.07, 0.12) * spot(0, nose_y, 1.2 * nose_width, 0.13)
        - between(0.03, 0.07) * spot(eye_x, eye_y, 0.24, 0.15)
        + between(0.01, 0.05) * spot(0.46, between(0.08, 0.26), 0.25, 0.2)
        + between(0.01, 0.04) * spot(0, mouth_y, mouth_width, 0.11)
        + 0.004 * _blotches(random, 5.0)
    )

    albedo = between(0.6, 0.85) * np.exp(sum(by * _blotches(random, at) for at, by in COMPLEXION))
    hair = between(0.05, 0.35)
    hairline = between(-0.92, -0.62) + between(0, 0.5) * (x - between(-0.3, 0.3)) ** 2
    for patch, tone in (
        (_step(hairline - y, 0.04), hair),
        (between(0, 0.8) ** 2 * spot(0, 0.9, 0.6, 0.22), hair),
        (spot(eye_x + 0.02, brow_y, between(0.17, 0.26), between(0.03, 0.06), 0.035), hair),
        (spot(eye_x, eye_y, eye_width, 0.055), 0.92),
        (spot(eye_x, eye_y - 0.05, eye_width, 0.022, 0.035), 0.12),
        (spot(eye_x, eye_y, 0.075, 0.065), between(0.03, 0.2)),
        (spot(0.6 * nose_width, nose_y + 0.09, 0.055, 0.028), 0.15),
        (spot(0, mouth_y, mouth_width, between(0.05, 0.09), smile), between(0.3, 0.45)),
        (spot(0, mouth_y, mouth_width, 0.018, smile), 0.1),
    ):
        albedo += patch * (tone - albedo)

    slope_y, slope_x = np.gradient(depth, AXIS, AXIS)
    normals = np.stack([-slope_x, -slope_y, np.ones_like(depth)], axis=-1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return _Head(depth, normals, albedo, _step(0.95 - radius, 0.05))


def _step(values: Map, softness: float) -> Map:
    return np.asarray(0.5 + 0.5 * np.tanh(values / softness))


def _blotches(random: np.random.Generator, sigma: float) -> Map:
    """Smooth noise of unit spread."""
    noise = blur(random.standard_normal((GRID, GRID), dtype=np.float32), sigma).astype(np.float64)
    return np.asarray(noise / noise.std())
