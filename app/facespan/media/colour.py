"""The colour conversions that FFmpeg's scaler lacks: tone mapping, and three rare matrices.

The constants are those of ITU-R BT.2020, BT.2100, BT.2087, BT.2408 and ITU-T H.273.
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
LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
BT709_TO_BT2020 = np.array(
    [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
)
# In candela per square metre: the white of paper in HDR video, and the peak of each system.
REFERENCE_WHITE, PQ_PEAK, HLG_PEAK = 203, 10_000, 1000
# Light above this share of white is compressed, not clipped, so a sunlit face keeps its detail.
KNEE = 0.75
# Linear light is held in 16 bits, with room for this many times white.
HEADROOM = 4
DISPLAY_GAMMA, HLG_GAMMA = 2.2, 1.2
FULL = 2**16 - 1


def apply_matrix(planes: Signal, matrix: int, transfer: int, *, full_range: bool) -> Signal:
    """RGB, or LMS from ICtCp. The result still has its transfer function."""
    black, luma_range, chroma_range = (0, 255, 255) if full_range else (16, 219, 224)
    values = planes.astype(np.float32) / 256 - np.array([black, 128, 128], np.float32)
    values /= np.array([luma_range, chroma_range, chroma_range], np.float32)
    if matrix == BT2020_CONSTANT_LUMINANCE:
        decoded = _from_constant_luminance(np.asarray(values, np.float32))
    else:
        decoding = YCGCO_TO_RGB if matrix == YCGCO else np.linalg.inv(LMS_TO_ICTCP[transfer])
        decoded = np.asarray(cv2.transform(values, decoding))
    return np.asarray(decoded.clip(0, 1) * FULL, np.uint16)


def tone_map(signal: Signal, transfer: int, *, lms: bool = False) -> Pixels:
    """Ordinary 8-bit RGB from a PQ or HLG signal in BT.2020's primaries, or in LMS."""
    light = cv2.LUT(signal, _to_light(transfer))
    if transfer == HLG:  # It codes the scene's light, which a display scales by its luminance.
        luminance = cv2.transform(light, LUMINANCE[None])
        gain = cv2.cvtColor(cv2.LUT(luminance, _hlg_gain()), cv2.COLOR_GRAY2RGB)
        light = cv2.multiply(light, gain, scale=HLG_PEAK / REFERENCE_WHITE / HEADROOM / FULL)
    from_bt709 = BT2020_TO_LMS @ BT709_TO_BT2020 if lms else BT709_TO_BT2020
    return np.asarray(cv2.LUT(cv2.transform(light, np.linalg.inv(from_bt709)), _to_display()))


def _from_constant_luminance(values: NDArray[np.float32]) -> NDArray[np.float32]:
    luma, blue, red = np.moveaxis(values, 2, 0)
    blue = luma + np.maximum(blue, 0) * 1.5816 + np.minimum(blue, 0) * 1.9404
    red = luma + np.maximum(red, 0) * 0.9936 + np.minimum(red, 0) * 1.7184
    linear = np.dstack([red, luma, blue]).clip(0) ** DISPLAY_GAMMA
    weights = np.array([-LUMINANCE[0], 1, -LUMINANCE[2]], np.float32) / np.float32(LUMINANCE[1])
    return np.dstack([red, (linear @ weights).clip(0) ** (1 / DISPLAY_GAMMA), blue])


@cache
def _to_light(transfer: int) -> NDArray[np.uint16]:
    signal = np.linspace(0, 1, FULL + 1)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        ratio = (power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)
        light = PQ_PEAK * ratio ** (1 / 0.1593017578125) / REFERENCE_WHITE / HEADROOM
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, bright)
    return np.asarray(np.rint(light.clip(0, 1) * FULL), np.uint16)


@cache
def _hlg_gain() -> NDArray[np.uint16]:
    return np.asarray(np.rint(FULL * np.linspace(0, 1, FULL + 1) ** (HLG_GAMMA - 1)), np.uint16)


@cache
def _to_display() -> NDArray[np.uint8]:
    light = np.linspace(0, HEADROOM, FULL + 1)
    excess = (light - KNEE).clip(0)
    shown = light.clip(max=KNEE) + excess / (1 + excess / (1 - KNEE))
    return np.asarray(np.rint(255 * shown ** (1 / DISPLAY_GAMMA)), np.uint8)
