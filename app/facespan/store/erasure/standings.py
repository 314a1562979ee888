"""A subject's standing is its suspension and its expiry. A restore must set back neither."""

from collections import Counter
from collections.abc import Collection, Mapping

import sqlalchemy as sa

from facespan.store.erasure import entries, marks
from facespan.store.erasure.entries import Entry, Standing
from facespan.store.galleries import Gallery
from facespan.store.subjects import Subject
from facespan.store.tables import subjects


def of(subject: Subject) -> Standing:
    return subject.suspended, subject.expires_at


def stored(connection: sa.Connection, ids: Collection[int]) -> dict[int, Standing]:
    query = sa.select(*subjects.c["id", "suspended", "expires_at"]).where(subjects.c.id.in_(ids))
    return {row.id: (row.suspended, row.expires_at) for row in connection.execute(query)}


def record(connection: sa.Connection, gallery: Gallery, by_id: Mapping[int, Standing]) -> Entry:
    """As in an erasure, a uid that another subject of the gallery has too is left out."""
    uids = marks.uids(connection, list(by_id))
    by_uid = {uid: standing for id_, standing in by_id.items() for uid in uids[id_]}
    found = marks.holders(connection, by_uid)
    holders = Counter(each.mark for each in found if each.gallery == gallery.name)
    own = {uid: standing for uid, standing in by_uid.items() if holders[uid] == 1}
    entry = Entry(standings=own, gallery=marks.digest(gallery.name))
    entries.add(connection, [entry])
    return entry
