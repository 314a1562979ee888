"""How much a gallery holds."""

import sqlalchemy as sa

from facespan.store.galleries import Gallery
from facespan.store.tables import sample_faces, samples, subjects
from facespan.store.visits.removing import WITH_VECTORS
from facespan.store.visits.tables import visits


def count(connection: sa.Connection, gallery: Gallery) -> dict[str, int]:
    own_subjects, own_visits = (
        sa.select(sa.func.count()).select_from(table).where(table.c.gallery_id == gallery.id)
        for table in (subjects, visits)
    )
    queries = {
        "subjects": own_subjects,
        "samples": own_subjects.join(samples),
        "faces": own_subjects.join(samples).join(sample_faces),
        "visits": own_visits,
        "visit_faces": own_visits.where(WITH_VECTORS),
    }
    return {name: connection.execute(query).scalar_one() for name, query in queries.items()}
