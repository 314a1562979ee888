"""What a ranking makes of a visit, when it is recorded and when it is decided again."""

from dataclasses import replace

from facespan.service.matching.identify import Recognition
from facespan.service.visits import looks
from facespan.store.visits.rows import StoredVisit

CANDIDATES = 3
NOT_SURE_YET = "The nearest subject is not near enough for a visit that is judged more than once."


def decided(visit: StoredVisit, found: Recognition, why_not_live: str | None) -> StoredVisit:
    """The visit with the decision on its latest set, which was judged at the whole rate."""
    ranking = found.ranking
    candidates = zip(found.candidate_ids, ranking.candidates, strict=True)
    judged = replace(
        visit,
        # A visit that has once matched a subject is erased with them, whatever later sets show.
        subject_id=next(iter(found.subject_ids), visit.subject_id),
        decision=ranking.decision,
        cause=ranking.cause,
        reason=ranking.reason,
        candidates=[(id_, each.angle, each.false_match_chance) for id_, each in candidates],
    )
    if why_not_live:
        return replace(judged, decision="unknown", cause="not_live", reason=why_not_live)
    # Confirming a name is no further chance of a false match, so it needs no share of the rate.
    if ranking.decision != "match" or judged.subject_id == visit.named_id:
        return judged
    share = looks.ongoing_share(visit.looks) if visit.ongoing else looks.final_share(visit.looks)
    if (ranking.false_match_chance or 0) <= share * (ranking.false_match_rate or 0):
        return judged
    return replace(judged, decision="unknown", cause="too_far", reason=NOT_SURE_YET)
