"""All that is remembered of a challenge between two calls."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from pydantic import ConfigDict, TypeAdapter, with_config

from facespan.challenge.poses import Pose
from facespan.schemas.challenge import Failure, Hint, Step
from facespan.subspace.basis import SampleSet

ORDERS: list[tuple[Step, ...]] = [("front", "left", "right"), ("front", "right", "left")]


@dataclass(frozen=True)
class View:
    """A frame that is kept, since it shows the head from a new side."""

    pose: Pose
    jpeg: bytes
    """Of its chip."""
    vector: bytes
    quality: float
    looks_printed: bool
    is_flat: bool
    """Whether it is the picture of an earlier view, warped as a tilted or bent photo is."""
    is_mirrored: bool
    """Whether it is such a picture's mirror image."""


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Challenge:
    steps: tuple[Step, ...]
    """Those that are still to do."""
    hint: Hint | None = None
    cause: Failure | None = None
    deadline: float | None = None
    """When the current turn must be done, in seconds of the server's clock."""
    views: tuple[View, ...] = ()
    """The first is the frontal one that began the scene."""
    fingerprints: bytes = b""
    last: Pose | None = None
    is_linked: bool = False
    """Whether an unbroken run of frames leads from the first view to the last frame."""
    checksum: int = 0
    """Of the last frame's chip."""
    frames: int = 0
    repeats: int = 0
    """How many frames in a row were the same."""
    jumps: int = 0
    strangers: int = 0

    @classmethod
    def begin(cls) -> "Challenge":
        return cls(secrets.choice(ORDERS))

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Challenge":
        return _adapter().validate_json(stored)

    def to_bytes(self) -> bytes:
        return _adapter().dump_json(self)

    @property
    def step(self) -> Step | None:
        return None if self.is_over else self.steps[0]

    @property
    def is_over(self) -> bool:
        return bool(self.cause or not self.steps)

    @property
    def has_passed(self) -> bool:
        return self.is_over and not self.cause


def as_set(views: Sequence[View]) -> SampleSet:
    vectors = np.array([np.frombuffer(view.vector, "<f4") for view in views])
    return SampleSet(vectors, np.arange(len(views)), np.array([view.quality for view in views]))


@cache
def _adapter() -> TypeAdapter[Challenge]:
    return TypeAdapter(Challenge)
