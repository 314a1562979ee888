"""How often the server's own decisions are wrong on the sets of a trial, in all and by group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from facespan.decisions.matching import ONE_AGAINST_ONE
from facespan.decisions.trials import EVERYONE, Call, Draw, count_errors, interval
from facespan.errors import Invalid
from facespan.schemas.evaluation import (
    ErrorRates,
    EvaluateOptions,
    GroupRates,
    OperatingPoint,
    OwnRate,
    Share,
)
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.open_gallery import OpenGallery
from facespan.store.subjects import Subject

# With no miss among this many people, the miss rate is under 10% (the rule of three).
ENOUGH_SUBJECTS = 30
# The probes and the stored subjects from which the typical threshold is taken.
TYPICAL_OF = 30


def error_rates(
    gallery: OpenGallery,
    draws: Sequence[Draw],
    subjects: Sequence[Subject],
    people: NDArray[np.intp],
    options: EvaluateOptions,
) -> tuple[OwnRate | None, list[ErrorRates], list[GroupRates]]:
    """The errors at the gallery's own rate, at each further rate, and in each group."""
    own: dict[Call, float] = {
        "identify": rate_in_force(None, gallery.settings),
        "verify": rate_in_force(None, gallery.settings, ONE_AGAINST_ONE),
    }
    space, searched, rates = gallery.space, gallery.stored.searchable, options.false_match_rate
    values, groups = _groups(subjects, options.group_by)
    counted = count_errors(
        draws, space.statistics, {*own.values(), *rates}, searched, people, groups
    )
    model = gallery.service.thresholds.model(space, gallery.stored)
    stored = [each.subspace for each in subjects[:TYPICAL_OF]]
    pairs = [model.between(probe, stored) for probe in draws[0].probes[:TYPICAL_OF]]
    if counted is None or not any(pairs):
        return None, [ErrorRates(false_match_rate=r, verify=None, identify=None) for r in rates], []
    probed = 0 if draws[0].probes[0] is draws[0].enrolled[0] else len(draws[0].probes)

    def point(call: Call, rate: float, group: int = EVERYONE) -> OperatingPoint:
        errors, is_member = counted[call, rate, group], (groups == group) | (group == EVERYONE)
        members, with_probe = int(is_member.sum()), int(is_member[:probed].sum())
        # Two people meet twice. If each has one set, both meetings are the same comparison.
        searches, couples = (members + with_probe + 1) // 2, members * (members - 1) // 2
        strangers, comparisons = (searches, searched) if call == "identify" else (couples, 1)
        if errors.false_matches:  # Each pair of look-alikes is one piece of evidence at most.
            strangers = min(
                strangers, errors.impostors * len(errors.confused) // errors.false_matches
            )
        misses = _share(errors.misses, errors.genuine, with_probe) if errors.genuine else None
        impostors = [each.at_large() if call == "identify" else each for each in pairs if each]
        return OperatingPoint(
            false_match_rate=rate,
            threshold=np.median([each.threshold(rate, comparisons) for each in impostors]),
            miss_rate=misses and misses.rate,
            misses=misses,
            false_matches=_share(errors.false_matches, errors.impostors, strangers),
        )

    def of_group(group: int, size: int) -> GroupRates:
        points = {call: point(call, rate, group) for call, rate in own.items()}
        return GroupRates(
            **points,
            value=values[group],
            subjects=size,
            too_small=size < ENOUGH_SUBJECTS,
            over_rate=any(each.is_over_rate for each in points.values()),
        )

    sizes = enumerate(np.bincount(groups).tolist() if options.group_by else [])
    return (
        OwnRate(**{call: point(call, rate) for call, rate in own.items()}),
        [ErrorRates(false_match_rate=r, **{call: point(call, r) for call in own}) for r in rates],
        [of_group(*each) for each in sorted(sizes, key=lambda each: -each[1])],
    )


def _groups(
    subjects: Sequence[Subject], key: str | None
) -> tuple[list[str | None], NDArray[np.intp]]:
    """The values of a metadata key, and for each subject the position of its own."""
    known = sorted({name for each in subjects for name in each.metadata})
    if key and key not in known:  # A roster's headings are stored in lower case.
        if key.lower() not in known:
            listed = ", ".join(known[:30]) or "none"
            raise Invalid(f"No subject's metadata has the key '{key}'. The keys are: {listed}.")
        key = key.lower()
    texts = [_as_text(each.metadata.get(key)) if key else "" for each in subjects]
    folded = [text.casefold() for text in texts]
    _, firsts, groups = np.unique(folded, return_index=True, return_inverse=True)
    return [texts[first] or None for first in firsts], groups


def _as_text(value: Any) -> str:
    if isinstance(value, str | None):
        return (value or "").strip()
    return orjson.dumps(value).decode()


def _share(count: int, trials: int, independent: int) -> Share:
    rate = count / max(trials, 1)
    low, high = interval(rate, min(independent, trials))
    return Share(count=count, trials=trials, rate=rate, low=low, high=high)
