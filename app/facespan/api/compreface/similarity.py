"""CompreFace's `similarity`, made so that any threshold of its clients gives our decision."""

import math

# Double Take shows a name from 0.4, and careful users of either client raise a match to 0.9.
LEAST_OF_A_MATCH, MOST_OF_NO_MATCH = 0.9, 0.39
DIGITS = 5


def similarity(angle: float, threshold: float | None, *, is_match: bool) -> float:
    """It rises as the angle falls: up to 0.39 without a match, and from 0.9 to 1 with one."""
    if not threshold:
        return 0
    if is_match:
        return round(1 - (1 - LEAST_OF_A_MATCH) * angle / threshold, DIGITS)
    nearness = math.cos(angle) / math.cos(min(angle, threshold))
    return round(MOST_OF_NO_MATCH * nearness, DIGITS)
