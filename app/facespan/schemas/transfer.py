"""The lines of an export: a header, one line for each subject, and a trailer."""

from typing import Final, Literal

from pydantic import AwareDatetime, ConfigDict, Field

from facespan.schemas.base import Model, Name, Strict
from facespan.schemas.galleries import GallerySettings
from facespan.schemas.subjects import Metadata, SampleInfo

EXPORT_FORMAT: Final = 1
OnConflict = Literal["fail", "skip", "replace"]


class Header(Strict):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    facespan_export: int
    """The version of the format."""
    settings: GallerySettings
    fingerprint: str
    mapper: bytes | None = None
    """The file of the gallery's mapper, in base64."""


class SubjectLine(Strict):
    subject: Name
    vectors: list[list[float]] = Field(min_length=1, fail_fast=True)
    metadata: Metadata = Field(default_factory=dict)
    sample_details: list[SampleInfo] | None = None
    """One for each vector. Without them, each vector is a source of its own."""
    enrolled_at: AwareDatetime | None = None


class Trailer(Strict):
    count: int


class ImportOptions(Strict):
    on_conflict: OnConflict = "fail"
    """What to do with a subject that the gallery has already."""


class ImportSummary(Model):
    imported: int
    """New and replaced subjects."""
    replaced: int
    skipped: int
