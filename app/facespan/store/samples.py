"""Queries on samples, from which a subject's basis is computed."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from facespan.store.arrays import pack, unpack
from facespan.store.encryption.columns import next_ids, sealer
from facespan.store.galleries import Gallery
from facespan.store.names import storable
from facespan.store.tables import sample_faces, samples, subjects
from facespan.subspace.basis import UNKNOWN_QUALITY, SampleSet

ID_DIGITS = 12
IDS_PER_STATEMENT = 5000  # Both databases limit the number of parameters.

_IDS: sa.BindParameter[list[int]] = sa.bindparam("ids", expanding=True)
_HAS_FACE = sa.exists().where(sample_faces.c.sample_id == samples.c.id)
_DETAILS = (
    *samples.c["public_id", "source", "name", "added_at", "quality", "time"],
    *samples.c["visit", "unconfirmed", "id"],
    _HAS_FACE,
)
_ROWS = sa.select(samples.c.subject_id, samples.c.vector, *_DETAILS)
_OF_SUBJECTS = _ROWS.where(samples.c.subject_id.in_(_IDS)).order_by(
    samples.c.subject_id, samples.c.id
)
# An import writes millions of rows, so these statements bypass SQLAlchemy's work for each row.
_COLUMNS = (
    "id, subject_id, public_id, source, added_at, quality, time, visit, unconfirmed, name, vector"
)
_INSERT_SQLITE = f"INSERT INTO samples ({_COLUMNS}, spacer) VALUES ({'?, ' * 11}zeroblob(?))"
_INSERT_POSTGRES = (
    f"INSERT INTO samples ({_COLUMNS}) SELECT * FROM unnest(%s::int8[], %s::int8[], %s::text[], "
    "%s::int8[], %s::float8[], %s::float8[], %s::float8[], %s::text[], %s::bool[], "
    "%b::bytea[], %b::bytea[])"
)


class SampleDetail(NamedTuple):
    id: str
    source: int
    name: str | None = None
    added_at: float = 0.0
    quality: float = UNKNOWN_QUALITY
    time: float | None = None
    visit: str | None = None
    """The id of the visit that it was learned from."""
    unconfirmed: bool = False
    """A key that may only add has added it to a subject who had samples already."""
    row_id: int = 0
    """The primary key, once the sample is stored."""
    has_face: bool = False


@dataclass(frozen=True)
class Samples:
    vectors: NDArray[np.float32]
    details: Sequence[SampleDetail]

    @classmethod
    def none(cls) -> Self:
        return cls(unpack(b"", 0), [])

    def __len__(self) -> int:
        return len(self.details)

    def __add__(self, more: "Samples") -> "Samples":
        if not self or not more:
            return self or more
        return Samples(np.vstack([self.vectors, more.vectors]), [*self.details, *more.details])

    def take(self, positions: Iterable[int]) -> "Samples":
        chosen = list(positions)
        return Samples(self.vectors[chosen], [self.details[position] for position in chosen])

    def without(self, ids: Collection[str]) -> "Samples":
        return self.take(place for place, each in enumerate(self.details) if each.id not in ids)

    @property
    def has_unconfirmed(self) -> bool:
        return any(each.unconfirmed for each in self.details)

    def is_trusted(self) -> NDArray[np.bool_]:
        """Which say who the subject is: the confirmed ones, or else the oldest source."""
        if (confirmed := np.array([not each.unconfirmed for each in self.details], bool)).any():
            return confirmed
        return np.array([each.source == self.details[0].source for each in self.details], bool)

    def trusted(self) -> SampleSet:
        return self.as_set().take(self.is_trusted())

    def next_source(self) -> int:
        return max((detail.source for detail in self.details), default=-1) + 1

    def as_set(self) -> SampleSet:
        return SampleSet(
            self.vectors,
            np.array([each.source for each in self.details], np.intp),
            np.array([each.quality for each in self.details], np.float64),
        )


@dataclass(frozen=True)
class SampleRef:
    """A sample's id in the API, and the name of its subject."""

    id: str
    subject: str


def new_ids(count: int) -> list[str]:
    """Ids start at a random number, so that a repeated erasure cannot hit a later sample.

    They then count up, so that storing them changes few pages of their index.
    """
    first = secrets.randbelow(16**ID_DIGITS - count)
    return [f"{number:0{ID_DIGITS}x}" for number in range(first, first + count)]


def of_subjects(connection: sa.Connection, ids: Sequence[int]) -> dict[int, Samples]:
    """Each subject's samples, oldest first."""
    return _by_owner(connection.execute(_OF_SUBJECTS, {"ids": ids}).all(), ids)


def of_subject(connection: sa.Connection, subject_id: int) -> Samples:
    return of_subjects(connection, [subject_id])[subject_id]


def as_owned_at(connection: sa.Connection, ids: Sequence[int], version: int) -> dict[int, Samples]:
    """Like `of_subjects`, but a sample that was moved after `version` stays with its old owner."""
    moved = samples.c.moved_version > version
    stayed = _ROWS.where(samples.c.subject_id.in_(ids), samples.c.moved_from.is_(None) | ~moved)
    left = sa.select(samples.c.moved_from, samples.c.vector, *_DETAILS).where(
        samples.c.moved_from.in_(ids), moved
    )
    rows = connection.execute(stayed.order_by(samples.c.subject_id, samples.c.id)).all()
    if moved_rows := connection.execute(left).all():
        rows = sorted([*rows, *moved_rows], key=lambda row: row.id)
    return _by_owner(rows, ids)


def moved_to(connection: sa.Connection, subject_id: int) -> set[str]:
    """The ids of the subject's samples that another subject had before."""
    moved = samples.c.subject_id == subject_id, samples.c.moved_from.is_not(None)
    return set(connection.scalars(sa.select(samples.c.public_id).where(*moved)))


def _by_owner(rows: Iterable[Sequence[Any]], ids: Sequence[int]) -> dict[int, Samples]:
    vectors, details = defaultdict(list), defaultdict(list)
    for owner, vector, *detail in rows:
        vectors[owner].append(vector)
        details[owner].append(SampleDetail(*detail))
    return {
        owner: Samples(unpack(b"".join(vectors[owner]), len(details[owner])), details[owner])
        for owner in ids
    }


def owner_of(connection: sa.Connection, row_id: int) -> int:
    query = sa.select(samples.c.subject_id).where(samples.c.id == row_id)
    subject_id: int = connection.execute(query).scalar_one()
    return subject_id


def find(connection: sa.Connection, gallery: Gallery, ids: Sequence[str]) -> list[SampleRef]:
    """Those of these samples that are in the gallery."""
    # As a subquery, the gallery cannot tempt the planner to go through all of its subjects.
    name = sa.select(subjects.c.name).where(
        subjects.c.id == samples.c.subject_id, subjects.c.gallery_id == gallery.id
    )
    query = sa.select(samples.c.public_id, name.scalar_subquery())
    return [
        SampleRef(*row)
        for batch in batches(ids)
        for row in connection.execute(query.where(samples.c.public_id.in_(batch)))
        if row[1] is not None
    ]


def taught_by(connection: sa.Connection, gallery: Gallery, visit_ids: Sequence[str]) -> set[int]:
    """The ids of the subjects that have samples from any of these visits."""
    # The sum keeps the planner from going through all subjects of the gallery.
    query = (
        sa.select(samples.c.subject_id)
        .join(subjects)
        .where(subjects.c.gallery_id + 0 == gallery.id)
    )
    return {
        subject_id
        for batch in batches(visit_ids)
        for subject_id in connection.scalars(query.where(samples.c.visit.in_(batch)))
    }


def confirm(connection: sa.Connection, row_ids: Sequence[int]) -> None:
    for batch in batches(row_ids):
        connection.execute(
            sa.update(samples).where(samples.c.id.in_(batch)).values(unconfirmed=False)
        )


def page(
    connection: sa.Connection, gallery: Gallery, subject_id: int | None, offset: int, limit: int
) -> tuple[list[SampleRef], int]:
    """Some samples of a gallery or of one of its subjects, and how many there are in all."""
    chosen = (
        subjects.c.gallery_id == gallery.id if subject_id is None else subjects.c.id == subject_id
    )
    query = sa.select(samples.c.public_id, subjects.c.name).join(subjects).where(chosen)
    query = query.order_by(subjects.c.number, samples.c.id).offset(offset).limit(limit)
    total = connection.scalar(sa.select(sa.func.sum(subjects.c.samples)).where(chosen))
    return [SampleRef(*row) for row in connection.execute(query)], total or 0


def insert(connection: sa.Connection, by_subject: Mapping[int, Samples]) -> None:
    new = [
        (owner, detail, vector)
        for owner, own in by_subject.items()
        for detail, vector in zip(own.details, own.vectors, strict=True)
    ]
    if not new:
        return
    seal_name, seal_vector = (sealer(connection, each) for each in samples.c["name", "vector"])
    rows = [
        (
            *(row_id, owner, each.id, each.source, each.added_at, each.quality, each.time),
            *(each.visit, each.unconfirmed),
            seal_name(storable(each.name), row_id),
            seal_vector(pack(vector), row_id),
        )
        for row_id, (owner, each, vector) in zip(
            next_ids(connection, samples, len(new)), new, strict=True
        )
    ]
    if page_size := _sqlite_page_size(connection):
        spaced = [(*row, _spacer_bytes(page_size, row[-2], row[-1])) for row in rows]
        connection.exec_driver_sql(_INSERT_SQLITE, spaced)
    else:
        connection.exec_driver_sql(_INSERT_POSTGRES, tuple(map(list, zip(*rows, strict=True))))


def set_vectors(connection: sa.Connection, vectors: Mapping[int, NDArray[np.float32]]) -> None:
    """Replace the vectors of samples, by row id. The caller replaces their subjects' bases."""
    for batch in batches(list(vectors)):
        named = sa.select(samples.c.id, samples.c.name).where(samples.c.id.in_(batch))
        rows = connection.execute(named)
        rewrite(connection, [(row_id, name, pack(vectors[row_id])) for row_id, name in rows])


def rewrite(connection: sa.Connection, rows: Iterable[Sequence[Any]]) -> None:
    """Each is a sample's row id, its name and its packed vector."""
    page_size = _sqlite_page_size(connection)
    spacer = ", spacer = zeroblob(:spacer)" if page_size else ""
    update = sa.text(f"UPDATE samples SET name = :name, vector = :vector{spacer} WHERE id = :id")
    seal_name, seal_vector = (sealer(connection, each) for each in samples.c["name", "vector"])
    changes = []
    for row_id, plain_name, plain_vector in rows:
        name, vector = seal_name(plain_name, row_id), seal_vector(plain_vector, row_id)
        size = page_size and _spacer_bytes(page_size, name, vector)
        changes.append({"id": row_id, "name": name, "vector": vector, "spacer": size})
    if changes:
        connection.execute(update, changes)


def move(
    connection: sa.Connection, gallery: Gallery, moved: Sequence[SampleDetail], subject_id: int
) -> None:
    """Give stored samples to another subject, with the ids, sources and trust in `moved`."""
    update = sa.update(samples).where(samples.c.id == sa.bindparam("row"))
    update = update.values(
        subject_id=subject_id, moved_from=samples.c.subject_id, moved_version=gallery.version
    )
    if rows := [
        {
            "row": each.row_id,
            "public_id": each.id,
            "source": each.source,
            "unconfirmed": each.unconfirmed,
        }
        for each in moved
    ]:
        connection.execute(update, rows)


def delete(connection: sa.Connection, row_ids: Sequence[int]) -> None:
    for batch in batches(row_ids):
        connection.execute(sa.delete(samples).where(samples.c.id.in_(batch)))


def delete_all_of(connection: sa.Connection, subject_id: int) -> None:
    connection.execute(sa.delete(samples).where(samples.c.subject_id == subject_id))


def batches(values: Sequence[Any]) -> list[Sequence[Any]]:
    starts = range(0, len(values), IDS_PER_STATEMENT)
    return [values[start : start + IDS_PER_STATEMENT] for start in starts]


def _sqlite_page_size(connection: sa.Connection) -> int | None:
    if connection.dialect.name != "sqlite":
        return None
    size: int = connection.exec_driver_sql("PRAGMA page_size").scalar_one()
    return size


def _spacer_bytes(page_size: int, name: bytes | None, vector: bytes | None) -> int:
    """The shortest spacer that keeps a sample's name and vector out of SQLite's b-tree pages.

    Of a row that is longer than a page, SQLite keeps in the b-tree what does not fill whole
    overflow pages, but at least an eighth of a page (its file format, section 1.6). So the spacer
    is that long, and is then extended until it fills whole overflow pages together with the data.
    A spacer of one page, as in the other tables, would nearly double the size of this table.
    """
    least, overflow_page = page_size // 8, page_size - 4
    personal = len(name or b"") + len(vector or b"")
    return least + -(least + personal) % overflow_page
