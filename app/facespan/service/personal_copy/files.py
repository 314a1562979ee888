"""Collect what is held on one subject, and nothing that may show or name another person."""

import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from facespan.models.chip import as_png
from facespan.schemas.subjects import SampleInfo
from facespan.service.enrollment.subjects import read_info
from facespan.service.open_gallery import OpenGallery
from facespan.service.personal_copy.page import page
from facespan.service.sessions.backend import sessions_of
from facespan.service.transfer.exporting import JSON
from facespan.service.visits.listing import describe
from facespan.store import audit, faces, samples
from facespan.store.visits import reading as visits
from facespan.store.visits.rows import StoredVisit

File = tuple[str, bytes]
Record = dict[str, Any]

# Listed by name, so that a new field cannot bring another person's name into the copy.
SUBJECT_FIELDS = {"subject", "metadata", "enrolled_at", "suspended", "expires_at"}
SAMPLE_FIELDS = {"id", "added_at", "quality", "time", "visit", "unconfirmed"}
VISIT_FIELDS = {
    *("id", "camera", "started_at", "ended_at"),
    *("decision", "cause", "named_by_user", "liveness"),
}
SESSION_FIELDS = {"purpose", "status", "cause", "created_at", "ended_at"}
CHUNK_BYTES = 2**18


def personal_copy(gallery: OpenGallery, name: str) -> Iterator[bytes]:
    """Errors about the subject are raised here. Pictures are read as the zip is sent."""
    gallery.caller.require("visits")
    space = gallery.stored_space
    with gallery.write(subjects=False) as change:
        subject = change.subject(name)
        change.audit("export_subject", subject.id)
    with gallery.reserving_memory(name), gallery.snapshot() as state:
        connection, subject = state.connection, state.subject(name)
        info, stored = read_info(state, space, subject.id), state.samples(subject)
        moved = samples.moved_to(connection, subject.id)
        own_visits, shared_visits = visits.showing(connection, subject.id)
        sessions = sessions_of(state, subject)
        events = audit.of_subject(connection, gallery.name, subject.id)
    own = {place: each for place, each in enumerate(info.sample_details) if not each.doubtful}
    record: Record = {
        "made_at": datetime.now(UTC),
        "gallery": gallery.name,
        **info.model_dump(include=SUBJECT_FIELDS),
        "samples": [],
        "visits": [],
        "sessions": [each.model_dump(include=SESSION_FIELDS) for each in sessions],
        "audit": [each.model_dump(include={"at", "action", "key_name"}) for each in events],
        "left_out": {"samples": len(stored) - len(own), "visits": shared_visits},
    }

    def files() -> Iterator[File]:
        for sample in own.values():
            yield from _sample(gallery, subject.id, sample, sample.id in moved, record["samples"])
        yield "templates/samples.json", orjson.dumps(stored.vectors[list(own)], option=JSON)
        for visit in own_visits:
            yield from _visit(gallery, visit, record["visits"])
        yield "data.json", orjson.dumps(record, option=JSON | orjson.OPT_INDENT_2)
        yield "index.html", page(record).encode()

    return _zipped(files())


def _sample(
    gallery: OpenGallery, subject_id: int, sample: SampleInfo, is_moved: bool, rows: list[Record]
) -> Iterator[File]:
    """A sample that was filed under another name may have that name in its file's."""
    with gallery.read() as state:
        face = faces.find(state.connection, subject_id, sample.id)
    files = {f"faces/{len(rows) + 1}.png": as_png(face)} if face else {}
    file = None if is_moved else sample.name
    rows.append(sample.model_dump(include=SAMPLE_FIELDS) | {"file": file, "pictures": [*files]})
    yield from files.items()


def _visit(gallery: OpenGallery, visit: StoredVisit, rows: list[Record]) -> Iterator[File]:
    with gallery.read() as state:
        (described,) = describe(state.connection, [visit])
        kept = visits.samples(state.connection, visit)
    number = len(rows) + 1
    files = {f"visits/{number}-{n}.jpg": each.jpeg for n, each in enumerate(kept, 1) if each.jpeg}
    rows.append(described.model_dump(include=VISIT_FIELDS) | {"pictures": [*files]})
    yield from files.items()
    if vectors := [each.vector for each in kept]:
        yield f"templates/visit-{number}.json", orjson.dumps(vectors, option=JSON)


class _Pipe(io.RawIOBase):
    """Cannot seek, so ZipFile writes straight on, and what it has written can be sent."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: Any) -> int:
        self.waiting += data
        return len(data)


def _zipped(files: Iterable[File]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
            if len(pipe.waiting) > CHUNK_BYTES:
                yield bytes(pipe.waiting)
                pipe.waiting.clear()
    yield bytes(pipe.waiting)
