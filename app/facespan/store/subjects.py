"""Queries on subjects. Those that write take the gallery that `galleries.lock` returned."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import orjson
import sqlalchemy as sa

from facespan.errors import Conflict, NotFound
from facespan.store import erased_names, galleries, names, samples
from facespan.store.arrays import as_subspace, subspace_columns, unpack
from facespan.store.encryption.columns import next_ids, sealed
from facespan.store.erasure import marks
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples
from facespan.store.sessions import rows as sessions
from facespan.store.tables import erasures, subjects
from facespan.subspace.basis import UNKNOWN_QUALITY, Subspace

NO_SUBSPACE = Subspace(unpack(b"", 0), 0, UNKNOWN_QUALITY)
"""That of a subject without samples."""
IS_SEARCHABLE = subjects.c.samples > 0

_IN_GALLERY = subjects.c.gallery_id == sa.bindparam("gallery")
_BY_IDS = sa.select(subjects).where(subjects.c.id.in_(sa.bindparam("ids", expanding=True)))
_BY_NAME = sa.select(subjects).where(
    _IN_GALLERY, subjects.c.draw == sa.bindparam("draw"), subjects.c.name == sa.bindparam("name")
)
_ANY_SUSPENDED = sa.select(sa.exists().where(_IN_GALLERY, sa.text("suspended")))
_EXPIRES = subjects.c.expires_at.is_not(None)
_NEXT_EXPIRY = sa.select(sa.func.min(subjects.c.expires_at)).where(_EXPIRES)
_SAMPLE_COUNT = _BY_NAME.with_only_columns(subjects.c.samples)
_IDS_BY_NAME = sa.select(subjects.c.name, subjects.c.id).where(
    _IN_GALLERY, subjects.c.draw.in_(sa.bindparam("draws", expanding=True))
)
_SIMILAR = sa.select(subjects.c.name, subjects.c.folded_name).where(
    _IN_GALLERY, subjects.c.folded_checksum == sa.bindparam("folded_checksum")
)
_SUMMARIES = sa.select(
    *subjects.c["id", "version", "number", "name", "samples", "rank", "metadata"],
    *subjects.c["enrolled_at", "suspended", "expires_at"],
)
_INSERT = sa.insert(subjects)
_UPDATE = sa.update(subjects).where(subjects.c.id == sa.bindparam("subject"))


@dataclass(frozen=True)
class Subject:
    id: int
    version: int
    name: str
    metadata: dict[str, Any]
    enrolled_at: float
    samples: int
    subspace: Subspace
    suspended: bool
    exempt: Sequence[int] = ()
    """The ids of the subjects who were enrolled by force although they match this suspended one."""
    awaits_samples: bool = False
    """It was created empty and has never had any, unlike one that was emptied."""
    has_unconfirmed: bool = False
    expires_at: float | None = None

    @property
    def is_searchable(self) -> bool:
        return self.samples > 0


@dataclass(frozen=True)
class SubjectDraft:
    """A subject with its samples, ready to be written."""

    name: str
    metadata: dict[str, Any]
    enrolled_at: float
    samples: Samples
    subspace: Subspace
    suspended: bool = False
    awaits_samples: bool = False
    expires_at: float | None = None
    uids: Sequence[str] = ()
    """Those that it has in an export."""

    def as_subject(self, subject_id: int = 0) -> Subject:
        return Subject(
            subject_id,
            0,
            self.name,
            self.metadata,
            self.enrolled_at,
            len(self.samples),
            self.subspace,
            self.suspended,
            awaits_samples=self.awaits_samples,
            has_unconfirmed=self.samples.has_unconfirmed,
            expires_at=self.expires_at,
        )


def _subject(row: sa.Row[Any]) -> Subject:
    return Subject(
        row.id,
        row.version,
        row.name,
        row.metadata,
        row.enrolled_at,
        row.samples,
        as_subspace(row),
        row.suspended,
        row.exempt,
        row.awaits_samples,
        row.has_unconfirmed,
        row.expires_at,
    )


def _columns(subject: Subject, version: int) -> dict[str, Any]:
    return {
        "enrolled_at": subject.enrolled_at,
        "samples": subject.samples,
        "metadata": subject.metadata,
        "suspended": subject.suspended,
        "exempt": subject.exempt if subject.suspended else [],
        "awaits_samples": subject.awaits_samples and not subject.samples,
        "has_unconfirmed": subject.has_unconfirmed,
        "expires_at": subject.expires_at,
        **names.columns(subject.name),
        "version": version,
        **subspace_columns(subject.subspace),
    }


def etag(subject: Subject | sa.Row[Any]) -> str:
    details = subject.name, subject.metadata, subject.suspended, subject.expires_at
    state = orjson.dumps([subject.id, subject.version, *details])
    return f'"{hashlib.blake2b(state, digest_size=8).hexdigest()}"'


def find(connection: sa.Connection, gallery: Gallery, name: str) -> Subject | None:
    where = {"gallery": gallery.id, "name": name, "draw": names.checksum(name)}
    row = connection.execute(_BY_NAME, where).first()
    return _subject(row) if row else None


def get(connection: sa.Connection, gallery: Gallery, name: str) -> Subject:
    if subject := find(connection, gallery, name):
        return subject
    raise NotFound(
        f"Subject '{name}' not found in the gallery '{gallery.name}'.",
        cause="subject_not_found",
        subject=name,
        similar_names=similar_names(connection, gallery, name),
    )


def by_id(connection: sa.Connection, ids: Sequence[int]) -> dict[int, Subject]:
    return {row.id: _subject(row) for row in connection.execute(_BY_IDS, {"ids": ids})}


def just_written(connection: sa.Connection, gallery: Gallery) -> dict[int, Subject]:
    """Those whose bases this transaction has changed, which no index has yet."""
    query = sa.select(subjects).where(_IN_GALLERY, subjects.c.version == gallery.version)
    return {row.id: _subject(row) for row in connection.execute(query, {"gallery": gallery.id})}


def any_suspended(connection: sa.Connection, gallery: Gallery) -> bool:
    return bool(connection.scalar(_ANY_SUSPENDED, {"gallery": gallery.id}))


def ids_by_name(
    connection: sa.Connection, gallery: Gallery, wanted: Collection[str]
) -> dict[str, int]:
    draws = [names.checksum(name) for name in wanted]
    rows = connection.execute(_IDS_BY_NAME, {"gallery": gallery.id, "draws": draws})
    return {row.name: row.id for row in rows if row.name in wanted}


def count_samples(connection: sa.Connection, gallery: Gallery, name: str) -> int:
    """0 for a subject that does not exist."""
    where = {"gallery": gallery.id, "name": name, "draw": names.checksum(name)}
    return connection.scalar(_SAMPLE_COUNT, where) or 0


def similar_names(connection: sa.Connection, gallery: Gallery, name: str) -> list[str]:
    """Other subjects' names that differ only in case, spacing, accents or punctuation."""
    wanted = names.columns(name)
    letters = wanted["folded_name"].replace(" ", "")
    return sorted(
        row.name
        for row in connection.execute(_SIMILAR, wanted | {"gallery": gallery.id})
        if row.name != name and row.folded_name.replace(" ", "") == letters
    )


def summaries(connection: sa.Connection, ids: Sequence[int]) -> dict[int, sa.Row[Any]]:
    """Subjects without their bases, by id."""
    return {row.id: row for row in connection.execute(_SUMMARIES.where(subjects.c.id.in_(ids)))}


def random_sample(connection: sa.Connection, gallery_id: int, count: int) -> list[tuple[int, int]]:
    """Id and version of some searchable subjects: the same ones until the gallery changes."""
    query = sa.select(subjects.c.id, subjects.c.version)
    query = query.where(subjects.c.gallery_id == gallery_id, IS_SEARCHABLE)
    rows = connection.execute(query.order_by(subjects.c.draw, subjects.c.id).limit(count))
    return [(row.id, row.version) for row in rows]


def enrolled_before(
    connection: sa.Connection, gallery: Gallery, moment: float, limit: int
) -> Sequence[int]:
    query = sa.select(subjects.c.id).where(
        subjects.c.gallery_id == gallery.id, subjects.c.enrolled_at < moment
    )
    return connection.scalars(query.limit(limit)).all()


def next_expiry(connection: sa.Connection) -> float | None:
    """In any gallery."""
    moment: float | None = connection.scalar(_NEXT_EXPIRY)
    return moment


def expired(connection: sa.Connection, gallery: Gallery, now: float, limit: int) -> Sequence[int]:
    # The sum keeps the planner from going through all subjects of the gallery.
    due = _EXPIRES, subjects.c.expires_at <= now, subjects.c.gallery_id + 0 == gallery.id
    return connection.scalars(sa.select(subjects.c.id).where(*due).limit(limit)).all()


def insert(
    connection: sa.Connection, gallery: Gallery, drafts: Sequence[SubjectDraft]
) -> list[int]:
    """Store new subjects with their samples, and return their ids."""
    if not drafts:
        return []
    if erased_names.among(connection, gallery, (draft.name for draft in drafts)):
        raise Conflict(
            "This name was erased from the archive, and stays out.", cause="subject_erased"
        )
    new = [draft.as_subject() for draft in drafts]
    searchable = sum(subject.is_searchable for subject in new)
    numbers = galleries.recount(connection, gallery, added=len(new), more_searchable=searchable)
    ids = list(next_ids(connection, subjects, len(new)))
    rows = [
        sealed(connection, subjects, _columns(subject, gallery.version), id_)
        | {"id": id_, "gallery_id": gallery.id, "number": number}
        for id_, number, subject in zip(ids, numbers, new, strict=True)
    ]
    connection.execute(_INSERT, rows)
    samples.insert(connection, {id_: draft.samples for id_, draft in zip(ids, drafts, strict=True)})
    brought = {id_: draft.uids for id_, draft in zip(ids, drafts, strict=True)}
    marks.give_first_uids(connection, gallery, brought)
    return ids


def update(connection: sa.Connection, gallery: Gallery, before: Subject, after: Subject) -> None:
    """Store a changed subject. The caller writes the change to its samples."""
    version = before.version if after.subspace is before.subspace else gallery.version
    _write(connection, {before.id: _columns(after, version)})
    if more := after.is_searchable - before.is_searchable:
        galleries.recount(connection, gallery, more_searchable=more)


def set_metadata(connection: sa.Connection, by_subject: Mapping[int, dict[str, Any]]) -> None:
    _write(connection, {id_: {"metadata": each} for id_, each in by_subject.items()})


def _write(connection: sa.Connection, by_id: Mapping[int, dict[str, Any]]) -> None:
    if rows := [
        sealed(connection, subjects, values, id_) | {"subject": id_}
        for id_, values in by_id.items()
    ]:
        connection.execute(_UPDATE, rows)


def overwrite(
    connection: sa.Connection, gallery: Gallery, subject_id: int, draft: SubjectDraft
) -> Subject:
    """Replace a subject and all its samples. It keeps its id, any suspension and, unless the
    draft has one, its expiry."""
    before = by_id(connection, [subject_id])[subject_id]
    suspended = before.suspended or draft.suspended
    after = replace(
        draft.as_subject(subject_id),
        suspended=suspended,
        exempt=before.exempt,
        expires_at=draft.expires_at or before.expires_at,
    )
    update(connection, gallery, before, after)
    marks.add_uids(connection, subject_id, draft.uids)
    samples.delete_all_of(connection, subject_id)
    samples.insert(connection, {subject_id: draft.samples})
    return after


def set_subspaces(
    connection: sa.Connection, gallery: Gallery, by_id: Mapping[int, Subspace]
) -> None:
    """Replace the bases of subjects whose samples have new vectors, or are mapped anew."""
    version = {"version": gallery.version}
    _write(connection, {id_: subspace_columns(each) | version for id_, each in by_id.items()})


def ids_after(
    connection: sa.Connection, gallery: Gallery, number: int, limit: int
) -> dict[int, int]:
    """By number, the ids of the next subjects, who together have about `limit` samples."""
    query = sa.select(*subjects.c["number", "id", "samples"]).order_by(subjects.c.number)
    query = query.where(subjects.c.gallery_id == gallery.id, subjects.c.number > number)
    ids = {}
    for row in connection.execute(query.limit(limit)).all():
        ids[row.number] = row.id
        if (limit := limit - row.samples) <= 0:
            break
    return ids


def erase(connection: sa.Connection, gallery: Gallery, ids: Sequence[int]) -> None:
    chosen = subjects.c.id.in_(ids)
    erased = set(connection.scalars(sa.select(subjects.c.name).where(chosen)))
    sessions.erase_awaiting(connection, gallery, erased)
    searchable = connection.execute(sa.select(sa.func.count()).where(chosen, IS_SEARCHABLE))
    galleries.recount(
        connection, gallery, erased=len(ids), more_searchable=-searchable.scalar_one()
    )
    connection.execute(sa.delete(subjects).where(chosen))
    erasure = {"gallery_id": gallery.id, "version": gallery.version}
    connection.execute(sa.insert(erasures), [erasure | {"subject_id": each} for each in ids])
