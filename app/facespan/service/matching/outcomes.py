"""A decision with its reason."""

from facespan.decisions.cohort import MIN_SUBJECTS
from facespan.schemas.matching import Cause, Decision, DecisionOptions, Outcome

REASONS: dict[Cause, str] = {
    "empty_gallery": "The gallery has no subjects.",
    "too_few_subjects": (
        f"This space learns its threshold from a gallery of {MIN_SUBJECTS} or more subjects. "
        "Enroll more, or give a maximum angle of your own."
    ),
    "too_far": "The faces are not alike enough to rule out a stranger.",
    "tie": "Several subjects match about equally well. If they are one person, merge them.",
}


def outcome(
    cause: Cause | None, chance: float | None, rate: float, options: DecisionOptions
) -> Outcome:
    """A match, unless there is a cause for none."""
    decision: Decision = "uncalibrated" if cause == "too_few_subjects" else "unknown"
    return Outcome(
        decision=decision if cause else "match",
        cause=cause,
        reason=REASONS[cause] if cause else None,
        false_match_chance=chance,
        false_match_rate=rate if options.max_angle is None else None,
    )
