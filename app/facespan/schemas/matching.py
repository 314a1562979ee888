"""Identify, verify and compare."""

from typing import Literal, Self

from pydantic import Field, model_validator

from facespan.schemas.base import Angle, Model, Rate
from facespan.schemas.candidates import Candidate
from facespan.schemas.galleries import SpaceSettings
from facespan.schemas.liveness import Liveness
from facespan.schemas.sets import InputReport, SetOptions

Decision = Literal["match", "unknown", "uncalibrated"]
Cause = Literal[
    "empty_gallery",
    "too_few_subjects",
    "too_far",
    "tie",
    "poor_faces",
    "not_aligned",
    "suspended",
    "unconfirmed",
    "not_live",
]


class DecisionOptions(SetOptions):
    false_match_rate: Rate | None = None
    """The chance that a stranger's request ends in `match`."""
    max_angle: Angle | None = None
    """A threshold of your own, in radians."""

    @model_validator(mode="after")
    def _one_threshold(self) -> Self:
        if self.false_match_rate is not None and self.max_angle is not None:
            raise ValueError("send either false_match_rate or max_angle, not both")
        return self


class VerifyOptions(DecisionOptions):
    liveness: bool = False
    """Name someone only if the set is judged to be live."""


class IdentifyOptions(VerifyOptions):
    top_k: int = Field(5, ge=1, le=1000)


class CompareOptions(DecisionOptions, SpaceSettings):
    pictures: bool = False
    """Also draw the first principal vectors. Only in `pixels`."""


class Outcome(Model):
    """What every answer with a decision has."""

    decision: Decision
    reason: str | None = None
    """Why there is no match, in words."""
    cause: Cause | None = None
    """Why there is no match, for programs."""
    false_match_chance: float | None = None
    """The chance that an impostor would come this near. In a ranking it is the named subject's,
    or else the nearest one's. Null when uncalibrated."""
    false_match_rate: float | None = None
    """The rate in force: a match has a chance at or under it. Null with `max_angle`."""


class Ranking(Outcome):
    subject: str | None
    """The nearest candidate that is within its threshold, if the decision is `match`."""
    tied: list[str] = Field(default_factory=list)
    """The subjects that match about equally well, if that is why no one is named."""
    candidates: list[Candidate]
    """Nearest first. The list always reaches as far as the named subject."""
    liveness: Liveness | None = None
    resembles: str | None = None
    """With the cause `not_live`, the subject who would otherwise have been named."""


class Identification(Ranking):
    inputs: list[InputReport]


class Verification(Outcome):
    angle: float
    threshold: float | None
    liveness: Liveness | None = None
    inputs: list[InputReport]


class PrincipalPair(Model):
    """The two mixtures of images that lie closest, as PNGs in base64."""

    angle: float
    left: str
    right: str


class PairInputs(Model):
    left: list[InputReport]
    right: list[InputReport]


class Comparison(Outcome):
    angles: list[float]
    """All principal angles, smallest first."""
    threshold: float | None
    pictures: list[PrincipalPair] | None
    inputs: PairInputs
