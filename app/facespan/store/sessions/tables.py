"""The tables of sessions. The note on SQLite's spacer in `facespan.store.tables` applies."""

import sqlalchemy as sa

from facespan.store.encryption.columns import TEXT, Secret
from facespan.store.tables import Id, Seconds, partial_index, schema

sessions = sa.Table(
    "sessions",
    schema,
    sa.Column("number", Id, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),  # Of the token.
    sa.Column("gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), nullable=False),
    # Null for a session that is to create its subject, until it has.
    sa.Column("subject_id", Id, sa.ForeignKey("subjects.id", ondelete="CASCADE")),
    sa.Column("key_id", sa.Text, nullable=False),  # The session has this key's rights.
    sa.Column("purpose", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),  # Of two racing writes, one finds it stale.
    sa.Column("created_at", Seconds, nullable=False),
    sa.Column("expires_at", Seconds, nullable=False),
    sa.Column("ended_at", Seconds),
    sa.Column("space", sa.Text),  # The gallery's fingerprint at the first frame.
    sa.Column("cause", sa.Text),
    sa.Column("new_name", Secret(TEXT)),  # Of the subject to be created. Null once it is over.
    sa.Column("fingerprints", Secret()),  # Of its frames, to know them if they come again.
    sa.Column("challenge", Secret()),  # With faces and vectors. Null once it is over.
    partial_index("ix_sessions_open", "gallery_id", "expires_at", where="status = 'open'"),
    partial_index("ix_sessions_unused", "gallery_id", "expires_at", where="fingerprints IS NULL"),
    sa.Index(None, "subject_id"),
    sqlite_autoincrement=True,
)

session_failures = sa.Table(
    "session_failures",
    schema,
    sa.Column("subject_id", Id, sa.ForeignKey("subjects.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("in_a_row", sa.Integer, nullable=False),
    sa.Column("last_at", Seconds, nullable=False),
)
