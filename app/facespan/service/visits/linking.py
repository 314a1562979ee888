"""Link an unknown visit to the earlier unknown visits of the same person."""

import numpy as np

from facespan.decisions.matching import Criterion, compare
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits.samples import subspace_of_visit
from facespan.store.visits import reading
from facespan.store.visits.rows import StoredVisit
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


def find_visitor_early(gallery: OpenGallery, state: Transaction, visit: StoredVisit) -> str | None:
    """For an unknown visit that a user names before it has ended, and so before it is linked."""
    if not visit.ongoing or visit.named_by_user or visit.subject_id or visit.verdict == "spoof":
        return None
    subspace = subspace_of_visit(gallery, state, visit)
    return find_visitor(gallery, subspace, None) if subspace else None


def _is_poor(subspace: Subspace) -> bool:
    return UNKNOWN_QUALITY < subspace.quality < MIN_QUALITY
