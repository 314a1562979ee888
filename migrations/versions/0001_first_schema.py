"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _required(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def _optional(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in columns.items()]


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete="CASCADE")


def _spacer() -> list[sa.Column[Any]]:
    """Pushes the columns behind it to SQLite's overflow pages; see facespan.store.tables."""
    if op.get_bind().dialect.name != "sqlite":
        return []
    page = op.get_bind().exec_driver_sql("PRAGMA page_size").scalar_one()
    return [sa.Column("spacer", sa.LargeBinary, server_default=sa.text(f"(zeroblob({page}))"))]


def upgrade() -> None:
    op.create_table(
        "mappers",
        *_required(id=Id, name=Name, status=sa.Text, progress=sa.Double, settings=sa.JSON),
        *_optional(metrics=sa.JSON, error=sa.Text, lease_until=sa.Double),
        *_required(created_at=sa.Double),
        *_optional(digest=sa.Text, file=sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_mappers"),
        sa.UniqueConstraint("name", name="uq_mappers_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "galleries",
        *_required(id=Id, name=Name, settings=sa.JSON, fingerprint=sa.Text),
        *_optional(mapper_id=Id),
        *_required(version=sa.BigInteger, subjects=sa.BigInteger, last_number=sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_galleries"),
        sa.UniqueConstraint("name", name="uq_galleries_name"),
        sa.ForeignKeyConstraint(["mapper_id"], ["mappers.id"], name="fk_galleries_mapper_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "subjects",
        *_required(
            id=Id, gallery_id=Id, version=sa.BigInteger, number=sa.BigInteger, draw=sa.Integer
        ),
        *_required(enrolled_at=sa.Double, samples=sa.Integer, size=sa.Integer),
        *_required(quality=sa.Double, rank=sa.Integer),
        *_spacer(),
        *_required(name=sa.Text, metadata=sa.JSON, basis=sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_subjects"),
        sa.Index("ix_subjects_gallery_id_number", "gallery_id", "number"),
        _owned_by("subjects", "gallery_id", "galleries"),
        sa.Index("ix_subjects_gallery_id_version_id", "gallery_id", "version", "id"),
        sa.Index("ix_subjects_gallery_id_draw_id", "gallery_id", "draw", "id"),
        sa.Index("ix_subjects_gallery_id_enrolled_at", "gallery_id", "enrolled_at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samples",
        *_required(subject_id=Id),
        *_spacer(),
        *_required(details=sa.JSON, vectors=sa.LargeBinary),
        sa.PrimaryKeyConstraint("subject_id", name="pk_samples"),
        _owned_by("samples", "subject_id", "subjects"),
    )
    op.create_table(
        "erasures",
        *_required(gallery_id=Id, version=sa.BigInteger, subject_id=Id),
        sa.PrimaryKeyConstraint("gallery_id", "version", "subject_id", name="pk_erasures"),
        _owned_by("erasures", "gallery_id", "galleries"),
    )
    op.create_table(
        "keys",
        *_required(id=sa.Text, digest=sa.Text, name=sa.Text, scopes=sa.JSON),
        *_optional(galleries=sa.JSON),
        *_required(created_at=sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_keys"),
        sa.UniqueConstraint("digest", name="uq_keys_digest"),
    )
    op.create_table(
        "audit",
        *_required(id=Id, at=sa.Double, action=sa.Text, key_id=sa.Text, key_name=sa.Text),
        *_optional(request_id=sa.Text, gallery=sa.Text, subject_id=Id),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
        sqlite_autoincrement=True,
    )
    if op.get_bind().dialect.name == "postgresql":
        # Floats do not compress, so Postgres is told not to try.
        op.execute("ALTER TABLE subjects ALTER basis SET STORAGE EXTERNAL")
        op.execute("ALTER TABLE samples ALTER vectors SET STORAGE EXTERNAL")
        # ANALYZE would copy sample values into pg_statistic, where they outlive an erasure.
        op.execute("ALTER TABLE subjects ALTER name SET STATISTICS 0, ALTER basis SET STATISTICS 0")
        op.execute("ALTER TABLE samples ALTER vectors SET STATISTICS 0")
