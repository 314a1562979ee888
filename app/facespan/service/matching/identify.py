"""One against many: rank a gallery's subjects for a probe."""

from dataclasses import dataclass
from typing import TypeVar

from facespan.decisions.scores import CONSIDERED
from facespan.schemas.matching import Cause, Identification, IdentifyOptions, Ranking
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.path import Probe
from facespan.service.matching.candidates import Search
from facespan.service.matching.liveness import apply_liveness, check_liveness
from facespan.service.matching.outcomes import outcome, why_no_match
from facespan.service.matching.thresholds import criterion_of, rate_in_force
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.subspace.basis import Subspace

# The most subjects that are listed as tied.
MAX_TIED = 100

Answer = TypeVar("Answer", bound=Ranking)


@dataclass(frozen=True)
class Recognition:
    ranking: Ranking
    subject_ids: list[int]
    """Whom the probe was taken for, named or not. A suspended subject comes first."""
    candidate_ids: list[int]


def identify(gallery: OpenGallery, inputs: Inputs, options: IdentifyOptions) -> Identification:
    return identify_probe(gallery, gallery.intake(options).probe(inputs), options)


def identify_probe(gallery: OpenGallery, probe: Probe, options: IdentifyOptions) -> Identification:
    ranking = rank(gallery, probe.subspace, options).ranking
    liveness = check_liveness(gallery, options.liveness, probe.shown)
    answer = Identification(**dict(ranking), inputs=probe.reports)
    return disclosed(gallery, apply_liveness(answer, liveness))


def disclosed(gallery: OpenGallery, answer: Answer) -> Answer:
    """A key that cannot read subjects gets metadata only of the one who is named.

    The match must hold at the gallery's own rate, since a loose one names anybody's nearest.
    """
    if gallery.caller.may("enroll") or gallery.caller.may("export"):
        return answer
    is_sure = (answer.false_match_chance or 0) <= rate_in_force(None, gallery.settings)
    candidates = [
        each if is_sure and each.subject == answer.subject else each.without_metadata()
        for each in answer.candidates
    ]
    return answer.model_copy(update={"candidates": candidates})


def rank(
    gallery: OpenGallery,
    probe: Subspace,
    options: IdentifyOptions,
    change: Transaction | None = None,
) -> Recognition:
    """Rank the gallery's subjects for a probe, and decide."""
    gallery.refuse_archive()
    criterion = criterion_of(options, gallery.settings)
    for considered in (CONSIDERED, MAX_TIED):
        search = Search(gallery, probe, max(options.top_k, considered), change=change)
        nearest = search.decide(criterion)
        if len(nearest.decision.contenders) < considered:
            break
    candidates, matches = nearest.candidates, nearest.decision.matches[:MAX_TIED]
    matched = [nearest.subjects[place].id for place in matches]
    barring = [each.id for each in nearest.barring(matched[0] if matched else None)]
    cause: Cause | None
    if barring:
        cause = "suspended"
    elif matches:
        cause = "tie" if len(matches) > 1 else None
    elif not candidates:
        cause = "empty_gallery"
    else:
        other, threshold = nearest.subjects[0].subspace, nearest.decision.thresholds[0]
        cause = why_no_match(gallery.space, probe, other, candidates[0].angle, threshold, criterion)
    best = matches[0] if matches else 0
    chance, shown = (
        candidates[best].false_match_chance if candidates and not barring else None,
        max(options.top_k, best + 1),
    )
    ranking = Ranking(
        **dict(outcome(cause, chance, criterion)),
        subject=None if cause else candidates[best].subject,
        tied=[candidates[place].subject for place in matches if cause == "tie"],
        candidates=candidates[:shown],
    )
    return Recognition(ranking, barring + matched, [each.id for each in nearest.subjects[:shown]])
