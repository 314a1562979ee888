"""Tells a live face from a printed one, with Minivision's MiniFASNetV2 (Apache-2.0)."""

from collections.abc import Sequence

import numpy as np

from facespan.media.picture import Pixels
from facespan.models.files import LIVENESS, ModelFiles
from facespan.models.runtime import Lazy, Network
from facespan.schemas.liveness import Liveness, Verdict

LIVE_CLASS = 1  # The other two outputs are kinds of attack.

# Log-odds. They divide the gap between the least live of the live clips and the most live of the
# prints into thirds; `python -m benchmarks.liveness` fits them on half of the people.
SPOOF_CUT, LIVE_CUT = -4.5, -1.9
# One frame this low is a print whatever the others show, since most frames of prints are.
PRINT_FRAME_CUT = 2 * SPOOF_CUT


class LivenessModel:
    """Thread-safe. The file is loaded, and fetched if need be, on first use."""

    def __init__(self, files: ModelFiles) -> None:
        self._network = Lazy(lambda: Network(files.load(LIVENESS)))

    def load(self) -> None:
        self._network.get()

    def log_odds(self, context: Pixels) -> float:
        """The log-odds that a face is live, from its `Face.context`."""
        planes = np.ascontiguousarray(context[..., ::-1].transpose(2, 0, 1), np.float32)
        logits = self._network.get()(planes[None])[0]
        return float(logits[LIVE_CLASS] - np.logaddexp.reduce(np.delete(logits, LIVE_CLASS)))


def judge(log_odds: Sequence[float]) -> Liveness:
    """The verdict on a set, from the log-odds of its frames.

    Single frames are noisy, so the median decides. The lowest frame can only lower the verdict,
    which keeps live frames of one person from covering for a print of another.
    """
    if not log_odds:
        return Liveness(verdict="unsure", score=None)
    median, lowest = float(np.median(log_odds)), min(log_odds)
    verdict: Verdict = "unsure"
    if median < SPOOF_CUT or lowest < PRINT_FRAME_CUT:
        verdict = "spoof"
    elif median >= LIVE_CUT and lowest >= SPOOF_CUT:
        verdict = "live"
    return Liveness(verdict=verdict, score=median)
