"""A model card holds everything that is particular to one embedding network."""

import json
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from facespan.decisions.statistics import ScoreStatistics
from facespan.models.files import PinnedFile

DEFAULT_MODEL = "sface"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class InputFormat(_Part):
    """The network takes (pixel - mean) / scale for pixels in 0..255."""

    side: PositiveInt
    channels: Literal["RGB", "BGR"]
    mean: float
    scale: PositiveFloat
    layout: Literal["NCHW", "NHWC"] = "NCHW"
    takes_batches: bool = True


class LengthQuality(_Part):
    """A face's quality follows from the length of its vector, as most networks learn to do."""

    zero_length: float = 0
    good_length: float
    """The length for a sharp, frontal face, which has quality 1."""


class ModelCard(_Part):
    format: Literal[2] = 2
    """Of the card's file."""
    name: str
    file: PinnedFile
    licence: str
    fingerprint: str
    """Names the vector space: two cards with one fingerprint give the same vectors."""
    input: InputFormat
    dimension: PositiveInt
    quality: LengthQuality | None
    """None if the length says nothing. The default model then measures each face's quality."""
    same_image_angle: PositiveFloat
    """Vectors closer than this, in radians, come from the same image."""
    scores: ScoreStatistics
    """The mapper, and what impostors and genuine pairs score after it."""


@cache
def default_card() -> ModelCard:
    """Its scores have a file of their own, which `python -m benchmarks.fit_card` writes."""
    card, scores = (
        json.loads(files(__package__).joinpath(f"{DEFAULT_MODEL}{part}.json").read_bytes())
        for part in ("", "_scores")
    )
    return ModelCard(**card, scores=scores)
