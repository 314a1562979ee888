"""Decoded video frames become pictures, as a player would show them."""

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

from facespan.media import colour
from facespan.media.orientation import Orientation
from facespan.media.picture import Picture, Pixels, Size, scaled

# Larger frames are reduced to this long side. The conversions in `colour` are slower.
MAX_SIDE, MAX_SLOW_SIDE = 4096, 1920
# The most memory that converting a frame takes, for each of its pixels and in all.
CONVERSION_BYTES, MAX_CONVERSION_BYTES = 40, 80_000_000
# A thumbnail averages this many samples along each side of each of its pixels, to even out noise.
THUMBNAIL_SAMPLES = 4
# The matrices that FFmpeg's scaler converts, by their code points in ITU-T H.273.
SCALER_MATRICES = {0, 1, 2, 4, 5, 6, 7, colour.BT2020}


class FrameConverter:
    """For the frames of one stream, on one thread."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._aspect = float(stream.sample_aspect_ratio or 1)
        self._reformatter = VideoReformatter()
        self._orientation: Orientation | None = None

    def picture(self, frame: av.VideoFrame) -> Picture:
        """Nothing is converted until the picture's pixels are used."""
        # Side data ties a frame into a reference cycle, so it is read from the first frame alone.
        if self._orientation is None:
            matrix = frame.side_data.get("DISPLAYMATRIX")
            self._orientation = (
                Orientation.from_display_matrix(bytes(matrix)) if matrix else Orientation()
            )
        return _FramePicture(frame, self._aspect, self._orientation, self._reformatter)


class _FramePicture(Picture):
    def __init__(
        self,
        frame: av.VideoFrame,
        aspect: float,
        orientation: Orientation,
        reformatter: VideoReformatter,
    ) -> None:
        stored = max(round(frame.width * aspect), 1), frame.height
        super().__init__(
            orientation.size(stored),
            lambda scale: orientation.apply(_rgb(frame, scaled(stored, scale), reformatter)),
            max_scale=min(
                1,
                (MAX_SLOW_SIDE if _is_hdr(frame) or _needs_own_matrix(frame) else MAX_SIDE)
                / max(stored),
            ),
        )
        self._frame, self._orientation = frame, orientation

    def grey_thumbnail(self, size: Size) -> NDArray[np.uint8]:
        """Sampled from the luma plane, which costs a small part of decoding the frame."""
        luma = _luma(self._frame)
        if luma is None:
            return super().grey_thumbnail(size)
        stored = self._orientation.size(size)
        samples = cv2.resize(luma, scaled(stored, THUMBNAIL_SAMPLES))
        thumbnail = cv2.resize(samples, stored, interpolation=cv2.INTER_AREA)
        to_bytes = 2.0 ** (8 - self._frame.format.components[0].bits)
        return self._orientation.apply(np.asarray(cv2.convertScaleAbs(thumbnail, alpha=to_bytes)))


def _luma(frame: av.VideoFrame) -> NDArray[np.uint8] | NDArray[np.uint16] | None:
    """The first plane without a copy, if the format is planar YUV."""
    layout, plane = frame.format, frame.planes[0]
    if not layout.name.startswith("yuv") or layout.is_big_endian or plane.line_size < 0:
        return None
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(frame.height, plane.line_size)
    return (rows.view(np.uint16) if layout.components[0].bits > 8 else rows)[:, : frame.width]


def _is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (colour.PQ, colour.HLG)


def _needs_own_matrix(frame: av.VideoFrame) -> bool:
    if frame.colorspace == colour.ICTCP:
        return _is_hdr(frame)  # It is not defined for other transfer functions.
    return frame.colorspace in (colour.YCGCO, colour.BT2020_CONSTANT_LUMINANCE)


def _rgb(frame: av.VideoFrame, size: Size, reformatter: VideoReformatter) -> Pixels:
    if not frame.interlaced_frame:
        return _converted(frame, size, reformatter)
    # The two fields show different moments, so one of them is stretched over the whole height.
    both = _converted(frame, (size[0], frame.height), reformatter)
    return np.asarray(cv2.resize(both[::2], size))


def _converted(frame: av.VideoFrame, size: Size, reformatter: VideoReformatter) -> Pixels:
    matrix, transfer, hdr = frame.colorspace, frame.color_trc, _is_hdr(frame)

    def reformat(layout: str) -> NDArray[np.generic]:
        # The scaler refuses the other matrices, even where it would only resize the planes.
        frame.colorspace = matrix if matrix in SCALER_MATRICES else colour.BT2020
        converted = reformatter.reformat(frame, *size, layout, threads=1)
        frame.colorspace = matrix
        return converted.to_ndarray(channel_last=True)

    if _needs_own_matrix(frame):
        planes = np.ascontiguousarray(reformat("yuv444p16le"), np.uint16)
        full_range = frame.color_range == ColorRange.JPEG
        signal = colour.apply_matrix(planes, matrix, transfer, full_range=full_range)
        if not hdr:
            return (signal >> 8).astype(np.uint8)
        return colour.tone_map(signal, transfer, lms=matrix == colour.ICTCP)
    if hdr:
        return colour.tone_map(np.asarray(reformat("rgb48le"), np.uint16), transfer)
    return np.asarray(reformat("rgb24"), np.uint8)
