"""A set as it arrives, and the record of what became of each input."""

import base64
import binascii
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from facespan.detection.faces import Face
from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.schemas.sets import InputReport, Status
from facespan.spaces.space import Vector

MAX_FILE_NAME = 255


@dataclass(frozen=True)
class Upload:
    """An image or a clip. It is read when its turn comes, so few are in memory at once."""

    name: str | None
    read: Callable[[], bytes]

    @classmethod
    def from_base64(cls, text: str) -> Self:
        def read() -> bytes:
            try:
                # The URL-safe decoder takes both alphabets, and skips line breaks.
                return base64.urlsafe_b64decode(text.rpartition(",")[2] + "==")
            except (binascii.Error, ValueError) as error:
                raise Unreadable("This is not base64.") from error

        return cls(None, read)


@dataclass(frozen=True)
class Inputs:
    """A set as it arrives: uploads, or else vectors."""

    uploads: Sequence[Upload] = ()
    vectors: Sequence[Sequence[float]] = ()


@dataclass
class Sample:
    face: Face | None
    """None for a given vector, and for a picture that is all face."""
    vector: Vector | None = None
    """None until it is encoded, and if the face is blank."""
    time: float | None = None


@dataclass
class Reading:
    """One input. `samples` shrinks as faces are left out, and `status` says why if all are."""

    index: int
    name: str | None
    samples: list[Sample] = field(default_factory=list)
    faces: int = 0
    status: Status = "used"
    detail: str | None = None

    @property
    def is_clip(self) -> bool:
        """Whether the samples are of several moments. Those of one frame count as a photo's."""
        return len({sample.time for sample in self.samples}) > 1

    def refuse(self, status: Status, detail: str) -> Self:
        self.status, self.detail = status, detail
        return self

    def report(self, sample_ids: Sequence[str] = ()) -> InputReport:
        one = self.samples[0].face if len(self.samples) == 1 else None
        return InputReport(
            index=self.index,
            name=self.name,
            status=self.status,
            detail=self.detail,
            box=one.box if one else None,
            faces=self.faces,
            samples=list(sample_ids),
        )


def too_many_samples(count: int, limit: int) -> TooLarge:
    return TooLarge(
        f"A set or a subject may have {limit} samples, and this would have {count}. "
        "Send fewer, or raise FACESPAN_MAX_SAMPLES."
    )


def as_matrix(vectors: Sequence[Sequence[float]], dimension: int, limit: int) -> Vector:
    """Given vectors as float32 rows. What is too large for that becomes infinite."""
    if len(vectors) > limit:
        raise too_many_samples(len(vectors), limit)
    for index, vector in enumerate(vectors):
        if len(vector) != dimension:
            raise Invalid(f"Vector {index} has {len(vector)} values; this space has {dimension}.")
    with np.errstate(over="ignore"):
        return np.array(vectors, np.float32)


def has_direction(rows: Vector) -> list[bool]:
    return list(np.asarray(np.isfinite(rows).all(axis=1) & rows.any(axis=1)))
