"""Secret columns hold bytes, and the database records which keys they are encrypted with."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TEXTS = {
    "mappers": ["settings", "error"],
    "subjects": ["metadata"],
    "samples": ["name"],
    "visits": ["candidates"],
}


def upgrade() -> None:
    keys = op.create_table(
        "encryption_keys",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("writable", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_encryption_keys"),
    )
    op.bulk_insert(keys, [{"id": "", "writable": True}])  # All that is stored so far is plain.
    op.create_table(
        "conversions",
        sa.Column("id", Id, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("lease_until", sa.Double, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_conversions"),
        sqlite_autoincrement=True,
    )
    if op.get_bind().dialect.name == "sqlite":
        return  # Any of its columns takes bytes.
    for table, columns in TEXTS.items():
        for column in columns:
            op.execute(
                f"ALTER TABLE {table} ALTER {column} TYPE bytea "
                f"USING convert_to(CAST({column} AS text), 'UTF8')"
            )
    # ANALYZE would copy values to where no erasure and no conversion reaches.
    others = {"mappers": ["file"], "subjects": ["nuisances"], "visits": ["nuisances"]}
    for table, columns in [*TEXTS.items(), *others.items()]:
        for column in columns:
            op.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")
