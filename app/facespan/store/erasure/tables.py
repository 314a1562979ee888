"""The tables of the list of erasures. They hold no personal data."""

import sqlalchemy as sa

from facespan.store.tables import Id, Name, schema

# What a subject is known by in exports and backups; see marks.py.
subject_uids = sa.Table(
    "subject_uids",
    schema,
    sa.Column("subject_id", Id, sa.ForeignKey("subjects.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("uid", Name, primary_key=True),
    sa.Index(None, "uid"),
    sqlite_with_rowid=False,
)

# The first is empty. Its id is common to all copies of a database, and its row is the list's lock.
erasure_entries = sa.Table(
    "erasure_entries",
    schema,
    sa.Column("number", Id, primary_key=True, autoincrement=False),
    sa.Column("id", Name, nullable=False, unique=True),
    sa.Column("receipt", Name, nullable=False),
    sa.Column("entry", sa.JSON, nullable=False),
    sa.Index(None, "receipt"),
)

# The uids and sample ids that the entries keep out of imports; see `Erased`.
erased_marks = sa.Table(
    "erased_marks",
    schema,
    sa.Column("mark", Name, primary_key=True),
    sa.Column("spared", Name, nullable=False),
    sqlite_with_rowid=False,
)
