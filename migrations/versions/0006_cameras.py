"""The cameras, and what was last reported of each."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "cameras",
        sa.Column("gallery_id", Id, nullable=False),
        sa.Column("name", Name, nullable=False),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("since", sa.BigInteger, nullable=False),
        sa.Column("reported_at", sa.BigInteger, nullable=False),
        sa.Column("last_frame_at", sa.BigInteger),
        sa.Column("reason", sa.Text),
        sa.PrimaryKeyConstraint("gallery_id", "name", name="pk_cameras"),
        sa.ForeignKeyConstraint(
            ["gallery_id"], ["galleries.id"], name="fk_cameras_gallery_id", ondelete="CASCADE"
        ),
    )
