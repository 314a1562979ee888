"""The hashes of the names that were erased from archives."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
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
