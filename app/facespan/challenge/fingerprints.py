"""Recognises a frame that was seen before, from 64 bytes that do not hold its picture.

A fingerprint is the signs of random projections of a chip's fine detail (Charikar 2002), so the
share of equal bits measures the angle between two chips. The detector aligns a resized or mirrored
copy a little differently. So the new chip is first moved to where it fits the fingerprint best.
"""

import hashlib
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.liveness.motion import DARK_LEVEL, TINY, Image, blur
from facespan.media.picture import Pixels

# The detail is taken from a copy of this size, between two blurs. Coarser detail is the same
# whenever the person holds this pose, and finer detail is lost to compression.
SIDE, FINE_BLUR, COARSE_BLUR = 56, 0.6, 1.2
CONTRAST_BLUR, CONTRAST_FLOOR = 3, 0.1
PROJECTIONS = np.s_[:16, :32]
BITS = 512
# A frame that shares this many of its bits with an earlier one needs no fingerprint of its own.
REPEAT_SHARE = 0.95
# So many fingerprints, the nearest by their bits, are compared with allowance for a small move.
SHORTLIST = 256
# The Gauss-Newton steps that move a chip, and the pixels that one of them may move it.
STEPS, MAX_STEP = 4, 2


def added(fingerprints: bytes, chip: Pixels) -> bytes:
    """With that of this chip, unless one of them stands for it already."""
    known, new = _rows(fingerprints), _signs(_detail(chip))
    if (_equal_shares(known, new) >= REPEAT_SHARE).any():
        return fingerprints
    return fingerprints + new.tobytes()


def count(fingerprints: bytes) -> int:
    return len(_rows(fingerprints))


def agreement(fingerprints: bytes, chip: Pixels) -> tuple[float, bool]:
    """The share of equal bits with the fingerprint that fits best, and whether it fits mirrored."""
    if not len(known := _rows(fingerprints)):
        return 0, False
    plain = _detail(chip)
    fits = [(*_best_fit(known, each), each) for each in (plain, plain[:, ::-1].copy())]
    _, fingerprint, detail = max(fits, key=lambda fit: fit[0])
    share = _equal_shares(fingerprint, _signs(_moved_onto(fingerprint, detail)))
    return float(share), detail is not plain


def _best_fit(known: NDArray[np.uint64], detail: Image) -> tuple[float, NDArray[np.uint64]]:
    """By the tangent distance (Simard et al. 1993): the length within the span of small moves."""
    nearest = known[np.argsort(-_equal_shares(known, _signs(detail)))[:SHORTLIST]]
    span, _ = np.linalg.qr(_tangents(detail))
    lengths = np.linalg.norm(_unpacked(nearest) @ span, axis=1)
    return lengths.max(), nearest[lengths.argmax()]


def _moved_onto(fingerprint: NDArray[np.uint64], detail: Image) -> Image:
    target, moved, move = _unpacked(fingerprint), detail, np.zeros(4, np.float32)
    pixels = np.indices((SIDE, SIDE), np.float32).T
    for _ in range(STEPS):
        gain, *step = np.linalg.lstsq(_tangents(moved), target)[0]
        move += np.clip(np.array(step) / max(gain, TINY), -MAX_STEP, MAX_STEP)
        moved = np.asarray(cv2.remap(detail, pixels + _moves() @ move, None, cv2.INTER_LINEAR))
    return moved


def _detail(chip: Pixels) -> Image:
    grey = cv2.cvtColor(chip, cv2.COLOR_RGB2GRAY).astype(np.float32)
    levels = np.log(cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA) + DARK_LEVEL)
    detail = blur(levels, FINE_BLUR) - blur(levels, COARSE_BLUR)
    floor = CONTRAST_FLOOR * np.mean(detail**2) + TINY**2
    return np.asarray(detail / np.sqrt(blur(detail**2, CONTRAST_BLUR) + floor), np.float32)


def _tangents(detail: Image) -> Image:
    """The projections of the detail, and of its change under each move, as (BITS, 5)."""
    down, across = np.array(np.gradient(detail))
    changes = across[..., None] * _moves()[:, :, 0] + down[..., None] * _moves()[:, :, 1]
    return np.column_stack([_projected(each) for each in (detail, *np.moveaxis(changes, -1, 0))])


def _projected(image: Image) -> Image:
    """After random changes of sign, any part of the cosine transform is a random projection."""
    return np.asarray(cv2.dct(image * _scrambling())[PROJECTIONS].ravel())


def _signs(detail: Image) -> NDArray[np.uint64]:
    return np.packbits(_projected(detail) > 0).view(np.uint64)


def _rows(fingerprints: bytes) -> NDArray[np.uint64]:
    return np.frombuffer(fingerprints, np.uint64).reshape(-1, BITS // 64)


def _unpacked(rows: NDArray[np.uint64]) -> Image:
    return np.unpackbits(rows.view(np.uint8), axis=-1) * np.float32(2) - 1


def _equal_shares(rows: NDArray[np.uint64], other: NDArray[np.uint64]) -> NDArray[np.float64]:
    return np.asarray(1 - np.bitwise_count(rows ^ other).sum(axis=-1) / BITS)


@cache
def _moves() -> Image:
    """Each pixel's (x, y) shift in a move across, a move down, a zoom and a roll."""
    y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    one, zero = np.ones_like(x), np.zeros_like(x)
    return (
        np.array([[one, zero, x, y], [zero, one, y, -x]], np.float32).transpose(2, 3, 0, 1).copy()
    )


@cache
def _scrambling() -> Image:
    """Signs that no upgrade changes, fading at the edges, where a move brings in new pixels."""
    random = np.frombuffer(hashlib.shake_128(b"facespan").digest(SIDE * SIDE), np.uint8)
    fade = np.sqrt(1 - np.linspace(-1, 1, SIDE) ** 2)
    signs = np.where(random % 2, 1, -1).reshape(SIDE, SIDE)
    return np.asarray(signs * np.outer(fade, fade), np.float32)
