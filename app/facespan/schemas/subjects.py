"""Subjects and their samples."""

from datetime import datetime
from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, Field

from facespan.schemas.base import Model, Name, Strict
from facespan.schemas.sets import InputReport

# Parsers give up at some depth, and one subject must not spoil every answer that lists it.
MAX_METADATA_DEPTH = 32


def _depth(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, inner), default=0) if isinstance(value, dict | list) else 0


def _storable(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        orjson.dumps(metadata)
    except TypeError as error:
        raise ValueError(f"metadata must be plain JSON ({error})") from None
    if _depth(metadata) > MAX_METADATA_DEPTH:
        raise ValueError(f"metadata may be nested {MAX_METADATA_DEPTH} deep")
    return metadata


Metadata = Annotated[dict[str, Any], AfterValidator(_storable)]


class Candidate(Model):
    subject: str
    angle: float
    """The minimal principal angle to the probe, in radians."""
    threshold: float | None
    """The largest angle that counts as a match for this subject; null when uncalibrated."""
    metadata: dict[str, Any]


class EnrollOptions(Strict):
    force: bool = False
    """Enroll faces that seem to be another person's."""


class Enrollment(Model):
    subject: str
    samples: int
    """How many the subject has now."""
    rank: int
    inputs: list[InputReport]
    also_matches: list[Candidate]
    """Other subjects that seem to be this person. In `embedding`, for keys that may match."""


class SampleInfo(Model):
    id: Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
    source: Annotated[int, Field(ge=0, lt=2**31)]
    """Samples from one clip have the same source."""
    name: Annotated[str, Field(max_length=255)] | None = None


class SubjectSummary(Model):
    subject: str
    samples: int
    rank: int
    metadata: dict[str, Any]
    enrolled_at: datetime
    """When samples were last added."""


class SubjectInfo(SubjectSummary):
    sample_details: list[SampleInfo]


class PageOptions(Strict):
    after: int = Field(0, ge=0, le=2**53)
    """The last page's `next`."""
    limit: int = Field(100, ge=1, le=1000)


class SubjectPage(Model):
    subjects: list[SubjectSummary]
    """In the order in which they were first enrolled."""
    next: int | None


class SubjectChange(Strict):
    subject: Name | None = Field(None, examples=["Ada"])
    """A new name."""
    metadata: Metadata | None = Field(None, examples=[{"team": "analysis"}])
    """Replaces the subject's metadata."""
