"""What Pillow does not tell about a JPEG file's structure (ITU-T T.81)."""

from collections.abc import Iterator
from dataclasses import dataclass

START, END = b"\xff\xd8", b"\xff\xd9"
HUFFMAN_TABLES, SCAN, QUANTISATION_TABLES, RESTART_INTERVAL = 0xC4, 0xDA, 0xDB, 0xDD
PROGRESSIVE_HUFFMAN = 0xC2
PROGRESSIVE = {PROGRESSIVE_HUFFMAN, 0xC6, 0xCA, 0xCE}
FRAMES = set(range(0xC0, 0xD0)) - {HUFFMAN_TABLES, 0xC8, 0xCC}
# Phones append a few further pictures of the same size to a portrait, after some metadata.
MAX_APPENDED = 3


@dataclass(frozen=True)
class Header:
    """The segments up to the first scan, as (marker, content)."""

    segments: list[tuple[int, bytes]]
    scan_start: int

    @property
    def frame(self) -> tuple[int, bytes]:
        return next(each for each in self.segments if each[0] in FRAMES)

    @property
    def sampling(self) -> list[tuple[int, int]]:
        """How many blocks each component has across and down in one unit of the scan."""
        return [(factors >> 4, factors & 15) for factors in self.frame[1][7::3]]

    @property
    def interleaved(self) -> bool:
        """Whether the first scan has all components."""
        return self.segments[-1][1][0] == len(self.sampling)

    @property
    def coefficient_bytes_per_pixel(self) -> float:
        """A file of several scans is held whole, as 16-bit coefficients, at any reduced size."""
        if self.interleaved and self.frame[0] not in PROGRESSIVE:
            return 0
        across, down = zip(*self.sampling, strict=True)
        return 2 * sum(x * y for x, y in self.sampling) / (max(across) * max(down))


def read_header(data: bytes) -> Header:
    segments, position = [], len(START)
    while not segments or segments[-1][0] != SCAN:
        position = data.index(b"\xff", position) + 1
        marker = data[position]
        if marker in (0, 0xFF) or 0xD0 <= marker <= 0xD9:  # Padding, or a marker with no content.
            continue
        end = position + 1 + int.from_bytes(data[position + 1 : position + 3])
        segments.append((marker, data[position + 3 : end]))
        position = end
    return Header(segments, position)


def is_series(data: bytes, header: Header) -> bool:
    """Whether the file is Motion JPEG: pictures of one size, one after another."""
    marker, frame = header.frame
    frame_header = bytes([0xFF, marker]) + (len(frame) + 2).to_bytes(2) + frame
    further = data.count(frame_header, header.scan_start)
    return further > MAX_APPENDED or (further > 0 and END + START in data)


def endings(data: bytes) -> Iterator[bytes]:
    """Two ways to close a file that lacks its end marker.

    They decode to the same picture only if the decoder had all that it needed before either.
    """
    yield data + END
    yield data + b"\x55" * 64 + END
