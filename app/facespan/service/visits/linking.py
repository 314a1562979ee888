"""Link an unknown visit to the earlier unknown visits of the same person."""

import numpy as np

from facespan.service.context import Service
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.store.galleries import Gallery
from facespan.store.visits import reading
from facespan.subspace.angles import principal_angles
from facespan.subspace.basis import UNKNOWN_QUALITY, Subspace

# The latest unknown visits that are searched. It bounds the work for each visit.
SEARCHED = 1000
# Poor faces from one camera, such as the backs of heads, look alike whoever they belong to.
MIN_QUALITY = 0.7


def find_visitor(
    service: Service, gallery: Gallery, space: Space, probe: Subspace, rate: float | None
) -> str | None:
    """The visitor of the nearest unknown visit, if that matches.

    Naming one visit names all that are linked to it, so a link needs the false match rate too.
    """
    if _is_poor(probe):
        return None
    with stage("link"):
        with service.database.read() as connection:
            unknown = reading.latest_unknown(connection, gallery, SEARCHED)
        if not (earlier := [(visitor, each) for visitor, each in unknown if not _is_poor(each)]):
            return None
        # Visits nearly always have rank 1, where the largest overlap is the smallest angle.
        overlaps = [np.square(subspace.basis @ probe.basis.T).sum() for _, subspace in earlier]
        visitor, nearest = earlier[np.argmax(overlaps)]
        scores = service.thresholds.model(space, gallery).between(probe, [nearest])
    if scores is None:
        return None
    chance = scores.chance(principal_angles(probe.basis, nearest.basis)[:1], len(earlier))
    return visitor if chance[0] <= rate_in_force(rate, gallery) else None


def find_visitor_early(service: Service, gallery: Gallery, visit_id: str) -> str | None:
    """For an unknown visit that a user names before it has ended, and so before it is linked."""
    with service.database.snapshot() as connection:
        visit = reading.get(connection, gallery, visit_id)
        subspace = reading.subspace(connection, visit)
    is_unknown = visit.subject_id is None and visit.verdict != "spoof"
    if not (visit.ongoing and is_unknown and visit.fingerprint == gallery.fingerprint):
        return None
    return find_visitor(service, gallery, service.spaces.of(gallery), subspace, None)


def _is_poor(subspace: Subspace) -> bool:
    return UNKNOWN_QUALITY < subspace.quality < MIN_QUALITY
