"""The list's entries in the database. Each is written in the transaction of its change."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import sqlalchemy as sa

from facespan.store.erasure import marks
from facespan.store.erasure.tables import erased_marks, erasure_entries
from facespan.store.galleries import Gallery

_POSITIONS = sa.select(*erasure_entries.c["number", "id"])
_LAST = _POSITIONS.order_by(erasure_entries.c.number.desc()).limit(1)
_FIRST = _POSITIONS.where(erasure_entries.c.number == 1)

Standing = tuple[bool, float | None]
"""Whether a subject is suspended, and when it expires."""
Erased = dict[str, str]
"""Marks, each with the galleries that had a copy when it was last erased: digests and spaces."""


@dataclass(frozen=True)
class Entry:
    """What one transaction did that a restore must not undo. Its fields are the file's format."""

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
    standings: Mapping[str, Standing] = field(default_factory=dict)
    """By uid; see standings.py."""
    revoked_keys: Sequence[str] = ()
    """Their ids."""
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
        if entry.marks:
            _store_marks(connection, entry)


def _store_marks(connection: sa.Connection, entry: Entry) -> None:
    earlier = erased_marks.c.mark.in_(marks.as_rows(connection, entry.marks))
    connection.execute(sa.delete(erased_marks).where(earlier))
    by_spared = defaultdict(list)
    for mark, spared in erased_by([entry]).items():
        by_spared[spared].append(mark)
    for spared, alike in by_spared.items():
        rows = marks.as_rows(connection, alike).add_columns(sa.literal(spared))
        connection.execute(sa.insert(erased_marks).from_select(["mark", "spared"], rows))


def erased_by(in_order: Iterable[Entry]) -> Erased:
    """What is erased after these entries."""
    result: Erased = {}
    for entry in in_order:
        copies = {tag: set(own) for tag, own in entry.spared.items()}
        for mark in entry.marks:
            if entry.brought_back:
                result.pop(mark, None)
            else:
                result[mark] = " ".join(tag for tag, own in copies.items() if mark in own)
    return result


def erased(connection: sa.Connection, wanted: Collection[str]) -> Erased:
    """Those of these marks that are erased."""
    chosen = erased_marks.c.mark.in_(marks.as_rows(connection, wanted))
    rows = connection.execute(sa.select(erased_marks).where(chosen)) if wanted else ()
    return {row.mark: row.spared for row in rows}


def kept_out_of(gallery: str, found: Erased) -> set[str]:
    """An erasure holds in every gallery but those that had a copy of their own at the time."""
    tag = marks.digest(gallery)
    return {mark for mark, spared in found.items() if tag not in spared}


def returned(connection: sa.Connection, found: Erased) -> list[marks.Holder]:
    """The subjects that have a mark which is kept out of their gallery."""
    holders = list(marks.holders(connection, found))
    kept_out = {name: kept_out_of(name, found) for name in {each.gallery for each in holders}}
    return [each for each in holders if each.mark in kept_out[each.gallery]]


def among(connection: sa.Connection, ids: Collection[str]) -> set[str]:
    """Those of these entries that the table has."""
    chosen = erasure_entries.c.id.in_(marks.as_rows(connection, ids))
    return set(connection.scalars(sa.select(erasure_entries.c.id).where(chosen))) if ids else set()


def first(connection: sa.Connection) -> Position:
    return Position(*connection.execute(_FIRST).one())


def last(connection: sa.Connection) -> Position:
    """The table is empty only in the middle of a restore."""
    return Position(*connection.execute(_LAST).first() or (0, ""))


def since(connection: sa.Connection, number: int) -> list[Position]:
    query = _POSITIONS.where(erasure_entries.c.number >= number).order_by(erasure_entries.c.number)
    return [Position(*row) for row in connection.execute(query)]


def by_id(connection: sa.Connection, ids: Sequence[str]) -> list[Entry]:
    return _read(connection, erasure_entries.c.id.in_(marks.as_rows(connection, ids)))


def with_receipt(connection: sa.Connection, receipt: str) -> list[Entry]:
    return _read(connection, erasure_entries.c.receipt == receipt)


def _read(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[Entry]:
    query = sa.select(erasure_entries.c.entry).where(chosen).order_by(erasure_entries.c.number)
    return [Entry(**each) for each in connection.scalars(query)]
