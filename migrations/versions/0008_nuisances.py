"""The nuisances of each stored set, and the mapper that a gallery's bases were made with.

No gallery has one yet. The server computes the bases again when it starts, since that takes the
models' cards; see `facespan.service.models.remapping`.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("galleries", sa.Column("mapped_by", sa.Text, nullable=False, server_default=""))
    op.add_column("galleries", sa.Column("remapping", sa.JSON(none_as_null=True)))
    for table in ("subjects", "visits"):
        op.add_column(table, sa.Column("nuisances", sa.LargeBinary))
