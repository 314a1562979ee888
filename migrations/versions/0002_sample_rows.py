"""A row for each sample, kept faces, suspension, folded names, and each gallery's versions."""

from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

from facespan.store import format_1, names

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

BATCH_SUBJECTS = 100

galleries = sa.table("galleries", sa.column("id"), sa.column("settings", sa.JSON))
subjects = sa.table(
    "subjects",
    *map(sa.column, ["id", "gallery_id", "enrolled_at", "name", "folded_name", "folded_checksum"]),
)
sample_sets = sa.table(
    "sample_sets", sa.column("subject_id"), sa.column("details", sa.JSON), sa.column("vectors")
)


def upgrade() -> None:
    connection = op.get_bind()
    is_sqlite = connection.dialect.name == "sqlite"
    page_size = connection.exec_driver_sql("PRAGMA page_size").scalar_one() if is_sqlite else 0
    op.rename_table("samples", "sample_sets")
    if not is_sqlite:
        op.execute("ALTER INDEX pk_samples RENAME TO pk_sample_sets")
    _create_tables(page_size)
    _add_columns()
    if not is_sqlite:
        # A PNG does not compress, and ANALYZE would copy values to where no erasure reaches.
        op.execute("ALTER TABLE sample_faces ALTER png SET STORAGE EXTERNAL")
        op.execute("ALTER TABLE samples ALTER vector SET STORAGE EXTERNAL")
        op.execute("ALTER TABLE sample_faces ALTER png SET STATISTICS 0")
        op.execute("ALTER TABLE samples ALTER name SET STATISTICS 0, ALTER vector SET STATISTICS 0")
        op.execute("ALTER TABLE subjects ALTER folded_name SET STATISTICS 0")
    _convert_subjects(connection, _name_the_model(connection), page_size)
    op.drop_table("sample_sets")
    op.create_index("ix_samples_subject_id_id", "samples", ["subject_id", "id"])
    op.create_index("ix_samples_public_id", "samples", ["public_id"])
    moved = sa.text("moved_from IS NOT NULL")
    op.create_index(
        "ix_samples_moved_from",
        "samples",
        ["moved_from"],
        sqlite_where=moved,
        postgresql_where=moved,
    )
    op.create_index(
        "ix_subjects_gallery_id_folded_checksum", "subjects", ["gallery_id", "folded_checksum"]
    )
    op.execute("UPDATE galleries SET searchable = subjects")
    op.execute("INSERT INTO gallery_versions SELECT id, version FROM galleries")


def _required(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete="CASCADE")


def _spacer(page_size: int) -> list[sa.Column[Any]]:
    """Pushes the columns behind it to SQLite's overflow pages; see facespan.store.tables."""
    zeros = sa.text(f"(zeroblob({page_size}))")
    return [sa.Column("spacer", sa.LargeBinary, server_default=zeros)] if page_size else []


def _create_tables(page_size: int) -> None:
    op.create_table(
        "gallery_versions",
        *_required(gallery_id=Id, version=sa.BigInteger),
        sa.PrimaryKeyConstraint("gallery_id", "version", name="pk_gallery_versions"),
        _owned_by("gallery_versions", "gallery_id", "galleries"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "samples",
        *_required(id=Id, subject_id=Id, public_id=Name, source=sa.BigInteger),
        *_required(added_at=sa.Double, quality=sa.Double),
        sa.Column("time", sa.Double),
        sa.Column("moved_from", Id),
        sa.Column("moved_version", sa.BigInteger),
        *_spacer(page_size),
        sa.Column("name", sa.Text),
        *_required(vector=sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_samples"),
        _owned_by("samples", "subject_id", "subjects"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sample_faces",
        *_required(sample_id=Id),
        *_spacer(page_size),
        *_required(png=sa.LargeBinary),
        sa.PrimaryKeyConstraint("sample_id", name="pk_sample_faces"),
        _owned_by("sample_faces", "sample_id", "samples"),
    )


def _add_columns() -> None:
    for table, name, kind, default in (
        ("galleries", "searchable", sa.BigInteger, sa.text("0")),
        ("subjects", "suspended", sa.Boolean, sa.false()),
        ("subjects", "folded_name", Name, sa.text("''")),
        ("subjects", "folded_checksum", sa.Integer, sa.text("0")),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))


def _name_the_model(connection: sa.Connection) -> set[int]:
    """Write the model into the settings of `embedding` galleries, and return their ids."""
    embedding = set()
    for gallery_id, settings in connection.execute(sa.select(galleries)).all():
        if settings["space"] == "embedding":
            update = sa.update(galleries).where(galleries.c.id == gallery_id)
            connection.execute(update.values(settings=settings | {"model": format_1.MODEL}))
            embedding.add(gallery_id)
    return embedding


def _convert_subjects(connection: sa.Connection, embedding: set[int], page_size: int) -> None:
    """Old rows are deleted batch by batch, so that SQLite reuses their pages for the new ones."""
    columns = ["subject_id", "public_id", "source", "added_at", "quality", "name", "vector"]
    columns += ["spacer"] if page_size else []
    insert = sa.insert(sa.table("samples", *map(sa.column, columns)))
    rename = sa.update(subjects).where(subjects.c.id == sa.bindparam("subject"))
    batch = (
        sa.select(*subjects.c["gallery_id", "enrolled_at", "name"], sample_sets)
        .join_from(sample_sets, subjects, subjects.c.id == sample_sets.c.subject_id)
        .order_by(sample_sets.c.subject_id)
        .limit(BATCH_SUBJECTS)
    )
    after = 0
    while rows := connection.execute(
        batch.where(sample_sets.c.subject_id > after, subjects.c.id > after)
    ).all():
        converted = sample_sets.c.subject_id.between(after, rows[-1].subject_id)
        connection.execute(sa.delete(sample_sets).where(converted))
        for row in rows:
            connection.execute(insert, _samples(row, row.gallery_id in embedding, page_size))
        connection.execute(rename, [_folded(row.name, row.subject_id) for row in rows])
        after = rows[-1].subject_id


def _folded(name: str, subject_id: int) -> dict[str, Any]:
    columns = names.columns(name)
    return {"subject": subject_id} | {
        key: columns[key] for key in ("folded_name", "folded_checksum")
    }


def _samples(row: Any, has_quality: bool, page_size: int) -> list[dict[str, Any]]:
    vectors = np.frombuffer(row.vectors, "<f4").reshape(len(row.details), -1)
    qualities = format_1.qualities(vectors) if has_quality else np.zeros(len(vectors))
    return [
        {
            "subject_id": row.subject_id,
            "public_id": public_id,
            "source": source,
            "added_at": row.enrolled_at,
            "quality": quality,
            "name": names.storable(name),
            "vector": vector.tobytes(),
            "spacer": _fitted_spacer(
                page_size, vector.nbytes + len((names.storable(name) or "").encode())
            ),
        }
        for (public_id, source, name), vector, quality in zip(
            row.details, vectors, qualities.tolist(), strict=True
        )
    ]


def _fitted_spacer(page_size: int, personal_bytes: int) -> bytes:
    """See facespan.store.samples."""
    least = page_size // 8
    return bytes(least + -(least + personal_bytes) % (page_size - 4)) if page_size else b""
