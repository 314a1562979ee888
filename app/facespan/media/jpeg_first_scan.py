"""A progressive JPEG at an eighth of its size, from its first scan alone (ITU-T T.81, G.1.2.1).

That scan holds the mean of each block of 8x8 pixels. libjpeg would first allocate every
coefficient of the file, which is 1.2 GB for 200 megapixels without chroma subsampling.
"""

import math
import re

import cv2
import numba
import numpy as np
from numpy.typing import NDArray

from facespan.media import jpeg
from facespan.media.picture import Pixels

BLOCK = 8
LONGEST_CODE = 16
# Within a scan, 0xFF is followed only by a stuffed zero or by the number of a restart marker.
SCAN_END, RESTART = re.compile(rb"\xff[^\x00\xd0-\xd7]"), re.compile(rb"\xff[\xd0-\xd7]")


def decode(data: bytes, header: jpeg.Header) -> Pixels:
    """Grey, unless the first scan has all three components."""
    scan, frame = header.scan, header.frame
    components = [frame[6::3].index(number) for number in scan[1:-3:2]]
    most = np.max(header.sampling, axis=0)
    if len(components) > 1:
        sampling = [header.sampling[component] for component in components]
        columns, rows = np.ceil(np.divide(header.size, BLOCK * most)).astype(int)
    else:
        sampling, share = [(1, 1)], header.sampling[components[0]] / most
        columns, rows = np.ceil(header.size * share / BLOCK).astype(int)
    counts = [across * down for across, down in sampling]
    owners = np.repeat(np.arange(len(components)), counts)
    huffman, quantisers, restart_interval = _tables(header)
    lookups = np.array([huffman[selector >> 4] for selector in scan[2:-3:2]])

    end = SCAN_END.search(data, header.scan_start)
    if end is None:
        raise ValueError("The first scan is cut off.")
    means = np.zeros((rows * columns, len(owners)), np.int16)
    units = restart_interval or len(means)
    intervals = RESTART.split(data[header.scan_start : end.start()], len(means) // units)
    for start, coded in zip(range(0, len(means), units), intervals, strict=False):
        bits = np.frombuffer(coded.replace(b"\xff\x00", b"\xff"), np.uint8)
        _decode_interval(bits, lookups, owners, means[start : start + units])

    planes = []
    for index, (component, (across, down)) in enumerate(zip(components, sampling, strict=True)):
        blocks = means[:, owners == index].reshape(rows, columns, down, across)
        step = quantisers[frame[8 + 3 * component]] << (scan[-1] & 15)
        levels = blocks.swapaxes(1, 2).reshape(rows * down, -1) * np.float32(step / BLOCK) + 128
        zoom_x, zoom_y = most / header.sampling[component]
        planes.append(cv2.resize(levels.clip(0, 255).astype(np.uint8), None, fx=zoom_x, fy=zoom_y))
    width, height = (math.ceil(side / BLOCK) for side in header.size)
    luma, *chroma = (plane[:height, :width] for plane in planes)
    if len(chroma) != 2:
        return np.asarray(cv2.cvtColor(luma, cv2.COLOR_GRAY2RGB))
    return np.asarray(cv2.cvtColor(np.dstack([luma, chroma[1], chroma[0]]), cv2.COLOR_YCrCb2RGB))


def _tables(header: jpeg.Header) -> tuple[dict[int, NDArray[np.uint8]], dict[int, int], int]:
    """The Huffman tables, the quantisation steps of the block means, and the restart interval."""
    huffman, quantisers, restart_interval = {}, {}, 0
    for marker, content in header.segments:
        while marker == jpeg.HUFFMAN_TABLES and content:
            counts = list(content[1 : 1 + LONGEST_CODE])
            end = 1 + LONGEST_CODE + sum(counts)
            huffman[content[0]] = _lookup(counts, list(content[1 + LONGEST_CODE : end]))
            content = content[end:]
        while marker == jpeg.QUANTISATION_TABLES and content:
            value_bytes = 1 + (content[0] >> 4)
            quantisers[content[0] & 15] = int.from_bytes(content[1 : 1 + value_bytes])
            content = content[1 + BLOCK * BLOCK * value_bytes :]
        if marker == jpeg.RESTART_INTERVAL:
            restart_interval = int.from_bytes(content)
    return huffman, quantisers, restart_interval


def _lookup(counts: list[int], symbols: list[int]) -> NDArray[np.uint8]:
    """For every 16 bits, the length of the code that they start with, and its symbol."""
    lengths = np.repeat(np.arange(1, LONGEST_CODE + 1), counts)
    codes = np.column_stack([lengths, symbols]).astype(np.uint8)
    used = np.repeat(codes, 1 << (LONGEST_CODE - lengths), axis=0)
    return np.pad(used, ((0, 2**LONGEST_CODE - len(used)), (0, 0)))


@numba.njit(nogil=True, boundscheck=True)
def _decode_interval(
    coded: NDArray[np.uint8],
    lookups: NDArray[np.uint8],
    owners: NDArray[np.intp],
    means: NDArray[np.int16],
) -> None:
    """Each mean is coded as its difference from the component's last: a bit count, then bits."""
    previous = np.zeros(len(lookups), np.int64)
    buffer = held = position = 0
    for unit in range(len(means)):
        for block, owner in enumerate(owners):
            while held < 2 * LONGEST_CODE:
                byte = coded[position] if position < len(coded) else 0
                buffer, held, position = (buffer & 0xFFFFFFFF) << 8 | byte, held + 8, position + 1
            code = lookups[owner, buffer >> (held - LONGEST_CODE) & 0xFFFF]
            size = np.int64(code[1] & 15)
            held -= code[0] + size
            difference = buffer >> held & ((1 << size) - 1)
            if size and difference < 1 << (size - 1):
                difference -= (1 << size) - 1
            previous[owner] += difference
            means[unit, block] = previous[owner]
