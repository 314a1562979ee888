"""A decision with its reason."""

from facespan.decisions.cohort import MIN_SUBJECTS
from facespan.decisions.matching import Criterion
from facespan.schemas.matching import Cause, Decision, Outcome
from facespan.spaces.space import Space
from facespan.subspace.basis import UNKNOWN_QUALITY, Subspace

REASONS: dict[Cause, str] = {
    "empty_gallery": "The gallery has no subjects.",
    "too_few_subjects": (
        f"This space learns its threshold from a gallery of {MIN_SUBJECTS} or more subjects. "
        "Enroll more, or give a maximum angle of your own."
    ),
    "too_far": "The faces are not alike enough to rule out a stranger.",
    "tie": "Several subjects are about equally near. If they are one person, merge them.",
    "poor_faces": (
        "Faces of this quality seldom match at this false match rate, even if they show the same "
        "person. Send more photos, or clearer ones."
    ),
    "not_aligned": (
        "The images are too poor for a match, probably because they are not aligned as the model "
        "expects. Send crops that are aligned to the ArcFace template, or whole photos with the "
        "crop setting `detect`."
    ),
    "suspended": "The face is that of a suspended subject.",
    "unconfirmed": (
        "The face matches only samples that were added by a key without the scope `enroll`. If "
        "those are right, enroll them again with that scope."
    ),
}


def outcome(cause: Cause | None, chance: float | None, criterion: Criterion) -> Outcome:
    """A match, unless there is a cause for none."""
    decision: Decision = "uncalibrated" if cause == "too_few_subjects" else "unknown"
    return Outcome(
        decision=decision if cause else "match",
        cause=cause,
        reason=REASONS[cause] if cause else None,
        false_match_chance=chance,
        false_match_rate=criterion.rate if criterion.max_angle is None else None,
    )


def why_no_match(
    space: Space,
    probe: Subspace,
    subject: Subspace,
    angle: float,
    threshold: float | None,
    criterion: Criterion,
) -> Cause:
    """Blame the images where a typical genuine pair of their quality would have failed too."""
    if threshold is None:
        return "too_few_subjects"
    if angle <= threshold:
        return "unconfirmed"
    if space.card is None or criterion.max_angle is not None:
        return "too_far"
    is_known = UNKNOWN_QUALITY not in (probe.quality, subject.quality)
    if not is_known or space.card.scores.genuine_angle(probe, subject) <= threshold:
        return "too_far"
    return "not_aligned" if space.settings.crop == "aligned" else "poor_faces"
