"""Marks: the ids by which erased data is recognised in an export or a backup.

A sample's mark is its id. A subject's marks are its uids: it gets one when it is created, and gains
those of each subject that is merged into it or replaces it. They stay through renames, rebuilds and
exports, and whoever enrolls anew has new ones.
"""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from facespan.store.erasure.tables import subject_uids
from facespan.store.galleries import Gallery
from facespan.store.samples import ID_DIGITS
from facespan.store.tables import galleries, samples, subjects
from facespan.store.visits.tables import visits

UID_DIGITS = 16
SAMPLE_TO_UID = "0" * (UID_DIGITS - ID_DIGITS)
# A program that writes imports may number samples from 1, so such ids recur among people.
COUNTED = "000000"


class Holder(NamedTuple):
    """A stored subject that has a mark, as its uid or as the id of a sample."""

    mark: str
    subject_id: int
    gallery: str


def digest(*parts: object) -> str:
    return hashlib.sha256("/".join(map(str, parts)).encode()).hexdigest()[:UID_DIGITS]


def new_id() -> str:
    return secrets.token_hex(UID_DIGITS // 2)


def of_samples(ids: Iterable[str]) -> list[str]:
    return [each for each in ids if not each.startswith(COUNTED)]


def of_older_subject(name: str, enrolled_at: float, sample_ids: Iterable[str]) -> list[str]:
    """Formats 1 and 2 have no uids. Two states of a subject share one if they share a sample."""
    without_samples = digest(name, datetime.fromtimestamp(enrolled_at, UTC))
    return [without_samples, *(each + SAMPLE_TO_UID for each in of_samples(sample_ids))]


def of_visits(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[str]:
    """A visit's mark includes its number, since a camera chooses the id and may use it again."""
    rows = connection.execute(sa.select(visits.c.number, visits.c.id).where(chosen))
    return [digest(*row) for row in rows]


def visits_with(connection: sa.Connection, gallery: Gallery, wanted: Collection[str]) -> list[int]:
    """It reads all visits of the gallery, which only a restored database calls for."""
    query = sa.select(visits.c.number, visits.c.id).where(visits.c.gallery_id == gallery.id)
    return [row.number for row in connection.execute(query) if digest(*row) in wanted]


def uids(connection: sa.Connection, subject_ids: Sequence[int]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {each: [] for each in subject_ids}
    query = sa.select(subject_uids).where(subject_uids.c.subject_id.in_(subject_ids))
    for subject_id, uid in connection.execute(query.order_by(*subject_uids.c)):
        found[subject_id].append(uid)
    return found


def sample_ids(connection: sa.Connection, subject_ids: Sequence[int]) -> Sequence[str]:
    query = sa.select(samples.c.public_id).where(samples.c.subject_id.in_(subject_ids))
    return connection.scalars(query).all()


def give_first_uids(
    connection: sa.Connection, gallery: Gallery, brought: Mapping[int, Sequence[str]]
) -> None:
    """To new subjects, each with the uids that it brought from an export, if any.

    An import can copy a subject that the gallery has under another name. Each of the two then gets
    a uid of its own too, so that either can be erased alone.
    """
    found = holders(connection, [uid for own in brought.values() for uid in own])
    originals = {each.mark: each.subject_id for each in found if each.gallery == gallery.name}
    rows = [(subject_id, new_id()) for subject_id in set(originals.values())]
    for subject_id, own in brought.items():
        rows += [(subject_id, uid) for uid in set(own)]
        if not own or not originals.keys().isdisjoint(own):
            rows.append((subject_id, new_id()))
    _insert(connection, rows)


def add_uids(connection: sa.Connection, subject_id: int, more: Collection[str]) -> None:
    if more:
        new = set(more).difference(uids(connection, [subject_id])[subject_id])
        _insert(connection, [(subject_id, uid) for uid in new])


def holders(connection: sa.Connection, marks: Collection[str]) -> Iterator[Holder]:
    """In all galleries."""
    for column, digits in (subject_uids.c.uid, UID_DIGITS), (samples.c.public_id, ID_DIGITS):
        subject_id = column.table.c.subject_id
        # As a subquery, the gallery cannot tempt the planner to go through all of its subjects.
        gallery = sa.select(galleries.c.name).where(
            galleries.c.id == subjects.c.gallery_id, subjects.c.id == subject_id
        )
        query = sa.select(column, subject_id, gallery.scalar_subquery())
        if wanted := [each for each in marks if len(each) == digits]:
            rows = connection.execute(query.where(column.in_(as_rows(connection, wanted))))
            yield from map(Holder._make, rows.all())


def as_rows(connection: sa.Connection, values: Iterable[str]) -> sa.Select[str]:
    """A subquery from one parameter. One for each of thousands of marks is several times slower."""
    is_sqlite = connection.dialect.name == "sqlite"
    elements = sa.func.json_each if is_sqlite else sa.func.json_array_elements_text
    return sa.select(elements(sa.literal(sorted(values), sa.JSON)).table_valued("value").c.value)


def _insert(connection: sa.Connection, rows: Sequence[tuple[int, str]]) -> None:
    if rows:
        values = [{"subject_id": subject_id, "uid": uid} for subject_id, uid in rows]
        connection.execute(sa.insert(subject_uids), values)
