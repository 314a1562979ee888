"""Ways to make a poor photo out of one of LFW's, whose face is always in the same place."""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from benchmarks import datasets


def _pixels(values: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def _shrunk(image: Image.Image, side: int) -> Image.Image:
    return image.resize((side, side)).resize(image.size)


def _noisy(image: Image.Image, gain: float, spread: float) -> Image.Image:
    values = np.asarray(image)
    return _pixels(np.random.default_rng(values.sum()).normal(gain * values, spread))


def _compressed(image: Image.Image) -> Image.Image:
    file = io.BytesIO()
    image.resize((125, 125)).save(file, "JPEG", quality=8)
    return Image.open(file)


def _shadowed(image: Image.Image) -> Image.Image:
    light = np.interp(np.arange(image.width), (110, 140), (1.3, 0.05))
    return _pixels(np.asarray(_shrunk(image, 80).convert("L")) * light)


def _covered(image: Image.Image, box: tuple[int, int, int, int], colour: str) -> Image.Image:
    ImageDraw.Draw(image).rounded_rectangle(box, 12, fill=colour)
    return image


SPOILERS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "tiny": lambda image: _shrunk(image, 40),
    "small grey": lambda image: _shrunk(image.convert("L"), 64),
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(4)),
    "dark": lambda image: _noisy(image, gain=0.1, spread=4),
    "glaring": lambda image: _pixels(2.5 * np.asarray(image)),
    "compressed": _compressed,
    "shadowed": _shadowed,
    "masked": lambda image: _covered(image, (88, 132, 162, 188), "lightblue"),
    "sunglasses": lambda image: _covered(image, (84, 101, 166, 126), "black"),
}
# Crops that a caller might send as aligned, from the inner face to the whole photo.
CROPS = ((88, 100, 162, 178), (78, 75, 172, 185), (50, 50, 200, 200), (0, 0, 250, 250))


def cropped(photo: Path, box: tuple[int, int, int, int]) -> bytes:
    with Image.open(photo) as image:
        return datasets.png(np.asarray(image.crop(box)))


def spoiled(photo: Path, how: str) -> bytes:
    with Image.open(photo) as image:
        return datasets.png(np.asarray(SPOILERS[how](image.convert("RGB"))))
