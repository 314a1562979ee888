"""Visits, and their samples."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

BIOMETRIC = [("visits", "basis"), ("visit_samples", "vector"), ("visit_samples", "jpeg")]
IN_ORDER = ["started_at", "number"]
INDEXES = [
    ["gallery_id", "revision"],
    ["gallery_id", "seen_at"],
    ["gallery_id", *IN_ORDER],
    ["gallery_id", "camera", *IN_ORDER, "decision"],
    ["gallery_id", "decision", *IN_ORDER, "camera"],
    ["gallery_id", "verdict", *IN_ORDER, "camera"],
    ["gallery_id", "visitor", *IN_ORDER],
    ["subject_id", "gallery_id", *IN_ORDER],
]


def upgrade() -> None:
    op.create_table(
        "visits",
        *_required(number=Id, gallery_id=Id),
        sa.Column("subject_id", Id),
        *_required(id=sa.Text, camera=Name, decision=sa.Text, verdict=sa.Text, visitor=sa.Text),
        *_required(revision=sa.BigInteger, started_at=sa.BigInteger, ended_at=sa.BigInteger),
        *_required(seen_at=sa.BigInteger, ongoing=sa.Boolean, named_by_user=sa.Boolean),
        *_required(looks=sa.Integer, has_face=sa.Boolean, key_id=sa.Text),
        *_spacer(),
        sa.Column("reason", sa.Text),
        sa.Column("liveness", sa.Double),
        *_required(candidates=sa.JSON, sample_ids=sa.JSON, fingerprint=sa.Text),
        *_required(size=sa.Integer, quality=sa.Double, rank=sa.Integer, basis=sa.LargeBinary),
        sa.PrimaryKeyConstraint("number", name="pk_visits"),
        _owned_by("visits", "gallery_id", "galleries.id"),
        _owned_by("visits", "subject_id", "subjects.id"),
        sa.Index("ix_visits_gallery_id_id", "gallery_id", "id", unique=True),
        *(sa.Index("_".join(["ix_visits", *columns]), *columns) for columns in INDEXES),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "visit_samples",
        *_required(visit=Id, position=sa.Integer, quality=sa.Double),
        *_spacer(),
        *_required(vector=sa.LargeBinary),
        sa.Column("jpeg", sa.LargeBinary),
        sa.PrimaryKeyConstraint("visit", "position", name="pk_visit_samples"),
        _owned_by("visit_samples", "visit", "visits.number"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # None of these compress, and ANALYZE would copy values to where no erasure reaches.
        for table, column in BIOMETRIC:
            op.execute(f"ALTER TABLE {table} ALTER {column} SET STORAGE EXTERNAL")
            op.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")


def _required(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [owner], name=name, ondelete="CASCADE")


def _spacer() -> list[sa.Column[Any]]:
    """Pushes the columns behind it to SQLite's overflow pages; see facespan.store.tables."""
    if op.get_bind().dialect.name != "sqlite":
        return []
    page = op.get_bind().exec_driver_sql("PRAGMA page_size").scalar_one()
    return [sa.Column("spacer", sa.LargeBinary, server_default=sa.text(f"(zeroblob({page}))"))]
