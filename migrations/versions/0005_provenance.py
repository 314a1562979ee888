"""Where each sample came from, whom each visit was recognised as, and which visits were erased."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIE_MARGIN = 0.1  # In radians. It takes in every subject that revision 0004 counted as tied.
# The causes of revision 0004's visits, by how their reasons start.
CAUSES = {
    "The gallery has no": "empty_gallery",
    "This space learns": "too_few_subjects",
    "The faces are not alike": "too_far",
    "The nearest subject": "too_far",
    "Several subjects": "tie",
    "Faces of this quality": "poor_faces",
    "The images are too poor": "not_aligned",
    "The set seems": "not_live",
    "Liveness cannot": "not_live",
    "It is not clear": "not_live",
}
PARTIAL_INDEXES = {
    "ix_subjects_suspended": ("subjects", ["gallery_id"], "suspended"),
    "ix_samples_visit": ("samples", ["visit"], "visit IS NOT NULL"),
    "ix_visits_of_strangers": ("visits", ["gallery_id", "seen_at"], "subject_id IS NULL"),
    "ix_visits_with_vectors": ("visits", ["gallery_id", "seen_at"], "rank > 0"),
}


def upgrade() -> None:
    op.add_column(
        "galleries",
        sa.Column("visits_kept_since", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.add_column("subjects", sa.Column("exempt", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("samples", sa.Column("visit", sa.Text))
    op.add_column("visits", sa.Column("cause", sa.Text))
    for table, flag in [
        ("subjects", "awaits_samples"),
        ("subjects", "has_unconfirmed"),
        ("samples", "unconfirmed"),
        ("visits", "named_by_link"),
    ]:
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    for name, (table, columns, condition) in PARTIAL_INDEXES.items():
        where = sa.text(condition)
        op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "visit_subjects",
        sa.Column("visit", Id, nullable=False),
        sa.Column("subject_id", Id, nullable=False),
        sa.PrimaryKeyConstraint("visit", "subject_id", name="pk_visit_subjects"),
        _owned_by("visit_subjects", "visit", "visits.number"),
        _owned_by("visit_subjects", "subject_id", "subjects.id"),
        sa.Index("ix_visit_subjects_subject_id", "subject_id"),
    )
    op.create_table(
        "erased_visits",
        sa.Column("gallery_id", Id, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("erased_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("gallery_id", "id", name="pk_erased_visits"),
        _owned_by("erased_visits", "gallery_id", "galleries.id"),
        sa.Index("ix_erased_visits_gallery_id_erased_at", "gallery_id", "erased_at"),
    )
    connection = op.get_bind()
    for start, cause in CAUSES.items():
        update = sa.text("UPDATE visits SET cause = :cause WHERE reason LIKE :start")
        connection.execute(update, {"cause": cause, "start": f"{start}%"})
    op.execute(
        "UPDATE galleries SET searchable = (SELECT count(*) FROM subjects "
        "WHERE gallery_id = galleries.id AND samples > 0)"
    )
    _record_teaching(connection)
    _record_ties(connection)
    op.drop_column("visits", "sample_ids")


def _record_teaching(connection: sa.Connection) -> None:
    """A visit listed its samples. One that a user named and that has none counts as linked."""
    named = sa.text("SELECT number, gallery_id, id, sample_ids FROM visits WHERE named_by_user")
    taught = sa.text(
        "UPDATE samples SET visit = :id WHERE public_id = :sample AND "
        "(SELECT gallery_id FROM subjects WHERE subjects.id = samples.subject_id) = :gallery_id"
    )
    linked = sa.text("UPDATE visits SET named_by_link = TRUE WHERE number = :number")
    for visit in connection.execute(named.columns(sample_ids=sa.JSON)).mappings().all():
        for sample in visit["sample_ids"]:
            connection.execute(taught, {**visit, "sample": sample})
        if not visit["sample_ids"]:
            connection.execute(linked, dict(visit))


def _record_ties(connection: sa.Connection) -> None:
    ties = sa.text("SELECT number, candidates FROM visits WHERE cause = 'tie'")
    record = sa.text("INSERT INTO visit_subjects SELECT :visit, id FROM subjects WHERE id = :id")
    for number, candidates in connection.execute(ties.columns(candidates=sa.JSON)).all():
        for subject_id, angle, _ in candidates:
            if angle <= candidates[0][1] + TIE_MARGIN:
                connection.execute(record, {"visit": number, "id": subject_id})
    op.execute(
        "UPDATE visits SET subject_id = (SELECT min(subject_id) FROM visit_subjects "
        "WHERE visit = number) WHERE cause = 'tie' AND subject_id IS NULL"
    )


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [owner], name=name, ondelete="CASCADE")
