"""The colour conversions that FFmpeg's scaler lacks: HDR to ordinary RGB, YCgCo and ICtCp.

The constants are those of ITU-R BT.2100, BT.2087, BT.2408 and ITU-T H.273.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.media.picture import Pixels

Signal = NDArray[np.uint16]
"""Three channels of shape (height, width, 3), each scaled to the full 16 bits."""

# The code points of H.273 for matrices and for transfer functions.
YCGCO, BT2020, BT2020_CONSTANT_LUMINANCE, ICTCP = 8, 9, 10, 14
PQ, HLG = 16, 18

YCGCO_TO_RGB = np.array([[1, -1, 1], [1, 1, 0], [1, -1, -1]], float)
LMS_TO_ICTCP = {
    PQ: np.array([[2048, 2048, 0], [6610, -13613, 7003], [17933, -17390, -543]]) / 4096,
    HLG: np.array([[2048, 2048, 0], [3625, -7465, 3840], [9500, -9212, -288]]) / 4096,
}
BT2020_TO_LMS = np.array([[1688, 2146, 262], [683, 2951, 462], [99, 309, 3688]]) / 4096
BT709_TO_BT2020 = np.array(
    [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
)
# In candela per square metre: the white of paper in HDR video, and the peak of each system.
REFERENCE_WHITE, PQ_PEAK, HLG_PEAK = 203, 10_000, 1000
# Light above this share of white is compressed, not clipped, so a sunlit face keeps its detail.
KNEE = 0.75
# Linear light is held in 16 bits, with room for this many times white.
HEADROOM = 4
DISPLAY_GAMMA = 2.2
FULL = 2**16 - 1


def apply_matrix(planes: Signal, matrix: int, transfer: int, *, full_range: bool) -> Signal:
    """RGB from YCgCo, or LMS from ICtCp. The result still has its transfer function."""
    decoding = YCGCO_TO_RGB if matrix == YCGCO else np.linalg.inv(LMS_TO_ICTCP[transfer])
    black, luma_range, chroma_range = (0, 255, 255) if full_range else (16, 219, 224)
    linear = decoding * FULL / (256 * np.array([luma_range, chroma_range, chroma_range]))
    offset = -linear @ (256 * np.array([black, 128, 128]))
    return np.asarray(cv2.transform(planes, np.column_stack([linear, offset])))


def tone_map(signal: Signal, transfer: int, *, lms: bool = False) -> Pixels:
    """Ordinary 8-bit RGB from a PQ or HLG signal in BT.2020's primaries, or in LMS."""
    from_bt709 = BT2020_TO_LMS @ BT709_TO_BT2020 if lms else BT709_TO_BT2020
    light = cv2.transform(_to_light(transfer).take(signal), np.linalg.inv(from_bt709))
    return np.asarray(_to_display().take(light.astype(np.uint16, copy=False)))


@cache
def _to_light(transfer: int) -> NDArray[np.uint16]:
    signal = np.linspace(0, 1, FULL + 1)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        ratio = (power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)
        light = PQ_PEAK * ratio ** (1 / 0.1593017578125)
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = HLG_PEAK * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    return np.rint((light / REFERENCE_WHITE / HEADROOM).clip(0, 1) * FULL).astype(np.uint16)


@cache
def _to_display() -> NDArray[np.uint8]:
    light = np.linspace(0, HEADROOM, FULL + 1)
    excess = (light - KNEE).clip(0)
    shown = light.clip(max=KNEE) + excess / (1 + excess / (1 - KNEE))
    return np.rint(255 * shown ** (1 / DISPLAY_GAMMA)).astype(np.uint8)
