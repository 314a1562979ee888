"""Identify, verify and compare."""

from typing import Literal, Self

from pydantic import Field, model_validator

from facespan.schemas.base import Angle, Box, Model, Rate, Strict
from facespan.schemas.galleries import SpaceSettings
from facespan.schemas.sets import InputReport
from facespan.schemas.subjects import Candidate

Decision = Literal["match", "unknown", "uncalibrated"]


class DecisionOptions(Strict):
    false_match_rate: Rate | None = None
    """The chance that a stranger's request ends in `match`."""
    max_angle: Angle | None = None
    """A threshold of your own, in radians."""

    @model_validator(mode="after")
    def _one_threshold(self) -> Self:
        if self.false_match_rate is not None and self.max_angle is not None:
            raise ValueError("send either false_match_rate or max_angle, not both")
        return self


class IdentifyOptions(DecisionOptions):
    top_k: int = Field(5, ge=1, le=1000)


class CompareOptions(DecisionOptions, SpaceSettings):
    pictures: bool = False
    """Also draw the first principal vectors. Only in `pixels`."""


class Ranking(Model):
    decision: Decision
    subject: str | None
    """The first candidate if the decision is `match`, and otherwise null."""
    reason: str | None
    """Why there is no match."""
    candidates: list[Candidate]


class Identification(Ranking):
    inputs: list[InputReport]


class Sighting(Model):
    index: int
    """Of the input."""
    name: str | None
    box: Box | None
    time: float | None
    """Seconds into a clip."""


class Person(Ranking):
    sightings: list[Sighting]


class Crowd(Model):
    people: list[Person]
    inputs: list[InputReport]


class Verification(Model):
    decision: Decision
    angle: float
    threshold: float | None
    inputs: list[InputReport]


class PrincipalPair(Model):
    """The two mixtures of images that lie closest, as PNGs in base64."""

    angle: float
    left: str
    right: str


class PairInputs(Model):
    left: list[InputReport]
    right: list[InputReport]


class Comparison(Model):
    angles: list[float]
    """All principal angles, smallest first."""
    decision: Decision
    threshold: float | None
    pictures: list[PrincipalPair] | None
    inputs: PairInputs
