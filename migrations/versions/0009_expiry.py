"""When a subject expires, and since when a gallery has its strangers' visits."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column(
        "galleries",
        sa.Column("strangers_kept_since", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.add_column("subjects", sa.Column("expires_at", sa.Double))
    expiring = sa.text("expires_at IS NOT NULL")
    op.create_index(
        "ix_subjects_expires_at_gallery_id",
        "subjects",
        ["expires_at", "gallery_id"],
        sqlite_where=expiring,
        postgresql_where=expiring,
    )
