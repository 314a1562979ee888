"""Ways to make a poor photo out of one of LFW's, whose face is always in the same place.

These work on the photo, before detection, and share no code with the degradations that a model
card is fitted on.
"""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

Spoiler = Callable[[Image.Image], Image.Image]
Box = tuple[int, int, int, int]

EYE_DISTANCE = 42  # In pixels, in an LFW photo.


def _image(values: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def _small(image: Image.Image, eye_distance: float) -> Image.Image:
    side = round(image.width * eye_distance / EYE_DISTANCE)
    return image.resize((side, side))


def _noisy(image: Image.Image, gain: float, spread: float) -> Image.Image:
    values = np.asarray(image)
    return _image(np.random.default_rng(values.sum()).normal(gain * values, spread))


def _shaken(image: Image.Image) -> Image.Image:
    return _image(np.mean([np.roll(image, shift, axis=1) for shift in range(-6, 7)], axis=0))


def _compressed(image: Image.Image) -> Image.Image:
    file = io.BytesIO()
    image.resize((125, 125)).save(file, "JPEG", quality=8)
    return Image.open(file)


def _covered(image: Image.Image, colour: str, *boxes: Box, radius: int = 12) -> Image.Image:
    for box in boxes:
        ImageDraw.Draw(image).rounded_rectangle(box, radius, fill=colour)
    return image


def _sunglasses(image: Image.Image) -> Image.Image:
    return _covered(image, "black", (84, 101, 166, 126))


def _round_sunglasses(image: Image.Image) -> Image.Image:
    lenses = (87, 100, 121, 129), (129, 100, 163, 129), (78, 108, 172, 111)
    return _covered(image, "#20140c", *lenses, radius=14)


def _mask(image: Image.Image) -> Image.Image:
    return _covered(image, "lightblue", (88, 132, 162, 188))


SPOILERS: dict[str, Spoiler] = {
    "sunglasses": _sunglasses,
    "round sunglasses": _round_sunglasses,
    "small, sunglasses": lambda image: _small(_sunglasses(image), 16),
    "small, round sunglasses": lambda image: _small(_round_sunglasses(image), 16),
    "blue mask": _mask,
    "small, black mask": lambda image: _small(
        _covered(image, "#151515", (82, 128, 168, 195), radius=28), 20
    ),
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(4)),
    "dark": lambda image: _noisy(image, gain=0.1, spread=4),
    "small": lambda image: _small(image, 12),
    "tiny": lambda image: image.resize((40, 40)).resize(image.size),
    "shaken": _shaken,
    # No card is fitted on anything like this.
    "compressed": _compressed,
}
# Those that are also measured as single probes against clean photos.
POOR_PROBES = ("dark", "blurred", "compressed", "blue mask", "sunglasses")


def spoiled(photo: Path, how: str) -> bytes:
    file = io.BytesIO()
    with Image.open(photo) as image:
        SPOILERS[how](image.convert("RGB")).save(file, "PNG", compress_level=0)
    return file.getvalue()
