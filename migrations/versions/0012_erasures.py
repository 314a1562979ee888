"""The list of erasures, and the uids by which it knows subjects."""

import sqlalchemy as sa
from alembic import op

from facespan.store.erasure import marks

revision = "0012"
down_revision = "0011"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# A sample that was moved here does not say who this subject is: in an older export it is still
# someone else's. One that came with a merge does.
UIDS_FROM_SAMPLES = f"""
    INSERT INTO subject_uids SELECT DISTINCT subject_id, public_id || '{marks.SAMPLE_TO_UID}'
    FROM samples WHERE substr(public_id, 1, {len(marks.COUNTED)}) != '{marks.COUNTED}'
    AND NOT EXISTS (SELECT 1 FROM subjects WHERE subjects.id = samples.moved_from)
"""
WITHOUT_UID = """
    SELECT id, name, enrolled_at FROM subjects
    WHERE NOT EXISTS (SELECT 1 FROM subject_uids WHERE subject_id = subjects.id)
"""


def upgrade() -> None:
    uids = op.create_table(
        "subject_uids",
        sa.Column("subject_id", Id, nullable=False),
        sa.Column("uid", Name, nullable=False),
        sa.PrimaryKeyConstraint("subject_id", "uid", name="pk_subject_uids"),
        sa.ForeignKeyConstraint(
            ["subject_id"], ["subjects.id"], name="fk_subject_uids_subject_id", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )
    op.execute(UIDS_FROM_SAMPLES)
    rest = [
        {"subject_id": subject_id, "uid": uid}
        for subject_id, name, enrolled_at in op.get_bind().exec_driver_sql(WITHOUT_UID)
        for uid in marks.of_older_subject(name, enrolled_at, [])
    ]
    op.bulk_insert(uids, rest)
    op.create_index("ix_subject_uids_uid", "subject_uids", ["uid"])

    entries = op.create_table(
        "erasure_entries",
        sa.Column("number", Id, nullable=False, autoincrement=False),
        sa.Column("id", Name, nullable=False),
        sa.Column("receipt", Name, nullable=False),
        sa.Column("entry", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_erasure_entries"),
        sa.UniqueConstraint("id", name="uq_erasure_entries_id"),
        sa.Index("ix_erasure_entries_receipt", "receipt"),
    )
    origin = {"id": marks.new_id(), "receipt": ""}
    op.bulk_insert(entries, [origin | {"number": 1, "entry": origin}])
    op.create_table(
        "erased_marks",
        sa.Column("mark", Name, nullable=False),
        sa.Column("spared", Name, nullable=False),
        sa.PrimaryKeyConstraint("mark", name="pk_erased_marks"),
        sqlite_with_rowid=False,
    )
