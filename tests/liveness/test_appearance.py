from types import SimpleNamespace

import numpy as np
import pytest

from facespan.liveness.appearance import verdict

COLOUR = np.random.default_rng(0).integers(0, 256, (80, 80, 3), np.uint8)
FRAMES = {
    "full view": SimpleNamespace(context=COLOUR, context_scale=2.7),
    "close-up": SimpleNamespace(context=COLOUR, context_scale=2),
    "grey": SimpleNamespace(context=COLOUR[..., [0, 0, 0]], context_scale=2.7),
    "tinted": SimpleNamespace(context=np.uint8(COLOUR[..., :1] * [1, 0.7, 0.9]), context_scale=2.7),
}


@pytest.mark.parametrize(
    ("log_odds", "expected"),
    [
        ([4, -3, 2], "live"),
        ([-3, -3, 2], "unsure"),
        ([9, 9, 9, -7], "unsure"),
        ([9, 9, 9, -15], "spoof"),
        ([-7, -7, 2], "spoof"),
    ],
)
def test_the_median_decides_and_the_lowest_frame_can_only_lower_the_verdict(log_odds, expected):
    assert verdict([FRAMES["full view"]] * len(log_odds), log_odds) == expected


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("full view", ["spoof", "spoof", "spoof", "live", "live"]),
        ("close-up", ["spoof", "spoof", "unsure", "unsure", "live"]),
        ("grey", ["spoof", "unsure", "unsure", "unsure", "live"]),
        ("tinted", ["spoof", "unsure", "unsure", "unsure", "live"]),
    ],
)
def test_a_frame_that_the_network_cannot_judge_counts_only_if_its_score_is_far_out(kind, expected):
    assert [verdict([FRAMES[kind]], [score]) for score in (-20, -10, -5, 5, 10)] == expected
