"""What Pillow does not tell about a JPEG file's structure (ITU-T T.81)."""

import re
from dataclasses import dataclass

from facespan.media.picture import Size

START, END = b"\xff\xd8", b"\xff\xd9"
# One picture's end and the next one's start. Some cameras pad each picture.
ADJACENT = re.compile(END + rb"[\0\xff\r\n]{0,4096}" + START)
HUFFMAN_TABLES, SCAN = 0xC4, 0xDA
# The markers of frame headers, by coding process. The rarer processes have no name here.
BASELINE, EXTENDED, PROGRESSIVE = 0xC0, 0xC1, 0xC2
FRAMES = set(range(0xC0, 0xD0)) - {HUFFMAN_TABLES, 0xC8, 0xCC}
# Real headers have at most some hundreds, when they carry a depth map in their metadata.
MAX_SEGMENTS = 10_000
# Phones append up to this many pictures of the same size to a portrait, each after some metadata.
MAX_APPENDED = 3


@dataclass(frozen=True)
class Header:
    """The frame's header and the first scan's."""

    process: int
    frame: bytes
    scan: bytes
    scan_start: int

    @property
    def size(self) -> Size:
        return int.from_bytes(self.frame[3:5]), int.from_bytes(self.frame[1:3])

    @property
    def sampling(self) -> list[tuple[int, int]]:
        """How many blocks each component has across and down in one unit of the scan."""
        return [(factors >> 4, factors & 15) for factors in self.frame[7::3]]

    @property
    def coefficient_bytes(self) -> int:
        """A file of several scans is held whole, as 16-bit coefficients, at any reduced size."""
        if self.process in (BASELINE, EXTENDED) and self.scan[0] == len(self.sampling):
            return 0
        across, down = map(max, zip(*self.sampling, strict=True))
        blocks = sum(x * y for x, y in self.sampling)
        return int(2 * self.size[0] * self.size[1] * blocks / (across * down))


def read_header(data: bytes, start: int = 0) -> Header:
    """Raises ValueError if it is damaged."""
    segments, position = [], start + len(START)
    for _ in range(MAX_SEGMENTS):
        position = data.index(b"\xff", position, len(data) - 1) + 1
        marker = data[position]
        if marker in (0, 0xFF) or 0xD0 <= marker <= 0xD9:  # Padding, or a marker with no content.
            continue
        end = position + 1 + int.from_bytes(data[position + 1 : position + 3])
        segments.append((marker, memoryview(data)[position + 3 : end]))
        position = end
        if marker == SCAN:
            ((process, frame),) = (each for each in segments if each[0] in FRAMES)
            return Header(process, bytes(frame), bytes(segments[-1][1]), position)
    raise ValueError("The JPEG header has no end.")


def is_series(data: bytes, header: Header) -> bool:
    """Whether the file is Motion JPEG: pictures of one size, one after another."""
    frame_header = (
        bytes([0xFF, header.process]) + (len(header.frame) + 2).to_bytes(2) + header.frame
    )
    further = data.count(frame_header, header.scan_start)
    return further > MAX_APPENDED or (further > 0 and has_adjacent_pictures(data))


def has_adjacent_pictures(data: bytes) -> bool:
    return ADJACENT.search(data) is not None


def closed_two_ways(data: bytes) -> tuple[bytes, bytes]:
    """A file that lacks its end marker, with that marker after no padding and after some.

    They decode to the same picture only if the decoder had all that it needed before either.
    """
    return data + END, data + b"\x55" * 64 + END
