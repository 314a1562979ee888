"""The calls on one gallery."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self, Unpack

from facespan.client.options import Evaluating, GalleryOptions, Search, Threshold
from facespan.client.sets import AnyPath, Set, body
from facespan.client.transport import Transport, Unreachable, checked, segment
from facespan.errors import Invalid
from facespan.schemas.evaluation import Evaluation
from facespan.schemas.galleries import GalleryInfo
from facespan.schemas.matching import Crowd, Identification, Verification
from facespan.schemas.subjects import Enrollment, SubjectInfo, SubjectPage, SubjectSummary
from facespan.schemas.transfer import ImportSummary, OnConflict

TRAILER = re.compile(rb'\n\{"count":(\d+)\}\n\Z')
TRAILER_BYTES = 64  # More than the longest.
REMOVABLE_SETTINGS = ("false_match_rate", "retention_days")  # For these, None is a value.


class Gallery:
    def __init__(self, transport: Transport, name: str) -> None:
        self.name = name
        self.path = f"/v1/galleries/{segment(name)}"
        self._api = transport

    def create(self, **settings: Unpack[GalleryOptions]) -> Self:
        """Create the gallery, or apply these settings to the one that exists."""
        given = {k: v for k, v in settings.items() if v is not None or k in REMOVABLE_SETTINGS}
        self._api.send("PUT", self.path, json=given)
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

    def evaluate(self, **options: Unpack[Evaluating]) -> Evaluation:
        return self._api.ask(Evaluation, "POST", f"{self.path}/evaluate", params=options)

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
        change = {"subject": checked(to)}
        return self._api.ask(SubjectInfo, "PATCH", self._subject(subject), json=change)

    def set_metadata(self, subject: str, metadata: dict[str, Any]) -> SubjectInfo:
        change = {"metadata": metadata}
        return self._api.ask(SubjectInfo, "PATCH", self._subject(subject), json=change)

    def erase_subject(self, subject: str) -> None:
        self._api.send("DELETE", self._subject(subject))

    def erase_sample(self, subject: str, sample_id: str) -> None:
        self._api.send("DELETE", f"{self._subject(subject)}/samples/{segment(sample_id)}")

    def export(self) -> Iterator[bytes]:
        """The gallery's backup, in chunks. It raises at the end if the backup is not whole."""
        tail = b""
        with self._api.stream("GET", f"{self.path}/export") as response:
            for chunk in response.iter_bytes():
                tail = (tail + chunk[-TRAILER_BYTES:])[-TRAILER_BYTES:]
                yield chunk
        _count_in(tail)  # A proxy can end a broken stream as if it were complete.

    def export_to(self, path: AnyPath) -> int:
        """Save the backup, whole or not at all, for its owner's eyes only. Counts its subjects."""
        target = Path(path).resolve()
        if (target.exists() and not target.is_file()) or not os.access(target.parent, os.W_OK):
            raise Invalid(f"{path} must be an ordinary file, in a folder that you can write to.")
        descriptor, partial = tempfile.mkstemp(".partial", ".facespan-", target.parent)
        try:
            with os.fdopen(descriptor, "w+b") as file:
                file.writelines(self.export())
                file.seek(max(file.tell() - TRAILER_BYTES, 0))
                subjects = _count_in(file.read())
                file.flush()
                os.fsync(descriptor)
            Path(partial).replace(target)
        finally:
            Path(partial).unlink(missing_ok=True)
        return subjects

    def import_(
        self, ndjson: AnyPath | bytes | Iterable[bytes], on_conflict: OnConflict = "fail"
    ) -> ImportSummary:
        """Load an export, or lines of `subject` and `vectors`: a path, bytes, chunks or a file."""
        if isinstance(ndjson, str | os.PathLike):
            with Path(ndjson).open("rb") as file:
                return self.import_(file, on_conflict)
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


def _count_in(tail: bytes) -> int:
    if not (trailer := TRAILER.search(tail)):
        raise Unreachable("The export was cut off before its last line. Try again.")
    return int(trailer[1])
