"""Queries that list, search and sort a gallery's subjects."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from facespan.schemas.subjects import PageOptions
from facespan.store import names
from facespan.store.galleries import Gallery
from facespan.store.subjects import summaries
from facespan.store.tables import subjects

_ORDERS = {
    "created": [subjects.c.number],
    "name": [subjects.c.folded_name, subjects.c.number],
    "enrolled_at": [subjects.c.enrolled_at, subjects.c.number],
    "samples": [subjects.c.samples, subjects.c.number],
}


def page(
    connection: sa.Connection, gallery: Gallery, options: PageOptions
) -> tuple[list[sa.Row[Any]], int | None, int | None]:
    """A page of subjects without their bases, where the next one starts, and the total found.

    In the default order a page starts after a subject's number, so that erasures meanwhile shift
    nothing. In the others it starts at an offset, since a cursor would put a name in the URL.
    """
    words = _search_terms(options.search or "") if options.search_metadata else []
    filters = [] if options.search is None or words else _name_contains(options.search)
    if options.suspended is not None:
        filters.append(subjects.c.suspended == options.suspended)
    found = sa.select(subjects.c.id).where(subjects.c.gallery_id == gallery.id, *filters)
    columns = _ORDERS[options.sort.removeprefix("-")]
    order = sa.desc if options.sort.startswith("-") else sa.asc
    query, offset = found.order_by(*map(order, columns)), options.after
    if by_number := options.sort == "created":
        query, offset = query.where(subjects.c.number > options.after), 0
    if words:
        described = _described_by(connection, found, words)
        ids = [each for each in connection.scalars(query) if each in described]
        ids = ids[offset : offset + options.limit + 1]
    else:
        ids = list(connection.scalars(query.offset(offset).limit(options.limit + 1)))
    by_ids = summaries(connection, ids)
    rows = [by_ids[each] for each in ids[: options.limit]]
    end = rows[-1].number if by_number and rows else options.after + len(rows)
    has_more = len(ids) > options.limit
    if not options.total:
        total = None
    elif words:
        total = len(described)
    elif not filters:
        total = gallery.subjects
    elif options.after or has_more:
        total = connection.execute(found.with_only_columns(sa.func.count())).scalar_one()
    else:
        total = len(rows)  # This saves reading every name a second time.
    return rows, end if has_more else None, total


def _name_contains(search: str) -> list[sa.ColumnElement[bool]]:
    if words := names.fold(search).split():
        return [subjects.c.folded_name.contains(word, autoescape=True) for word in words]
    return [subjects.c.name.contains(search.strip(), autoescape=True)]


def _search_terms(search: str) -> list[str]:
    """The parts of a term such as "R&D" must follow each other, from the start of a word."""
    terms = filter(None, map(names.fold, search.split()))
    return [f" {term}" if " " in term else term for term in terms]


def _described_by(connection: sa.Connection, found: sa.Select[int], words: list[str]) -> set[int]:
    """The ids of those who have each word in their name or metadata, which SQL cannot read."""
    query = found.add_columns(*subjects.c["number", "folded_name", "metadata"])
    texts = (
        (row.id, " " + names.fold(" | ".join([row.folded_name, *map(str, row.metadata.values())])))
        for row in _oldest_first(connection, query)
    )
    return {subject_id for subject_id, text in texts if all(word in text for word in words)}


def listing(connection: sa.Connection, gallery: Gallery) -> Iterator[tuple[int, str, int]]:
    """Every subject's id, name and number of samples, oldest first."""
    query = sa.select(*subjects.c["number", "id", "name", "samples"])
    query = query.where(subjects.c.gallery_id == gallery.id)
    return ((row.id, row.name, row.samples) for row in _oldest_first(connection, query))


def _oldest_first(connection: sa.Connection, query: sa.Select[Any]) -> Iterator[sa.Row[Any]]:
    """The rows of a query that selects `number`, of which few are in memory at a time."""
    query, after = query.order_by(subjects.c.number).limit(2000), 0
    while rows := connection.execute(query.where(subjects.c.number > after)).all():
        yield from rows
        after = rows[-1].number
