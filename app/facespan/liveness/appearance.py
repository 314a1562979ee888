"""What the network's scores prove, which depends on what the frames show it.

The network mostly sees a picture's edges and its colours. All cuts are log-odds.
"""

from collections.abc import Sequence

import numpy as np

from facespan.detection.faces import Face
from facespan.media.picture import Pixels
from facespan.schemas.liveness import Verdict

# In MSU-MFSD, over 9 in 10 prints and screens that fill the frame score less than this.
SURELY_LIVE = 8.0
# A frame is evidence of a spoof below the first cut, of a live face above the second, and else of
# nothing. Close up, a picture's edges may be out of view. In grey, live faces score as prints do.
FULL_VIEW_CUTS = -4.5, 0.0
CLOSE_UP_CUTS = -9.0, SURELY_LIVE
GREY_CUTS = -15.0, SURELY_LIVE
# One frame this far below its cut is a print whatever the others show.
PRINT_FRAME_MARGIN = 4.5
# A frame is a close-up if its shorter side is less than this many times the face's.
MIN_CONTEXT_SCALE = 2.5
# Compression leaves a grey or tinted frame with less colour than this, in levels of 255.
MIN_COLOUR = 2.0


def verdict(faces: Sequence[Face], log_odds: Sequence[float]) -> Verdict:
    """Single frames are noisy, so the median decides. The lowest frame can only lower the verdict,
    which keeps live frames of one person from covering for a print of another.
    """
    beyond_cuts = log_odds - np.clip(log_odds, *np.transpose([cuts(face) for face in faces]))
    median, lowest = np.median(beyond_cuts), beyond_cuts.min()
    if median < 0 or lowest < -PRINT_FRAME_MARGIN:
        return "spoof"
    return "live" if median > 0 and lowest >= 0 else "unsure"


def cuts(face: Face) -> tuple[float, float]:
    if _colour(face.context) < MIN_COLOUR:
        return GREY_CUTS
    return FULL_VIEW_CUTS if face.context_scale >= MIN_CONTEXT_SCALE else CLOSE_UP_CUTS


def _colour(pixels: Pixels) -> float:
    """The standard deviation of the colours across their main axis, which is the brightness."""
    variances = np.linalg.eigvalsh(np.cov(pixels.reshape(-1, 3).T))
    return float(np.sqrt(abs(variances[1])))
