"""One against many: rank a gallery's subjects for a probe."""

from facespan.decisions.naming import best_matches
from facespan.decisions.scores import CONSIDERED
from facespan.schemas.candidates import Candidate
from facespan.schemas.matching import (
    Cause,
    Identification,
    IdentifyOptions,
    Ranking,
)
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.sets import Probe, build_probe
from facespan.service.matching.candidates import Search
from facespan.service.matching.liveness import apply_liveness, check_liveness, faces_shown
from facespan.service.matching.outcomes import outcome, why_too_far
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.rebuilt import retry_after_rebuild
from facespan.spaces.space import Space
from facespan.store.galleries import Gallery
from facespan.subspace.basis import Subspace

# The most subjects that are listed as tied.
MAX_TIED = 100


@retry_after_rebuild
def identify(
    service: Service, gallery_name: str, inputs: Inputs, options: IdentifyOptions
) -> Identification:
    gallery, space = service.gallery_and_space(gallery_name)
    probe = build_probe(service, space, inputs, options)
    return identify_probe(service, gallery, space, probe, options)


def identify_probe(
    service: Service, gallery: Gallery, space: Space, probe: Probe, options: IdentifyOptions
) -> Identification:
    ranking = rank(service, gallery, space, probe.subspace, options)
    liveness = check_liveness(service, gallery, options.liveness, faces_shown(probe))
    return apply_liveness(Identification(**dict(ranking), inputs=probe.reports), liveness)


def rank(
    service: Service, gallery: Gallery, space: Space, probe: Subspace, options: IdentifyOptions
) -> Ranking:
    """Rank the gallery's subjects for a probe, and decide."""
    for considered in (CONSIDERED, MAX_TIED):
        search = Search(service, gallery, space, probe, max(options.top_k, considered))
        nearest = search.candidates(options)
        matches = _best_matches(nearest[:considered])
        if len(matches) < considered:
            break

    cause: Cause | None
    if matches:
        cause = "tie" if len(matches) > 1 else None
    elif not nearest:
        cause = "empty_gallery"
    elif nearest[0].threshold is None:
        cause = "too_few_subjects"
    else:
        cause = why_too_far(
            space, probe, search.subjects[0].subspace, nearest[0].threshold, options
        )
    best = matches[0] if matches else 0
    chance = nearest[best].false_match_chance if nearest else None
    return Ranking(
        **dict(outcome(cause, chance, rate_in_force(options.false_match_rate, gallery), options)),
        subject=None if cause else nearest[best].subject,
        tied=[nearest[place].subject for place in matches if cause],
        candidates=nearest[: max(options.top_k, best + 1)],
    )


def _best_matches(nearest: list[Candidate]) -> list[int]:
    thresholds = [each.threshold for each in nearest if each.threshold is not None]
    return best_matches([each.angle for each in nearest], thresholds) if thresholds else []
