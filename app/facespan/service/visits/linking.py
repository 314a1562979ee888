"""Link an unknown visit to the earlier unknown visits of the same person."""

from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.search.visits import Visits
from facespan.service.visits.samples import subspace_of_visit
from facespan.store.visits import reading
from facespan.store.visits.rows import StoredVisit
from facespan.subspace.basis import UNKNOWN_QUALITY, Subspace

NEAREST = 40  # The visits that are looked at. A regular visitor may match thousands.
# Poor faces from one camera, such as the backs of heads, look alike whoever they belong to.
MIN_QUALITY = 0.7


def find_visitor(gallery: OpenGallery, probe: Subspace, rate: float | None) -> str | None:
    """The visitor of the nearest unknown visit that matches, among all that are stored.

    Naming one visit names all that are linked to it, so a link needs the false match rate too.
    """
    if _is_poor(probe):
        return None
    with stage("link"):
        rate = rate_in_force(rate, gallery.settings)
        matches = Visits(gallery).searched.one_pass(probe, rate, NEAREST).matches
        numbers = [each.number for each in matches if not _is_poor(each.subspace)]
        with gallery.read() as state:
            visits = reading.by_number(state.connection, numbers)
    return next((each.visitor for each in visits if _may_be_linked(each)), None)


def find_visitor_early(gallery: OpenGallery, state: Transaction, visit: StoredVisit) -> str | None:
    """For an unknown visit that a user names before it has ended, and so before it is linked."""
    if not visit.ongoing or visit.named_by_user or visit.subject_id or visit.verdict == "spoof":
        return None
    subspace = subspace_of_visit(gallery, state, visit)
    return find_visitor(gallery, subspace, None) if subspace else None


def _is_poor(subspace: Subspace) -> bool:
    return UNKNOWN_QUALITY < subspace.quality < MIN_QUALITY


def _may_be_linked(visit: StoredVisit) -> bool:
    return not (visit.subject_id or visit.ongoing or visit.verdict == "spoof")
