"""The tables of visits. The note on SQLite's spacer in `facespan.store.tables` applies."""

import sqlalchemy as sa

from facespan.store.encryption.columns import JSON, Secret
from facespan.store.tables import Id, Name, flag, partial_index, schema

Microseconds = sa.BigInteger  # Since 1970, UTC. Whole numbers make exact page cursors.

visits = sa.Table(
    "visits",
    schema,
    sa.Column("number", Id, primary_key=True),
    sa.Column("gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), nullable=False),
    # Whom the faces show, so that erasing the subject erases the visit. It is set for a print, a
    # tie and a suspended person too, but is the visit's name only if the decision is `match`.
    sa.Column("subject_id", Id, sa.ForeignKey("subjects.id", ondelete="CASCADE")),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("camera", Name, nullable=False),
    sa.Column("decision", sa.Text, nullable=False),
    sa.Column("verdict", sa.Text, nullable=False),
    sa.Column("visitor", sa.Text, nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("started_at", Microseconds, nullable=False),
    sa.Column("ended_at", Microseconds, nullable=False),
    sa.Column("seen_at", Microseconds, nullable=False),  # When it was last posted, for retention.
    sa.Column("ongoing", sa.Boolean, nullable=False),
    sa.Column("named_by_user", sa.Boolean, nullable=False),
    sa.Column("looks", sa.Integer, nullable=False),  # Different sets posted while it was ongoing.
    sa.Column("has_face", sa.Boolean, nullable=False),
    sa.Column("key_id", sa.Text, nullable=False),  # Only this key may improve the visit.
    sa.Column("reason", sa.Text),
    sa.Column("liveness", sa.Double),
    sa.Column("candidates", Secret(JSON), nullable=False),  # [[subject id, angle, chance], ...]
    sa.Column("fingerprint", sa.Text, nullable=False),  # Of the space that its vectors are in.
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("quality", sa.Double, nullable=False),
    sa.Column("rank", sa.Integer, nullable=False),
    sa.Column("basis", Secret(), nullable=False),  # (rank, dimension)
    sa.Column("cause", sa.Text),
    flag("named_by_link"),  # The user named another visit of the same visitor.
    sa.Column("nuisances", Secret()),
    partial_index("ix_visits_of_strangers", "gallery_id", "seen_at", where="subject_id IS NULL"),
    partial_index("ix_visits_with_vectors", "gallery_id", "seen_at", where="rank > 0"),
    sa.Index(None, "gallery_id", "id", unique=True),
    sa.Index(None, "gallery_id", "revision"),
    sa.Index(None, "gallery_id", "seen_at"),
    sa.Index(None, "gallery_id", "started_at", "number"),
    # The columns after `number` let a second filter skip visits without reading their rows.
    sa.Index(None, "gallery_id", "camera", "started_at", "number", "decision"),
    sa.Index(None, "gallery_id", "decision", "started_at", "number", "camera"),
    sa.Index(None, "gallery_id", "verdict", "started_at", "number", "camera"),
    sa.Index(None, "gallery_id", "visitor", "started_at", "number"),
    sa.Index(None, "subject_id", "gallery_id", "started_at", "number"),
    sqlite_autoincrement=True,
)

# A visit's best few samples, to show and to enroll from.
visit_samples = sa.Table(
    "visit_samples",
    schema,
    sa.Column("visit", Id, sa.ForeignKey("visits.number", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),  # The best has 0.
    sa.Column("quality", sa.Double, nullable=False),
    sa.Column("vector", Secret(), nullable=False),
    sa.Column("jpeg", Secret()),  # The aligned crop. Null for a given vector.
)

# Further subjects that a visit was recognised as, in a tie or beside a suspended one.
visit_subjects = sa.Table(
    "visit_subjects",
    schema,
    sa.Column("visit", Id, sa.ForeignKey("visits.number", ondelete="CASCADE"), primary_key=True),
    sa.Column("subject_id", Id, sa.ForeignKey("subjects.id", ondelete="CASCADE"), primary_key=True),
    sa.Index(None, "subject_id"),
)

# The ids of erased visits, which a camera that still sees the person would post again.
erased_visits = sa.Table(
    "erased_visits",
    schema,
    sa.Column(
        "gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("erased_at", Microseconds, nullable=False),
    sa.Index(None, "gallery_id", "erased_at"),
)
