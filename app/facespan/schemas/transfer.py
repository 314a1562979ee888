"""The lines of an export: a header, a line for each subject and each kept face, and a trailer."""

from typing import Annotated, Any, Final, Literal

from pydantic import AwareDatetime, Base64Bytes, ConfigDict, Field

from facespan.schemas.base import Model, Name, Strict
from facespan.schemas.galleries import GallerySettings
from facespan.schemas.subjects import Metadata, Moment
from facespan.schemas.visits import VisitId

EXPORT_FORMAT: Final = 3
READABLE_FORMATS: Final = (1, 2, 3)
ERASED_PER_LINE = 1000
NAMES_LEFT_OUT = 100
OnConflict = Literal["fail", "skip", "replace"]
SampleId = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]


class Header(Strict):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    facespan_export: int
    """The version of the format."""
    settings: GallerySettings
    fingerprint: str
    mapper: bytes | None = None
    """The file of the gallery's mapper, in base64."""


class SampleRecord(Model):
    id: SampleId
    source: int = Field(ge=0, lt=2**53)
    name: str | None = Field(None, max_length=255)
    added_at: AwareDatetime | None = None
    quality: float | None = Field(None, ge=0, le=1e6)
    """0 where it is not known. Format 1 has none: there, it is the length of the vector."""
    time: float | None = None
    visit: VisitId | None = None
    unconfirmed: bool = False


class SubjectLine(Strict):
    subject: Name
    vectors: list[list[float]] = Field(fail_fast=True)
    metadata: Metadata = Field(default_factory=dict)
    sample_details: list[SampleRecord] | None = Field(None, fail_fast=True)
    """One for each vector. Without them, each vector is a source of its own."""
    enrolled_at: AwareDatetime | None = None
    suspended: bool = False
    expires_at: Moment | None = None
    uids: list[Annotated[str, Field(pattern="^[0-9a-f]{16}$")]] = Field(
        default_factory=list, fail_fast=True
    )
    """Random ids by which the subject is recognised if it is erased after the export."""


class FaceLine(Strict):
    """It comes after the line of its subject."""

    subject: Name
    sample: SampleId
    face: Base64Bytes
    """A PNG or a JPEG, in base64."""


class ErasedLine(Strict):
    """Hashes of the names that an archive keeps out."""

    erased: list[Annotated[str, Field(pattern="^[0-9a-f]{32}$")]] = Field(
        max_length=ERASED_PER_LINE
    )


class Trailer(Strict):
    count: int


class ImportOptions(Strict):
    on_conflict: OnConflict = "fail"
    """What to do with a subject that the gallery has already."""
    bring_back: list[Name] = Field(default_factory=list)
    """Subjects of the file to import although they were erased or have expired. It needs the scope
    `admin`, and ends their erasure."""


class DifferingSetting(Model):
    setting: str
    export: Any
    gallery: Any
    """The value that stays in force."""


class ImportSummary(Model):
    imported: int
    """New and replaced subjects."""
    replaced: int
    skipped: int
    kept_suspended: int = 0
    """Replaced subjects that stay suspended, although the import does not say so."""
    kept_erased: int = 0
    """Subjects that were left out because they had been erased."""
    samples_kept_erased: int = 0
    """Erased samples that were left out of subjects that were imported."""
    expired: int = 0
    """Subjects that were left out because their `expires_at` has passed."""
    left_out: list[str] = Field(default_factory=list)
    """The names of the first 100 of the erased and the expired."""
    brought_back: int = 0
    faces_dropped: int = 0
    """Faces that were left out because the gallery does not have `keep_faces`. To add them, turn it
    on and import again with `skip`."""
    differing_settings: list[DifferingSetting] = Field(default_factory=list)
    """An import changes no setting of a gallery that exists. These differ from the export's."""
