"""The benchmark's inputs. Another seed gives other people and other vectors."""

import csv
import io
import random
import zipfile
from itertools import islice
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray
from PIL import Image

from testkit import datasets

PHONE_SIZE = (4000, 3000)
SENSOR_NOISE = 3  # Grey levels. Without it the file would be smaller, and quicker, than a phone's.
DIMENSION, PHOTOS = 128, 10


def people(seed: int) -> dict[str, list[Path]]:
    everyone = list(datasets.lfw_sets().items())
    random.Random(seed).shuffle(everyone)
    return dict(everyone)


def phone_photo(photo: Path) -> bytes:
    """A 12-megapixel JPEG of the same face."""
    width, height = PHONE_SIZE
    with Image.open(photo) as small:
        frame = Image.new("RGB", PHONE_SIZE, (120, 130, 125))
        frame.paste(small.resize((height, height)), ((width - height) // 2, 0))
    noise = np.random.default_rng(0).normal(0, SENSOR_NOISE, (height, width, 1)).astype(np.int16)
    file = io.BytesIO()
    pixels = (np.asarray(frame) + noise).clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(file, "JPEG", quality=90)
    return file.getvalue()


def vectors(seed: int, subject: int, count: int, draw: int = 0) -> NDArray[np.float32]:
    """Samples from the subject's own three directions, which are about equally strong."""
    directions = np.random.default_rng([seed, subject]).standard_normal((3, DIMENSION), np.float32)
    noise = np.random.default_rng([seed, subject, draw + 1]).standard_normal(
        (count, DIMENSION), np.float32
    )
    return directions[np.arange(count) % 3] + 0.3 * noise


def write_gallery(file: Path, seed: int, subjects: int) -> Path:
    """What `import` takes."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    with file.open("wb") as lines:
        for subject in range(subjects):
            line = {"subject": f"s{subject}", "vectors": vectors(seed, subject, PHOTOS)}
            lines.write(orjson.dumps(line, option=options))
    return file


def write_training_set(folder: Path, subjects: int) -> tuple[Path, Path]:
    """A zip of Yale images, and their labels."""
    images, labels = (folder / f"yale-{subjects}.{suffix}" for suffix in ("zip", "csv"))
    with zipfile.ZipFile(images, "w") as archive, labels.open("w", newline="") as table:
        rows = csv.writer(table)
        rows.writerow(["file", "subject", "azimuth", "elevation"])
        for name, photos in islice(datasets.yale().items(), subjects):
            for photo in photos:
                archive.write(photo, f"{name}/{photo.name}")
                rows.writerow([f"{name}/{photo.name}", name, *datasets.yale_light(photo)])
    return images, labels
