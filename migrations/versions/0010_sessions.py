"""Capture sessions, the failures that lock a subject, and keys that expire."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("keys", sa.Column("expires_at", sa.Double))
    op.create_table(
        "sessions",
        sa.Column("number", Id, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("gallery_id", Id, nullable=False),
        sa.Column("subject_id", Id),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("space", sa.Text),
        sa.Column("cause", sa.Text),
        *_spacer(),
        sa.Column("new_name", sa.LargeBinary),
        sa.Column("fingerprints", sa.LargeBinary),
        sa.Column("challenge", sa.LargeBinary),
        sa.PrimaryKeyConstraint("number", name="pk_sessions"),
        sa.UniqueConstraint("id", name="uq_sessions_id"),
        sa.UniqueConstraint("digest", name="uq_sessions_digest"),
        _owned_by("sessions", "gallery_id", "galleries"),
        _owned_by("sessions", "subject_id", "subjects"),
        sa.Index("ix_sessions_subject_id", "subject_id"),
        _by_expiry("ix_sessions_open", sa.text("status = 'open'")),
        _by_expiry("ix_sessions_unused", sa.text("fingerprints IS NULL")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "session_failures",
        sa.Column("subject_id", Id, nullable=False),
        sa.Column("in_a_row", sa.Integer, nullable=False),
        sa.Column("last_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("subject_id", name="pk_session_failures"),
        _owned_by("session_failures", "subject_id", "subjects"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # ANALYZE would copy some values where they outlive an erasure.
        op.execute(
            "ALTER TABLE sessions ALTER new_name SET STATISTICS 0, "
            "ALTER fingerprints SET STATISTICS 0, ALTER challenge SET STATISTICS 0, "
            "ALTER challenge SET STORAGE EXTERNAL"
        )


def _by_expiry(name: str, where: sa.TextClause) -> sa.Index:
    return sa.Index(name, "gallery_id", "expires_at", sqlite_where=where, postgresql_where=where)


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete="CASCADE")


def _spacer() -> list[sa.Column[bytes]]:
    """Pushes the columns behind it to SQLite's overflow pages; see facespan.store.tables."""
    if op.get_bind().dialect.name != "sqlite":
        return []
    page = op.get_bind().exec_driver_sql("PRAGMA page_size").scalar_one()
    return [sa.Column("spacer", sa.LargeBinary, server_default=sa.text(f"(zeroblob({page}))"))]
