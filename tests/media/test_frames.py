"""Frames are shown as a player would show them. The encodings here follow the standards' text."""

import io

import av
import numpy as np
import pytest

from facespan.media.decoder import Decoder
from facespan.settings import Limits

BT709_TO_BT2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
TO_LMS = np.array([[1688, 2146, 262], [683, 2951, 462], [99, 309, 3688]]) / 4096
ICTCP = np.array([[2048, 2048, 0], [6610, -13613, 7003], [17933, -17390, -543]]) / 4096
YCGCO = [[0.25, 0.5, 0.25], [-0.25, 0.5, -0.25], [0.5, 0, -0.5]]
LUMA = np.array([0.2627, 0.6780, 0.0593])
YCBCR = [LUMA, ([0, 0, 1] - LUMA) / 1.8814, ([1, 0, 0] - LUMA) / 1.4746]


@pytest.fixture(scope="module")
def skin():
    """Patches of skin colours from dark to light, wider than they are high."""
    random = np.random.default_rng(0)
    colours = random.uniform(0.3, 1, (4, 6, 1)) * random.uniform(
        [205, 150, 120], [220, 175, 150], (4, 6, 3)
    )
    return colours.repeat(16, axis=0).repeat(16, axis=1).round()


def first_frame(data):
    with Decoder(Limits()).open(data) as video:
        _, picture = next(video.frames())
        return picture


def lossless(frame, format="matroska", codec="ffv1", prepare=lambda stream: None):
    file = io.BytesIO()
    with av.open(file, "w", format=format) as container:
        stream = container.add_stream(codec, 10)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.format = frame.width, frame.height, frame.format
        prepare(stream)
        container.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def by(matrix, values):
    return values @ np.transpose(matrix)


def nits(rgb):
    return 203 * by(BT709_TO_BT2020, (rgb / 255) ** 2.2)


def pq(light):
    power = (light / 10_000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


def hlg(light):
    scene = light / 1000 * (light @ LUMA / 1000)[..., None] ** (-0.2 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def constant_luminance(rgb):
    luma = (((rgb / 255) ** 2.2) @ LUMA) ** (1 / 2.2)
    blue, red = rgb[..., 2] / 255 - luma, rgb[..., 0] / 255 - luma
    divisors = np.where(blue <= 0, 1.9404, 1.5816), np.where(red <= 0, 1.7184, 0.9936)
    return np.dstack([luma, blue / divisors[0], red / divisors[1]])


ENCODINGS = {
    "PQ": (9, 16, lambda rgb: by(YCBCR, pq(nits(rgb)))),
    "HLG": (9, 18, lambda rgb: by(YCBCR, hlg(nits(rgb)))),
    "ICtCp": (14, 16, lambda rgb: by(ICTCP, pq(by(TO_LMS, nits(rgb))))),
    "YCgCo": (8, 1, lambda rgb: by(YCGCO, rgb / 255)),
    "constant luminance": (10, 14, constant_luminance),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_colour_encoding_gives_the_original_colours(skin, encoding):
    matrix, transfer, encode = ENCODINGS[encoding]
    levels = (encode(skin) * [876, 896, 896] + [64, 512, 512]).round().astype(np.uint16)
    frame = av.VideoFrame(96, 64, "yuv444p10le")
    for index, plane in enumerate(frame.planes):
        np.frombuffer(plane, np.uint16).reshape(64, -1)[:, :96] = levels[..., index]

    def tag(stream):
        for target in stream.codec_context, frame:
            target.colorspace, target.color_trc, target.color_range = matrix, transfer, 1

    assert np.abs(first_frame(lossless(frame, prepare=tag)).pixels - skin).max() <= 4


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_display_matrix_turns_and_flips(skin, degrees, mirrored):
    frame = av.VideoFrame.from_ndarray(skin.astype(np.uint8), "rgb24").reformat(format="yuv444p")
    data = lossless(
        frame, "mov", "libx264", lambda stream: stream.set_display_rotation(degrees, hflip=mirrored)
    )
    shown = np.rot90(skin, degrees // 90)[:, :: -1 if mirrored else 1]
    picture = first_frame(data)
    assert np.abs(picture.pixels - shown).mean() < 3
    grey = picture.grey_thumbnail((shown.shape[1] // 16, len(shown) // 16))
    assert np.corrcoef(grey.ravel(), shown[8::16, 8::16].sum(axis=2).ravel())[0, 1] > 0.99
