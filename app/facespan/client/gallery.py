"""The calls on one gallery."""

from collections.abc import Iterable, Iterator
from typing import Any, Self, TypedDict, Unpack

from facespan.client.sets import Set, body
from facespan.client.transport import Transport, segment
from facespan.schemas.base import Crop
from facespan.schemas.galleries import GalleryInfo, Rank, SpaceName
from facespan.schemas.matching import Crowd, Identification, Verification
from facespan.schemas.subjects import Enrollment, SubjectInfo, SubjectPage, SubjectSummary
from facespan.schemas.transfer import ImportSummary, OnConflict


class SpaceOptions(TypedDict, total=False):
    space: SpaceName | None
    crop: Crop | None
    rank: Rank | None
    mirror: bool | None
    preprocess: str | None
    mapper: str | None
    dimension: int | None


class Settings(SpaceOptions, total=False):
    false_match_rate: float | None
    retention_days: float | None


class Threshold(TypedDict, total=False):
    false_match_rate: float | None
    max_angle: float | None


class Search(Threshold, total=False):
    top_k: int | None


class Gallery:
    def __init__(self, transport: Transport, name: str) -> None:
        self.name = name
        self.path = f"/v1/galleries/{segment(name)}"
        self._api = transport

    def create(self, **settings: Unpack[Settings]) -> Self:
        """Create the gallery, or apply these settings to the one that exists."""
        self._api.send("PUT", self.path, json=settings)
        return self

    def info(self) -> GalleryInfo:
        return self._api.ask(GalleryInfo, "GET", self.path)

    def erase(self) -> None:
        self._api.send("DELETE", self.path)

    def enroll(self, subject: str, faces: Set, *, force: bool = False) -> Enrollment:
        path, params = f"{self._subject(subject)}/samples", {"force": force or None}
        return self._api.ask(Enrollment, "POST", path, params=params, **body(files=faces))

    def identify(self, faces: Set, **options: Unpack[Search]) -> Identification:
        path = f"{self.path}/identify"
        return self._api.ask(Identification, "POST", path, params=options, **body(files=faces))

    def identify_all(self, faces: Set, **options: Unpack[Search]) -> Crowd:
        path = f"{self.path}/identify-all"
        return self._api.ask(Crowd, "POST", path, params=options, **body(files=faces))

    def verify(self, subject: str, faces: Set, **options: Unpack[Threshold]) -> Verification:
        path = f"{self._subject(subject)}/verify"
        return self._api.ask(Verification, "POST", path, params=options, **body(files=faces))

    def subjects(self) -> Iterator[SubjectSummary]:
        after: int | None = 0
        while after is not None:
            params = {"after": after, "limit": 1000}
            page = self._api.ask(SubjectPage, "GET", f"{self.path}/subjects", params=params)
            yield from page.subjects
            after = page.next

    def subject(self, subject: str) -> SubjectInfo:
        return self._api.ask(SubjectInfo, "GET", self._subject(subject))

    def rename(self, subject: str, to: str) -> SubjectInfo:
        return self._api.ask(SubjectInfo, "PATCH", self._subject(subject), json={"subject": to})

    def set_metadata(self, subject: str, metadata: dict[str, Any]) -> SubjectInfo:
        change = {"metadata": metadata}
        return self._api.ask(SubjectInfo, "PATCH", self._subject(subject), json=change)

    def erase_subject(self, subject: str) -> None:
        self._api.send("DELETE", self._subject(subject))

    def erase_sample(self, subject: str, sample_id: str) -> None:
        self._api.send("DELETE", f"{self._subject(subject)}/samples/{segment(sample_id)}")

    def export(self) -> Iterator[bytes]:
        """The gallery's backup, in chunks."""
        with self._api.stream("GET", f"{self.path}/export") as response:
            yield from response.iter_bytes()

    def import_(
        self, ndjson: bytes | Iterable[bytes], on_conflict: OnConflict = "fail"
    ) -> ImportSummary:
        """Load an export, or lines of `subject` and `vectors`: bytes, chunks or a binary file."""
        return self._api.ask(
            ImportSummary,
            "POST",
            f"{self.path}/import",
            params={"on_conflict": on_conflict},
            content=ndjson,
            headers={"content-type": "application/x-ndjson"},
        )

    def _subject(self, name: str) -> str:
        return f"{self.path}/subjects/{segment(name)}"
