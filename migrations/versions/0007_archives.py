"""The hashes of the names that were erased from archives, and when visits were last removed."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "galleries",
        sa.Column("visits_removed_at", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.create_table(
        "erased_names",
        sa.Column(
            "gallery_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False
        ),
        sa.Column("digest", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("gallery_id", "digest", name="pk_erased_names"),
        sa.ForeignKeyConstraint(
            ["gallery_id"], ["galleries.id"], name="fk_erased_names_gallery_id", ondelete="CASCADE"
        ),
    )
