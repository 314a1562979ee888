"""The calls on one gallery."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from datetime import datetime
from pathlib import Path
from typing import Any, Self, Unpack, get_args
from zipfile import is_zipfile

import orjson

from facespan.client.batching import batches
from facespan.client.cameras import Cameras
from facespan.client.files import as_path, private_file
from facespan.client.indexing.schemas import Indexing, IndexSummary
from facespan.client.options import Evaluating, GalleryOptions, Search, Verifying
from facespan.client.search import Appearance, Searching, import_lines, search_request
from facespan.client.sessions import Sessions
from facespan.client.sets import AnyPath, Set, body
from facespan.client.transport import Transport, Unreachable, checked, segment
from facespan.client.visits import Visits
from facespan.errors import Invalid
from facespan.schemas.crowds import Crowd
from facespan.schemas.erasures import Receipt
from facespan.schemas.evaluation import Evaluation
from facespan.schemas.galleries import GalleryInfo
from facespan.schemas.matching import Identification, Verification
from facespan.schemas.search import SearchResult
from facespan.schemas.subjects import (
    MAX_RELABELLED,
    ChangeSummary,
    Enrollment,
    ErasureSummary,
    Names,
    SubjectInfo,
    SubjectOrder,
    SubjectPage,
    SubjectSummary,
)
from facespan.schemas.transfer import ImportSummary, OnConflict
from facespan.store.names import fold

TRAILER = re.compile(rb'\n\{"count":(\d+)\}\n\Z')
TRAILER_BYTES = 64  # More than the longest trailer.
ERASED_AT_A_TIME = 1000  # So many of the longest names fit a request.
RELABELLED_BYTES = 2**19  # Half of what such a request may have.
# For these, None is a value.
REMOVABLE_SETTINGS = ("false_match_rate", "retention_days", "visit_face_retention_days")
# The server's orders. As there, subjects that tie stay in the order of their creation.
SORT_KEYS: dict[str, Callable[[SubjectSummary], Any]] = {
    "created": lambda _: 0,
    "name": lambda each: fold(each.subject),
    "enrolled_at": lambda each: each.enrolled_at,
    "samples": lambda each: each.samples,
}


class Gallery:
    def __init__(self, transport: Transport, name: str) -> None:
        self.name = name
        self.path = f"/v1/galleries/{segment(name)}"
        self.visits = Visits(transport, self.path)
        self.cameras = Cameras(transport, self.path)
        self.sessions = Sessions(transport, self.path)
        self._api = transport

    def create(self, **settings: Unpack[GalleryOptions]) -> Self:
        """Create the gallery, or apply these settings to the one that exists."""
        given = {k: v for k, v in settings.items() if v is not None or k in REMOVABLE_SETTINGS}
        self._api.send("PUT", self.path, json=given)
        return self

    def use_mapper(self, mapper: str | None) -> GalleryInfo:
        """Take up a mapper that was trained on the model's vectors, or with None drop it."""
        self.info()  # A PUT would create a gallery that is missing.
        return self._api.ask(GalleryInfo, "PUT", self.path, json={"mapper": mapper})

    def info(self) -> GalleryInfo:
        return self._api.ask(GalleryInfo, "GET", self.path)

    def erase(self) -> None:
        self._api.send("DELETE", self.path)

    def enroll(
        self,
        subject: str,
        faces: Set,
        *,
        force: bool = False,
        metadata: dict[str, Any] | None = None,
        face: str | Sequence[str] | None = None,
        crops: bool = False,
        name_visits: bool = False,
        expires_at: datetime | None = None,
    ) -> Enrollment:
        """`metadata` replaces the subject's. `face` picks faces by `INDEX:X,Y,WIDTH,HEIGHT`."""
        request = body(files=faces)
        if metadata is not None and "files" in request:
            request["data"] = {"metadata": orjson.dumps(metadata).decode()}
        elif metadata is not None:
            document = orjson.loads(request["content"]) | {"metadata": metadata}
            request["content"] = orjson.dumps(document)
        params = {"force": force or None, "face": face or None, "crops": crops or None}
        params["name_visits"] = name_visits or None
        expiry = {"expires_at": _with_zone(expires_at)}
        path = f"{self._subject(subject)}/samples"
        return self._api.ask(Enrollment, "POST", path, params=params | expiry, **request)

    def identify(self, faces: Set, **options: Unpack[Search]) -> Identification:
        path = f"{self.path}/identify"
        return self._api.ask(Identification, "POST", path, params=options, **body(files=faces))

    def identify_all(self, faces: Set, **options: Unpack[Search]) -> Crowd:
        path = f"{self.path}/identify-all"
        return self._api.ask(Crowd, "POST", path, params=options, **body(files=faces))

    def verify(self, subject: str, faces: Set, **options: Unpack[Verifying]) -> Verification:
        path = f"{self._subject(subject)}/verify"
        return self._api.ask(Verification, "POST", path, params=options, **body(files=faces))

    def search(self, faces: "Set | None" = None, **options: Unpack[Searching]) -> SearchResult:
        """Every subject that matches these faces, or else the `subject`."""
        path = f"{self.path}/search"
        return self._api.ask(SearchResult, "POST", path, **search_request(faces, options))

    def add_appearances(self, appearances: Iterable[Appearance]) -> ImportSummary:
        """Those that the archive has already, or has erased, are passed over."""
        lines = import_lines(appearances)
        # Unlike a stream, bytes can be sent again if the server is overloaded.
        return self.import_(b"".join(lines) if isinstance(appearances, Sized) else lines, "skip")

    def index(self, folder: AnyPath, **options: Unpack[Indexing]) -> IndexSummary:
        """Bring this archive up to date with a folder's photos and videos, or create it."""
        from facespan.client.indexing.run import index_folder  # It would slow every command.

        return index_folder(self._api, self, as_path(folder), **options)

    def evaluate(self, **options: Unpack[Evaluating]) -> Evaluation:
        return self._api.ask(Evaluation, "POST", f"{self.path}/evaluate", params=options)

    def subjects(
        self,
        search: str | None = None,
        *,
        sort: SubjectOrder | None = None,
        suspended: bool | None = None,
        search_metadata: bool = False,
    ) -> Iterator[SubjectSummary]:
        """`search` takes words of the name in any order, and ignores case and accents. With
        `search_metadata` they may also be in the metadata's values.

        In any order but `created`, all subjects are fetched before the first is given.
        """
        if sort not in (None, *get_args(SubjectOrder)):
            raise Invalid(f"`sort` is one of {get_args(SubjectOrder)}, not {sort!r}.")
        # The server would sort the gallery anew for each page, and skip the pages before it.
        found = self._oldest_first(
            search=search, search_metadata=search_metadata, suspended=suspended
        )
        if sort in (None, "created"):
            return found
        ordered = sorted(found, key=SORT_KEYS[sort.removeprefix("-")])
        return reversed(ordered) if sort.startswith("-") else iter(ordered)

    def subject(self, subject: str) -> SubjectInfo:
        return self._api.ask(SubjectInfo, "GET", self._subject(subject))

    def rename(self, subject: str, to: str) -> SubjectInfo:
        return self._change(subject, {"subject": checked(to)})

    def set_metadata(
        self, subject: str, metadata: dict[str, Any], *, if_match: str | None = None
    ) -> SubjectInfo:
        """With the subject's `etag` as `if_match`, this fails if it has changed since."""
        return self._change(subject, {"metadata": metadata}, if_match)

    def set_each_metadata(self, by_subject: Mapping[str, dict[str, Any]]) -> int:
        """Replace the metadata of any number of subjects, and count those that exist."""
        changed, path = 0, f"{self.path}/subjects"
        entries = ((checked(name), metadata) for name, metadata in by_subject.items())
        for batch in batches(entries, MAX_RELABELLED, RELABELLED_BYTES, _json_size):
            request = {"metadata": dict(batch)}
            changed += self._api.ask(ChangeSummary, "PATCH", path, json=request).changed
        return changed

    def suspend(self, subject: str) -> SubjectInfo:
        """Stop naming a subject, and keep its samples."""
        return self._change(subject, {"suspended": True})

    def resume(self, subject: str) -> SubjectInfo:
        return self._change(subject, {"suspended": False})

    def set_expiry(self, subject: str, expires_at: datetime | None) -> SubjectInfo:
        """Have the subject erased at this time, which is local if it has no zone."""
        return self._change(subject, {"expires_at": _with_zone(expires_at)})

    def merge(self, subject: str, into: str, *, force: bool = False) -> SubjectInfo:
        """Give a subject's samples and visits to `into`, and erase it."""
        request = {"into": checked(into), "force": force}
        return self._api.ask(SubjectInfo, "POST", f"{self._subject(subject)}/merge", json=request)

    def move_sample(
        self, subject: str, sample_id: str, to: str, *, force: bool = False
    ) -> SubjectInfo:
        path = f"{self._sample(subject, sample_id)}/move"
        return self._api.ask(SubjectInfo, "POST", path, json={"to": checked(to), "force": force})

    def face(self, subject: str, sample_id: str) -> bytes:
        """A sample's kept face, as a PNG."""
        return self._api.send("GET", f"{self._sample(subject, sample_id)}/face")

    def erase_subject(self, subject: str) -> str:
        """Returns the receipt."""
        return self._api.erase(self._subject(subject))

    def check_erasure(self, receipt: str) -> Receipt:
        return self._api.ask(Receipt, "GET", f"{self.path}/erasures/{segment(receipt)}")

    def erase_subjects(self, subjects: Iterable[str], *, may_return: bool = False) -> int:
        """Returns how many there were. An archive keeps them out, unless they `may_return`."""
        if isinstance(subjects, str):
            raise Invalid("`subjects` is a list of names, not one name.")
        names, erased = [checked(name) for name in subjects], 0
        for start in range(0, len(names), ERASED_AT_A_TIME):
            batch = {"subjects": names[start : start + ERASED_AT_A_TIME], "may_return": may_return}
            erased += self._api.ask(ErasureSummary, "POST", f"{self.path}/erase", json=batch).erased
        return erased

    def erased(self, subjects: Iterable[str]) -> set[str]:
        """Those of these names that were erased from this archive, and are kept out."""
        found, path = set[str](), f"{self.path}/erased"
        for names in batches(map(checked, subjects), ERASED_AT_A_TIME):
            found.update(self._api.ask(Names, "POST", path, json={"subjects": names}).subjects)
        return found

    def erase_sample(self, subject: str, sample_id: str, *, keep_subject: bool = False) -> str:
        """Erasing the last sample erases the subject, or with `keep_subject` is refused."""
        params = {"keep_subject": keep_subject or None}
        return self._api.erase(self._sample(subject, sample_id), params=params)

    def export(self) -> Iterator[bytes]:
        """The gallery's backup, in chunks. It raises at the end if the backup is cut off."""
        tail = b""
        with self._api.stream("GET", f"{self.path}/export") as response:
            for chunk in response.iter_bytes():
                tail = (tail + chunk[-TRAILER_BYTES:])[-TRAILER_BYTES:]
                yield chunk
        _count_in(tail)  # A proxy can end a broken stream as if it were complete.

    def export_to(self, path: AnyPath) -> int:
        """Save the backup atomically, readable only by its owner, and count its subjects."""
        with private_file(path) as file:
            file.writelines(self.export())
            file.seek(max(file.tell() - TRAILER_BYTES, 0))
            return _count_in(file.read())

    def export_subject(self, subject: str, path: AnyPath) -> None:
        """Save a zip of all that is held on one person, as `export_to` saves a backup."""
        route = f"{self._subject(subject)}/export"
        with private_file(path) as file, self._api.stream("GET", route) as response:
            file.writelines(response.iter_bytes())
            if not is_zipfile(file):  # Its directory comes last.
                raise Unreachable("The export was cut off. Try again.")

    def import_(
        self,
        ndjson: AnyPath | bytes | Iterable[bytes],
        on_conflict: OnConflict = "fail",
        *,
        bring_back: Sequence[str] = (),
    ) -> ImportSummary:
        """Load an export, or lines of `subject` and `vectors`: a path, bytes, chunks or a file.

        Whoever was erased after the export is left out, unless an admin names them in `bring_back`.
        """
        if isinstance(ndjson, str | os.PathLike):
            with Path(ndjson).open("rb") as file:
                return self.import_(file, on_conflict, bring_back=bring_back)
        return self._api.ask(
            ImportSummary,
            "POST",
            f"{self.path}/import",
            params={"on_conflict": on_conflict, "bring_back": bring_back or None},
            content=ndjson,
            headers={"content-type": "application/x-ndjson"},
        )

    def _oldest_first(self, **filters: str | bool | None) -> Iterator[SubjectSummary]:
        asked = filters | {"limit": 1000, "total": False}
        after: int | None = 0
        while after is not None:
            params = asked | {"after": after}
            page = self._api.ask(SubjectPage, "GET", f"{self.path}/subjects", params=params)
            yield from page.subjects
            after = page.next

    def _subject(self, name: str) -> str:
        return f"{self.path}/subjects/{segment(name)}"

    def _sample(self, subject: str, sample_id: str) -> str:
        return f"{self._subject(subject)}/samples/{segment(sample_id)}"

    def _change(
        self, subject: str, change: dict[str, Any], if_match: str | None = None
    ) -> SubjectInfo:
        headers = {} if if_match is None else {"if-match": if_match}
        path = self._subject(subject)
        return self._api.ask(SubjectInfo, "PATCH", path, json=change, headers=headers)


def _with_zone(moment: datetime | None) -> str | None:
    return moment.astimezone().isoformat() if moment else None


def _json_size(value: object) -> int:
    return len(orjson.dumps(value))


def _count_in(tail: bytes) -> int:
    if not (trailer := TRAILER.search(tail)):
        raise Unreachable("The export was cut off before its last line. Try again.")
    return int(trailer[1])
