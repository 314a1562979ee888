"""Link an unknown visit to the earlier unknown visits of the same person."""

import numpy as np

from facespan.decisions.matching import Criterion, compare
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery
from facespan.store.visits import reading
from facespan.subspace.basis import UNKNOWN_QUALITY, Subspace

# The latest unknown visits that are searched. It bounds the work for each visit.
SEARCHED = 1000
# Poor faces from one camera, such as the backs of heads, look alike whoever they belong to.
MIN_QUALITY = 0.7


def find_visitor(gallery: OpenGallery, probe: Subspace, rate: float | None) -> str | None:
    """The visitor of the nearest unknown visit, if that matches.

    Naming one visit names all that are linked to it, so a link needs the false match rate too.
    """
    if _is_poor(probe):
        return None
    with stage("link"):
        with gallery.read() as state:
            unknown = reading.latest_unknown(state.connection, state.gallery, SEARCHED)
        if not (earlier := [(visitor, each) for visitor, each in unknown if not _is_poor(each)]):
            return None
        # Visits nearly always have rank 1, where the largest overlap is the smallest angle.
        overlaps = [np.square(subspace.basis @ probe.basis.T).sum() for _, subspace in earlier]
        visitor, nearest = earlier[np.argmax(overlaps)]
        model = gallery.service.thresholds.model(gallery.space, gallery.stored)
        search = compare(model, probe, [nearest]).as_search(len(earlier))
    return (
        visitor if search.decide(Criterion(rate_in_force(rate, gallery.settings))).matches else None
    )


def find_visitor_early(gallery: OpenGallery, visit_id: str) -> str | None:
    """For an unknown visit that a user names before it has ended, and so before it is linked."""
    with gallery.snapshot() as state:
        visit = reading.get(state.connection, state.gallery, visit_id)
        subspace = reading.subspace(state.connection, visit)
    is_unknown = visit.subject_id is None and visit.verdict != "spoof"
    if not (visit.ongoing and is_unknown and visit.fingerprint == gallery.stored.fingerprint):
        return None
    return find_visitor(gallery, subspace, None)


def _is_poor(subspace: Subspace) -> bool:
    return UNKNOWN_QUALITY < subspace.quality < MIN_QUALITY
