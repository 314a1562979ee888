"""How much a gallery holds."""

import sqlalchemy as sa

from facespan.store.galleries import Gallery
from facespan.store.tables import sample_faces, samples, subjects
from facespan.store.visits.removing import WITH_VECTORS
from facespan.store.visits.tables import visits

_SUBJECTS, _VISITS = (
    sa.select(sa.func.count()).select_from(table).where(table.c.gallery_id == sa.bindparam("id"))
    for table in (subjects, visits)
)
KINDS = {
    "subjects": _SUBJECTS,
    "samples": _SUBJECTS.join(samples),
    "faces": _SUBJECTS.join(samples).join(sample_faces),
    "visits": _VISITS,
    "visit_faces": _VISITS.where(WITH_VECTORS),
}


def count(connection: sa.Connection, gallery: Gallery) -> dict[str, int]:
    this = {"id": gallery.id}
    return {kind: connection.execute(query, this).scalar_one() for kind, query in KINDS.items()}
