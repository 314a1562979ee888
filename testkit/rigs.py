"""The research data sets as the photos of fixed rigs, whose crops do not suit the network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from facespan.client import Client
from facespan.client.mapper import Mapper
from facespan.models.chip import CHIP_SIDE
from testkit import datasets

# Where someone might put a tight crop in the network's input, without measuring the template.
GUESSED_SIDE, GUESSED_CORNER = 72, (20, 30)


class Shot(NamedTuple):
    file: bytes
    camera: str
    """Or the light, if the rig has one camera."""


Rig = list[list[Shot]]
"""Each person's shots."""


def _as_file(pixels, placed: bool) -> bytes:
    if placed:
        chip = Image.new("L", (CHIP_SIDE, CHIP_SIDE))
        chip.paste(Image.fromarray(pixels).resize((GUESSED_SIDE, GUESSED_SIDE)), GUESSED_CORNER)
        pixels = np.asarray(chip)
    return datasets.png(pixels)


def pie(each: int, *, placed: bool, people: int | None = None) -> Rig:
    """So many of each person's photos from five cameras under 21 lamps, drawn at random."""
    arrays, rng = datasets.pie_five_pose(), np.random.default_rng(0)
    places = (np.flatnonzero(arrays["subject"] == n) for n in np.unique(arrays["subject"])[:people])
    return [
        [
            Shot(_as_file(arrays["images"][place], placed), str(arrays["camera"][place]))
            for place in rng.permutation(own)[:each]
        ]
        for own in places
    ]


def pie_frontal(each: int, *, placed: bool) -> Rig:
    """So many of each person's photos from one camera under 21 lamps, drawn at random."""
    rng = np.random.default_rng(0)
    return [
        [Shot(_as_file(own[lamp], placed), f"lamp {lamp}") for lamp in rng.permutation(21)[:each]]
        for own in datasets.pie_frontal()["lights_off"]
    ]


def yale(each: int, *, placed: bool) -> Rig:
    """So many of each person's photos under 64 lights, drawn at random."""
    rng = np.random.default_rng(0)

    def shot(photo) -> Shot:
        side = ("left", "front", "right")[np.digitize(datasets.yale_light(photo)[0], (-30, 30))]
        with Image.open(photo) as image:
            return Shot(_as_file(np.asarray(image.convert("L")), placed), side)

    people = datasets.yale().values()
    return [[shot(own[place]) for place in rng.permutation(len(own))[:each]] for own in people]


def train(client: Client, name: str, rig: Sequence[Sequence[Shot]], crop="aligned") -> Mapper:
    named = [(f"{p}/{n}.png", p, shot) for p, own in enumerate(rig) for n, shot in enumerate(own)]
    rows = ["file,subject,camera", *(f"{path},{p},{shot.camera}" for path, p, shot in named)]
    files = {path: shot.file for path, _, shot in named}
    return client.mapper(name).train(files, "\n".join(rows).encode(), crop=crop, model="sface")
