"""Rebuilds, and the vectors that they stage."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "rebuilds",
        sa.Column("id", Id, nullable=False),
        sa.Column("gallery_id", Id, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("lease_until", sa.Double, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_rebuilds"),
        sa.UniqueConstraint("gallery_id", name="uq_rebuilds_gallery_id"),
        _owned_by("rebuilds", "gallery_id", "galleries"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "staged_vectors",
        sa.Column("sample_id", Id, nullable=False),
        sa.Column("rebuild_id", Id, nullable=False),
        *_spacer(),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("sample_id", name="pk_staged_vectors"),
        _owned_by("staged_vectors", "sample_id", "samples"),
        _owned_by("staged_vectors", "rebuild_id", "rebuilds"),
        sa.Index("ix_staged_vectors_rebuild_id", "rebuild_id"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Floats do not compress, and ANALYZE would copy some where they outlive an erasure.
        op.execute(
            "ALTER TABLE staged_vectors "
            "ALTER vector SET STORAGE EXTERNAL, ALTER vector SET STATISTICS 0"
        )


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete="CASCADE")


def _spacer() -> list[sa.Column[bytes]]:
    """Pushes the columns behind it to SQLite's overflow pages; see facespan.store.tables."""
    if op.get_bind().dialect.name != "sqlite":
        return []
    page = op.get_bind().exec_driver_sql("PRAGMA page_size").scalar_one()
    return [sa.Column("spacer", sa.LargeBinary, server_default=sa.text(f"(zeroblob({page}))"))]
