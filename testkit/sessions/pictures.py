"""What an attacker can do to a picture. Pictures are RGB arrays."""

import math
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from facespan.media.picture import Pixels
from facespan.models.chip import from_file, to_jpeg
from testkit.liveness import SENSOR_NOISE

WIDTH, HEIGHT = 640, 480
WALL = (170, 165, 160)
# The camera's distance from a held photo, in pixels of the photo.
DISTANCE = 900


def read(photo: Path) -> Pixels:
    return from_file(photo.read_bytes())


def mirrored(pixels: Pixels) -> Pixels:
    return np.ascontiguousarray(pixels[:, ::-1])


def filling(pixels: Pixels) -> Pixels:
    """As high as a camera's frame, in the middle of it."""
    zoom = HEIGHT / len(pixels)
    to_frame = np.array([[zoom, 0, (WIDTH - zoom * pixels.shape[1]) / 2], [0, zoom, 0]])
    return cv2.warpAffine(pixels, to_frame, (WIDTH, HEIGHT), borderValue=WALL)


def held(photo: Pixels, degrees: float, bend: float = 0) -> Pixels:
    """A photo of a frame's size, turned about its upright axis and seen in perspective.

    It is first rolled round a cylinder, so that its sides are `bend` radians from its middle.
    """
    along = np.linspace(-0.5, 0.5, WIDTH)
    across, depth = WIDTH * along, np.zeros(WIDTH)
    if bend:
        radius = WIDTH / (2 * bend)
        across, depth = radius * np.sin(2 * bend * along), radius * (1 - np.cos(2 * bend * along))
    turned = (across + 1j * depth) * np.exp(1j * math.radians(degrees))
    zoom = DISTANCE / (DISTANCE + turned.imag)
    seen = WIDTH / 2 + turned.real * zoom
    visible = np.flatnonzero(np.gradient(seen) > 0)
    columns = np.interp(np.arange(WIDTH), seen[visible], visible, left=-9, right=-9)
    zooms = np.interp(columns, np.arange(WIDTH), zoom)
    rows = HEIGHT / 2 + (np.arange(HEIGHT)[:, None] - HEIGHT / 2) / zooms
    places = np.dstack(np.broadcast_arrays(columns, rows)).astype(np.float32)
    return cv2.remap(photo, places, None, cv2.INTER_LINEAR, borderValue=WALL)


def burst(pixels: Pixels, count: int) -> list[Pixels]:
    """What a camera takes of someone who holds still: a slight sway, and the sensor's noise."""
    rng = np.random.default_rng(0)
    swayed = (np.roll(pixels, rng.integers(-3, 4, 2), axis=(0, 1)) for _ in range(count))
    return [rng.normal(each, SENSOR_NOISE).clip(0, 255).astype(np.uint8) for each in swayed]


def _resized(pixels: Pixels, factor: float) -> Pixels:
    return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def _compressed(pixels: Pixels, quality: int) -> Pixels:
    return from_file(to_jpeg(pixels, quality))


def _noisy(pixels: Pixels, levels: float) -> Pixels:
    return np.random.default_rng(0).normal(pixels, levels).clip(0, 255).astype(np.uint8)


def _brightened(pixels: Pixels) -> Pixels:
    return cv2.convertScaleAbs(pixels, alpha=1.15, beta=10)


def _cropped(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[:2]
    return pixels[height // 40 : -height // 16, width // 14 : -width // 30]


DISGUISES: dict[str, Callable[[Pixels], Pixels]] = {
    "as it was": lambda pixels: pixels,
    "compressed": lambda pixels: _compressed(pixels, 40),
    "resized": lambda pixels: _resized(pixels, 0.7),
    "brightened": _brightened,
    "mirrored": mirrored,
    "cropped": _cropped,
    "all at once": lambda pixels: mirrored(_resized(_brightened(_cropped(pixels)), 0.8)),
    "shrunk, quality 50": lambda pixels: _compressed(_resized(pixels, 0.75), 50),
    "quality 30": lambda pixels: _compressed(pixels, 30),
    "quality 20": lambda pixels: _compressed(pixels, 20),
    "quality 10": lambda pixels: _compressed(pixels, 10),
    "blurred": lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 3),
    "noisy": lambda pixels: _noisy(pixels, 20),
    "shrunk and enlarged": lambda pixels: cv2.resize(_resized(pixels, 1 / 4), None, fx=4, fy=4),
    "quality 5": lambda pixels: _compressed(pixels, 5),
    "stretched": lambda pixels: cv2.resize(pixels, None, fx=1.1, fy=1),
}
"""Ways to make a recorded frame look new."""
MIRRORING = {"mirrored", "all at once"}
