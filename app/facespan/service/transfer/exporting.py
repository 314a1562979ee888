"""Write a gallery as NDJSON, a few subjects at a time.

One snapshot for a whole download would hold up erasures on SQLite for as long as the client takes.
So only the list of subjects is read at the start, and each page is read in a snapshot of its own.
The export then has each subject of that list once, under the name that it had then, unless it is
erased before its turn.
"""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import orjson
import sqlalchemy as sa

from facespan.schemas.transfer import ERASED_PER_LINE, EXPORT_FORMAT, Header, Trailer
from facespan.service.open_gallery import OpenGallery
from facespan.service.training import mappers
from facespan.store import erased_names, faces, samples, subject_lists, subjects
from facespan.store.erasure import marks
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples

PAGE_SUBJECTS = 200
PAGE_VALUES = 150_000  # About 2 MB of text.
PAGE_FACES = 50  # Likewise.
# A subject is read whole: its vectors as rows and as a matrix, and its details in three forms.
BYTES_PER_VALUE, DETAIL_BYTES = 8, 1500
JSON = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z
LINE = JSON | orjson.OPT_APPEND_NEWLINE


@dataclass(frozen=True)
class _Start:
    """A gallery as it was when its export began."""

    gallery: Gallery
    pages: list[bytes]
    """Each is a list of [id, name], held as JSON since a gallery can have millions."""
    last_id: int
    most_samples: int
    """Of any one subject."""


@dataclass(frozen=True)
class _Exported:
    name: str
    row: sa.Row[Any]
    samples: Samples
    uids: list[str]


def export(source: OpenGallery) -> Iterator[bytes]:
    """Errors about the gallery are raised here, before the first byte is sent."""
    with source.snapshot() as reading:
        start = _list_subjects(reading.connection, reading.gallery)
    gallery, service = start.gallery, source.service
    service.memory.hold(start.most_samples * (gallery.dimension * BYTES_PER_VALUE + DETAIL_BYTES))
    mapper = None if gallery.mapper_id is None else mappers.file_of(service, gallery.mapper_id)
    header = Header(
        facespan_export=EXPORT_FORMAT,
        settings=gallery.settings,
        fingerprint=gallery.fingerprint,
        mapper=mapper,
    )
    with source.write(subjects=False) as change:
        change.audit("export")
    return _chunks(source, start, header)


def _list_subjects(connection: sa.Connection, gallery: Gallery) -> _Start:
    pages, values, last_id, most = [], 0, 0, 0
    page: list[tuple[int, str]] = []
    for subject_id, name, count in subject_lists.listing(connection, gallery):
        page.append((subject_id, name))
        values, last_id = values + count * gallery.dimension, max(last_id, subject_id)
        most = max(most, count)
        if len(page) == PAGE_SUBJECTS or values > PAGE_VALUES:
            pages.append(orjson.dumps(page))
            page, values = [], 0
    return _Start(gallery, [*pages, orjson.dumps(page)], last_id, most)


def _chunks(gallery: OpenGallery, start: _Start, header: Header) -> Iterator[bytes]:
    yield orjson.dumps(header.model_dump(mode="json"), option=LINE)
    count = 0
    for page in start.pages:
        # If the gallery is erased or rebuilt, this raises, and the export ends without its trailer.
        with gallery.snapshot() as reading:
            exported = _read_page(reading.connection, start, dict(orjson.loads(page)))
        count += len(exported)
        yield from _subject_lines(exported)
        yield from _face_lines(gallery, exported)
    yield from _erased_lines(gallery)
    yield orjson.dumps(Trailer(count=count).model_dump(), option=LINE)


def _erased_lines(gallery: OpenGallery) -> Iterator[bytes]:
    after = ""
    while True:
        with gallery.read() as reading:
            page = erased_names.page(reading.connection, reading.gallery, after, ERASED_PER_LINE)
        if not page:
            return
        yield orjson.dumps({"erased": page}, option=LINE)
        after = page[-1]


def _read_page(connection: sa.Connection, start: _Start, names: dict[int, str]) -> list[_Exported]:
    rows = subjects.summaries(connection, list(names))
    stored = samples.as_owned_at(connection, list(names), start.gallery.version)
    uids, exported = marks.uids(connection, list(names)), []
    for subject_id, name in names.items():
        if subject_id in rows:
            exported.append(_Exported(name, rows[subject_id], stored[subject_id], uids[subject_id]))
        elif successor := _successor(connection, start, name, stored[subject_id]):
            exported.append(successor)
    return exported


def _successor(
    connection: sa.Connection, start: _Start, name: str, moved: Samples
) -> _Exported | None:
    """What to write for a subject that has been merged, or erased and perhaps enrolled again."""
    if moved:
        subject_id = samples.owner_of(connection, moved.details[0].row_id)
    elif (subject := subjects.find(connection, start.gallery, name)) and subject.id > start.last_id:
        subject_id = subject.id
    else:
        return None
    row = subjects.summaries(connection, [subject_id])[subject_id]
    uids = marks.uids(connection, [subject_id])[subject_id]
    return _Exported(name, row, moved or samples.of_subject(connection, subject_id), uids)


def _subject_lines(exported: list[_Exported]) -> Iterator[bytes]:
    """The lines in chunks. A subject with more than a page of values takes several."""
    chunk = bytearray()
    for subject in exported:
        vectors = subject.samples.vectors
        rows = max(1, PAGE_VALUES // max(1, vectors.shape[1]))
        chunk += orjson.dumps(_without_vectors(subject), option=JSON)[:-1] + b',"vectors":['
        for first in range(0, len(vectors), rows):
            if first:
                yield bytes(chunk)
                chunk[:] = b","
            chunk += orjson.dumps(vectors[first : first + rows], option=JSON)[1:-1]
        chunk += b"]}\n"
    yield bytes(chunk)


def _without_vectors(subject: _Exported) -> dict[str, Any]:
    details = [
        {
            "id": each.id,
            "source": each.source,
            "name": each.name,
            "added_at": datetime.fromtimestamp(each.added_at, UTC),
            "quality": each.quality,
            "time": each.time,
            "visit": each.visit,
            "unconfirmed": each.unconfirmed,
        }
        for each in subject.samples.details
    ]
    return {
        "subject": subject.name,
        "metadata": subject.row.metadata,
        "enrolled_at": datetime.fromtimestamp(subject.row.enrolled_at, UTC),
        "suspended": subject.row.suspended,
        "expires_at": subject.row.expires_at
        and datetime.fromtimestamp(subject.row.expires_at, UTC),
        "uids": subject.uids,
        "sample_details": details,
    }


def _face_lines(gallery: OpenGallery, exported: list[_Exported]) -> Iterator[bytes]:
    """Faces have lines of their own, since a subject's could together pass the limit of a line."""
    lines = {
        detail.row_id: {"subject": subject.name, "sample": detail.id}
        for subject in exported
        for detail in subject.samples.details
        if detail.has_face
    }
    row_ids = list(lines)
    for first in range(0, len(row_ids), PAGE_FACES):
        with gallery.read() as reading:
            pngs = faces.by_sample(reading.connection, row_ids[first : first + PAGE_FACES])
        yield b"".join(
            orjson.dumps(lines[row_id] | {"face": base64.b64encode(png).decode()}, option=LINE)
            for row_id, png in sorted(pngs.items())
        )
