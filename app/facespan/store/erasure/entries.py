"""The list's entries in the database. Each is written in the transaction of its erasure."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import sqlalchemy as sa

from facespan.store.erasure import marks
from facespan.store.erasure.tables import erased_marks, erasure_entries
from facespan.store.galleries import Gallery
from facespan.store.samples import batches

_POSITIONS = sa.select(*erasure_entries.c["number", "id"])
_LAST = _POSITIONS.order_by(erasure_entries.c.number.desc()).limit(1)
_FIRST = _POSITIONS.where(erasure_entries.c.number == 1)
_ANY_ERASED = sa.select(erased_marks).limit(1)


@dataclass(frozen=True)
class Entry:
    """What one transaction erased, or brought back. Its fields are also the file's format."""

    marks: Sequence[str] = ()
    """Of subjects and samples."""
    visits: Sequence[str] = ()
    """Their marks."""
    appearances: Sequence[str] = ()
    """An archive's hashes; see erased_names.py."""
    subjects: int = 0
    samples: int = 0
    brought_back: bool = False
    spared: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The marks that other subjects had too, by the digest of their gallery's name."""
    gallery: str = ""
    """The digest of its name."""
    receipt: str = ""
    at: float = field(default_factory=time.time)
    id: str = field(default_factory=lambda: marks.new_id())


class Position(NamedTuple):
    number: int
    id: str


def record(connection: sa.Connection, gallery: Gallery, entry: Entry, receipt: str) -> Entry:
    """Call it once the data is removed. What another subject of the gallery has is not erased."""
    held = defaultdict(set)
    for each in () if entry.brought_back else marks.holders(connection, entry.marks):
        held[each.gallery].add(each.mark)
    entry = replace(
        entry,
        marks=sorted(set(entry.marks) - held.get(gallery.name, set())),
        spared={marks.digest(name): sorted(own) for name, own in held.items()},
        gallery=marks.digest(gallery.name),
        receipt=receipt,
    )
    add(connection, [entry])
    return entry


def add(connection: sa.Connection, entries: Sequence[Entry]) -> None:
    """Those that the table has are passed over. The lock makes numbers commit in order."""
    connection.execute(_FIRST.with_for_update())
    known = among(connection, [each.id for each in entries])
    new = (each for each in entries if each.id not in known)
    for number, entry in enumerate(new, last(connection).number + 1):
        row = {"number": number, "id": entry.id, "receipt": entry.receipt, "entry": vars(entry)}
        connection.execute(sa.insert(erasure_entries), row)
        if entry.brought_back:
            for batch in batches(entry.marks):
                connection.execute(sa.delete(erased_marks).where(erased_marks.c.mark.in_(batch)))
        elif fresh := set(entry.marks) - erased(connection, entry.marks):
            connection.execute(sa.insert(erased_marks), [{"mark": each} for each in sorted(fresh)])


def erased(connection: sa.Connection, wanted: Collection[str]) -> set[str]:
    """Those of these marks that are erased."""
    is_worth_asking = wanted and connection.scalar(_ANY_ERASED)
    return _found(connection, erased_marks.c.mark, wanted) if is_worth_asking else set()


def among(connection: sa.Connection, ids: Collection[str]) -> set[str]:
    """Those of these entries that the table has."""
    return _found(connection, erasure_entries.c.id, ids)


def first(connection: sa.Connection) -> Position:
    return Position(*connection.execute(_FIRST).one())


def last(connection: sa.Connection) -> Position:
    """The table is empty only in the middle of a restore."""
    return Position(*connection.execute(_LAST).first() or (0, ""))


def since(connection: sa.Connection, number: int) -> list[Position]:
    query = _POSITIONS.where(erasure_entries.c.number >= number).order_by(erasure_entries.c.number)
    return [Position(*row) for row in connection.execute(query)]


def by_id(connection: sa.Connection, ids: Sequence[str]) -> list[Entry]:
    return [e for batch in batches(ids) for e in _read(connection, erasure_entries.c.id.in_(batch))]


def with_receipt(connection: sa.Connection, receipt: str) -> list[Entry]:
    return _read(connection, erasure_entries.c.receipt == receipt)


def _read(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[Entry]:
    query = sa.select(erasure_entries.c.entry).where(chosen).order_by(erasure_entries.c.number)
    return [Entry(**each) for each in connection.scalars(query)]


def _found(
    connection: sa.Connection, column: sa.ColumnElement[str], wanted: Collection[str]
) -> set[str]:
    queries = (sa.select(column).where(column.in_(batch)) for batch in batches(list(wanted)))
    return {each for query in queries for each in connection.scalars(query)}
