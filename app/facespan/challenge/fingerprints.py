"""Recognises a frame that was seen before, from a fingerprint of 256 bytes.

A fingerprint is the signs of random projections (Charikar 2002) of a chip's fine detail and of its
coarse detail, so the share of unequal bits measures the angle between two chips in each band. The
detector aligns a resized or mirrored copy a little differently. So the new chip is first moved to
where it fits the fingerprint best.
"""

import hashlib
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.liveness.motion import DARK_LEVEL, TINY, Image, blur
from facespan.media.picture import Pixels

# Each band of detail lies between two blurs of a copy of this size.
SIDE, BANDS = 56, ((0.6, 1.2), (2.5, 3.5))
CONTRAST_BLUR, CONTRAST_FLOOR = 3, 0.3
PROJECTIONS = np.s_[:32, :32]
BITS = len(BANDS) * 32 * 32
# A frame that shares this many of its bits with an earlier one needs no fingerprint of its own.
REPEAT_SHARE = 0.95
# So many fingerprints, the nearest by their bits, are compared with allowance for a small move.
SHORTLIST = 256
# The Gauss-Newton steps that move a chip, and the pixels that one of them may move it.
STEPS, MAX_STEP = 6, 2


class Difference(NamedTuple):
    """The shares of unequal bits."""

    fine: float
    coarse: float
    is_mirrored: bool


def added(fingerprints: bytes, chip: Pixels) -> bytes:
    """With that of this chip, unless one of them stands for it already."""
    known, new = _rows(fingerprints), _signs(_detail(chip))
    if (_equal_shares(known, new) >= REPEAT_SHARE).any():
        return fingerprints
    return fingerprints + new.tobytes()


def count(fingerprints: bytes) -> int:
    return len(_rows(fingerprints))


def difference(fingerprints: bytes, chip: Pixels) -> Difference:
    """From the fingerprint that fits best. There must be one."""
    known, plain = _rows(fingerprints), _detail(chip)
    fits = [(*_best_fit(known, each), each) for each in (plain, plain[:, ::-1].copy())]
    _, fingerprint, detail = max(fits, key=lambda fit: fit[0])
    unequal = _unpacked(fingerprint) != _unpacked(_signs(_moved_onto(fingerprint, detail)))
    fine, coarse = unequal.reshape(len(BANDS), -1).mean(axis=1)
    return Difference(fine, coarse, is_mirrored=detail is not plain)


def _best_fit(known: NDArray[np.uint64], detail: Image) -> tuple[float, NDArray[np.uint64]]:
    """By the tangent distance (Simard et al. 1993): the length within the span of small moves."""
    nearest = known[np.argsort(-_equal_shares(known, _signs(detail)))[:SHORTLIST]]
    span, _ = np.linalg.qr(_tangents(detail))
    lengths = np.linalg.norm(_unpacked(nearest) @ span, axis=1)
    return lengths.max(), nearest[lengths.argmax()]


def _moved_onto(fingerprint: NDArray[np.uint64], detail: Image) -> Image:
    target, moved, move = _unpacked(fingerprint), detail, np.zeros(_moves().shape[-1], np.float32)
    pixels = np.indices((SIDE, SIDE), np.float32).T
    for _ in range(STEPS):
        gain, *step = np.linalg.lstsq(_tangents(moved), target)[0]
        move += np.clip(np.array(step) / max(gain, TINY), -MAX_STEP, MAX_STEP)
        moved = np.asarray(cv2.remap(detail, pixels + _moves() @ move, None, cv2.INTER_LINEAR))
    return moved


def _detail(chip: Pixels) -> Image:
    """As (SIDE, SIDE, bands)."""
    grey = cv2.cvtColor(chip, cv2.COLOR_RGB2GRAY).astype(np.float32)
    levels = np.log(cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA) + DARK_LEVEL)
    detail = np.dstack([blur(levels, less) - blur(levels, more) for less, more in BANDS])
    floor = CONTRAST_FLOOR * np.mean(detail**2, axis=(0, 1)) + TINY**2
    return np.asarray(detail / np.sqrt(blur(detail**2, CONTRAST_BLUR) + floor), np.float32)


def _tangents(detail: Image) -> Image:
    """The projections of the detail, and of its change under each move, as (BITS, 6)."""
    down, across = np.array(np.gradient(detail, axis=(0, 1)))[..., None]
    changes = across * _moves()[:, :, :1] + down * _moves()[:, :, 1:]
    return np.column_stack([_projected(each) for each in (detail, *np.moveaxis(changes, -1, 0))])


def _projected(detail: Image) -> Image:
    """After random changes of sign, any part of the cosine transform is a random projection."""
    bands = np.moveaxis(detail, -1, 0)
    return np.ravel([cv2.dct(band * _scrambling())[PROJECTIONS] for band in bands])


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
    """Each pixel's (x, y) shift in a move across, a move down, a zoom, a roll and a stretch."""
    y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    one, zero = np.ones_like(x), np.zeros_like(x)
    return (
        np.array([[one, zero, x, y, x], [zero, one, y, -x, -y]], np.float32)
        .transpose(2, 3, 0, 1)
        .copy()
    )


@cache
def _scrambling() -> Image:
    """Signs that no upgrade changes, fading to the edges, which a move or a crop changes."""
    random = np.frombuffer(hashlib.shake_128(b"facespan").digest(SIDE * SIDE), np.uint8)
    fade = (1 - np.linspace(-1, 1, SIDE) ** 2) ** 2
    signs = np.where(random % 2, 1, -1).reshape(SIDE, SIDE)
    return np.asarray(signs * np.outer(fade, fade), np.float32)
