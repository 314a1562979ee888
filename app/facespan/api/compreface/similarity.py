"""CompreFace's `similarity`, made so that any threshold of its clients gives our decision."""

import math
from typing import Any

from facespan.schemas.matching import CompareOptions, IdentifyOptions, VerifyOptions
from facespan.service.intake.path import Probe
from facespan.service.matching.identify import identify_probe
from facespan.service.matching.verify import compare_probes, verify_probe
from facespan.service.open_gallery import OpenGallery

# Double Take shows a name from 0.4, and careful users of either client raise a match to 0.9.
LEAST_OF_A_MATCH, MOST_OF_NO_MATCH = 0.9, 0.39
DIGITS = 5
MAX_PREDICTIONS = 1000
BYTES_PER_PREDICTION = 500  # Its dict, its validated copy and its JSON.
# Viseron reads the first subject without looking whether there is one.
NO_ONE = {"subject": "unknown", "similarity": 0}


def predictions(gallery: OpenGallery, probe: Probe, count: int) -> list[dict[str, Any]]:
    """The most similar subjects first. A negative `count` asks for all.

    CompreFace has no ties: where one person is several subjects, each of them is a match.
    """
    count = MAX_PREDICTIONS if count < 0 else min(max(count, 1), MAX_PREDICTIONS)
    ranking = identify_probe(gallery, probe, IdentifyOptions(top_k=count))
    gallery.service.memory.hold(len(ranking.candidates) * BYTES_PER_PREDICTION)
    may_match = ranking.cause in (None, "tie")
    scores = {
        each.subject: _similarity(each.angle, each.threshold, may_match=may_match)
        for each in ranking.candidates
    }
    best_first = sorted(scores, key=lambda subject: -scores[subject])[:count]
    return [{"subject": name, "similarity": scores[name]} for name in best_first] or [NO_ONE]


def to_subject(gallery: OpenGallery, probe: Probe, subject: str) -> float:
    answer = verify_probe(gallery, subject, probe, VerifyOptions())
    return _similarity(answer.angle, answer.threshold, may_match=answer.decision == "match")


def between(gallery: OpenGallery, source: Probe, target: Probe) -> float:
    answer = compare_probes(gallery.service, gallery.space, source, target, CompareOptions())
    return _similarity(answer.angles[0], answer.threshold, may_match=answer.decision == "match")


def _similarity(angle: float, threshold: float | None, *, may_match: bool) -> float:
    """It rises as the angle falls: up to 0.39 without a match, and from 0.9 to 1 with one."""
    if not threshold:
        return 0
    if may_match and angle <= threshold:
        return round(1 - (1 - LEAST_OF_A_MATCH) * angle / threshold, DIGITS)
    nearness = math.cos(angle) / math.cos(min(angle, threshold))
    return round(MOST_OF_NO_MATCH * nearness, DIGITS)
