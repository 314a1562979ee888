"""Subjects and their samples."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import orjson
from pydantic import AfterValidator, AwareDatetime, Field

from facespan.schemas.base import MAX_NAME_LENGTH, Model, Name, Strict
from facespan.schemas.candidates import Candidate
from facespan.schemas.sets import FaceOptions, InputReport

# JSON parsers limit nesting, and one subject must not break every answer that lists it.
MAX_METADATA_DEPTH = 32
LAST_EXPIRY = datetime(9999, 1, 1, tzinfo=UTC)  # Every time zone still has a date for it.
MAX_RELABELLED = 1000
MAX_ERASED = 20_000  # In one call. It is more than a search lists.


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


def _not_too_late(moment: datetime) -> datetime:
    if moment > LAST_EXPIRY:
        raise ValueError("should be before the year 9999")
    return moment


def _not_past(moment: datetime) -> datetime:
    """A mistyped date must not erase anyone."""
    if moment <= datetime.now(UTC):
        raise ValueError("should be in the future")
    return moment


Moment = Annotated[AwareDatetime, AfterValidator(_not_too_late)]
Expiry = Annotated[Moment, AfterValidator(_not_past)]
Metadata = Annotated[dict[str, Any], AfterValidator(_storable)]
SubjectOrder = Literal[
    "created", "-created", "name", "-name", "enrolled_at", "-enrolled_at", "samples", "-samples"
]


class EnrollOptions(FaceOptions):
    force: bool = False
    """Enroll faces that seem to be another person's, a suspended subject's, or a print."""
    one_person: bool = False
    """With `force`, the set must still show one person, who need not be like the subject."""
    expires_at: Expiry | None = None
    """When the subject is erased. Without it, a subject keeps the expiry that it has."""


class SetEnrollOptions(EnrollOptions):
    name_visits: bool = False
    """Also name the person's earlier unknown visits. It needs the scopes `match` and `visits`."""


class Enrollment(Model):
    subject: str
    samples: int
    """How many the subject has now."""
    rank: int
    quality: float | None = None
    """That of the subject's best sample: about 1 for a good photo. Null where it is not known."""
    suspended: bool = False
    """Enrolling does not end a suspension."""
    inputs: list[InputReport]
    duplicate_of: dict[int, str] = Field(default_factory=dict)
    """For each input that repeats an enrolled sample, by its index, the id of that sample."""
    faces_attached: int = 0
    """How many enrolled samples that had no kept face got one from a repeated photo."""
    similar_names: list[str] = Field(default_factory=list)
    """For a new subject, other subjects whose names differ only in case, spacing, accents or
    punctuation."""
    suspensions_overridden: list[str] = Field(default_factory=list)
    """With `force`, the suspended subjects who no longer keep this one from being named."""
    also_matches: list[Candidate]
    """Other subjects that seem to be this person. In `embedding`, for keys that may match."""
    also_matches_failed: bool = False
    """The set is enrolled, but the search for `also_matches` could not be made."""
    visits_named: int = 0
    """With `name_visits`, how many unknown visits have the subject's name now."""


class SampleInfo(Model):
    id: str
    source: int
    """Samples from one clip have the same source."""
    name: str | None
    """The name of its file."""
    added_at: datetime
    quality: float | None
    """About 1 for a good photo, and less for a poor one. Null where it is not known."""
    time: float | None
    """Seconds into its clip."""
    agreement: float | None
    """Its cosine to the subject's samples from other sources. Null if there are none."""
    doubtful: bool
    """Whether it seems to show another person than the other samples."""
    has_face: bool
    """Whether its face is kept."""
    visit: str | None = None
    """The visit that it was learned from, for as long as that is stored."""
    unconfirmed: bool = False
    """A key without the scope `enroll` added it. Such samples cannot get anyone named who does not
    match the others. Enrolling the same photo with that scope confirms it."""


class SubjectSummary(Model):
    subject: str
    samples: int
    rank: int
    metadata: dict[str, Any]
    enrolled_at: datetime
    """When samples were last added."""
    suspended: bool
    """A suspended subject keeps its samples, but is never named."""
    expires_at: datetime | None = None
    """When the subject is erased."""
    portrait: str | None
    """The id of a sample whose kept face can stand for the subject."""
    etag: str
    """Send it as `If-Match` to change the subject only if nobody else has changed it since."""


class SubjectInfo(SubjectSummary):
    sample_details: list[SampleInfo]
    similar_names: list[str] = Field(default_factory=list)
    """Other subjects whose names differ only in case, spacing, accents or punctuation."""


class PageOptions(Strict):
    after: int = Field(0, ge=0, le=2**53)
    """The last page's `next`."""
    limit: int = Field(100, ge=1, le=1000)
    search: str | None = Field(None, max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")
    """Words that the name must contain, in any order. Case, accents and punctuation are ignored."""
    search_metadata: bool = False
    """The words may also be in the values of the metadata. This reads the whole gallery."""
    sort: SubjectOrder = "created"
    """A minus sign reverses the order. `created` is the order of first enrollment."""
    suspended: bool | None = None
    """List only suspended subjects, or only the others."""
    total: bool = True
    """With `false`, the subjects are not counted. With a filter, counting reads the gallery."""


class SubjectPage(Model):
    subjects: list[SubjectSummary]
    next: int | None
    total: int | None
    """How many subjects there are on all pages. Null with `total=false`."""


class SubjectChange(Strict):
    subject: Name | None = Field(None, examples=["Ada"])
    """A new name."""
    metadata: Metadata | None = Field(None, examples=[{"team": "analysis"}])
    """Replaces the subject's metadata."""
    suspended: bool | None = Field(None, examples=[False])
    """Stop naming the subject without erasing it, or start again."""
    expires_at: Expiry | None = Field(None, examples=["2099-05-17T22:00:00Z"])
    """When the subject is erased. Null removes the expiry."""


class Merge(Strict):
    into: Name = Field(examples=["Ada Lovelace"])
    """The subject that gets the samples and visits, and stays."""
    into_etag: str | None = None
    """What `If-Match` is for the subject that goes."""
    force: bool = False
    """Merge subjects that seem to be different people."""


class SampleMove(Strict):
    to: Name = Field(examples=["Grace"])
    """The subject that gets the sample. It is created if need be."""
    force: bool = False
    """Move a sample that seems to show another person than that subject, or a suspended one."""


class EraseSampleOptions(Strict):
    keep_subject: bool = False
    """Refuse to erase the last sample, which would erase the subject."""


class MetadataChanges(Strict):
    metadata: dict[Name, Metadata] = Field(
        max_length=MAX_RELABELLED, examples=[{"Grace": {"team": "compilers"}}]
    )
    """By subject, the metadata that replaces its own. Those that do not exist are passed over."""


class ChangeSummary(Model):
    changed: int


class Names(Strict):
    subjects: list[Name] = Field(max_length=MAX_ERASED, examples=[["Grace"]])


class Erasure(Strict):
    subjects: list[Name] = Field(max_length=MAX_ERASED, examples=[["Grace"]])
    """Those that do not exist are passed over."""
    may_return: bool = False
    """In an archive, let these names be added again, as for a file that is only gone. A suspended
    subject is then not erased."""


class ErasureSummary(Model):
    erased: int
    receipt: str | None = None
    """Null if nobody was erased, or they may return."""
