"""The faces of an unsorted collection of photos and clips."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from facespan.cli.enrolling.folders import Skipped
from facespan.cli.faces import FaceReader, as_samples, concatenated
from facespan.decisions.grouping import numbered
from facespan.schemas.base import Box
from facespan.subspace.basis import SampleSet

# Pictures wait in this folder until their person is known, and those of no one stay. The dot
# makes `facespan enroll` pass it over.
UNCLEAR = ".unclear"
# Of a file's name, a picture's name keeps at most this many characters, which fit in 255 bytes.
MAX_STEM = 50


@dataclass(frozen=True, slots=True)
class HeapFace:
    file: Path
    box: Box | None
    time: float | None
    picture: str
    """The name of its picture's file."""


@dataclass(frozen=True)
class Heap:
    faces: list[HeapFace]
    samples: SampleSet
    """A row for each face. The frames of one track are one source."""
    skipped: list[Skipped]


def read_heap(reader: FaceReader, files: Sequence[Path], out: Path) -> Heap:
    """Find every face, and write its picture at once so that only its vector stays in memory."""
    (out / UNCLEAR).mkdir(parents=True)
    faces: list[HeapFace] = []
    tracks, arrays, skipped = list[object](), [], []
    for file, found in reader.read(files, everyone=True, crops=True):
        if isinstance(found, Skipped):
            skipped.append(found)
            continue
        arrays.append(as_samples(found))
        for face in found:
            picture = f"{len(faces) + 1:05}-{file.stem[:MAX_STEM]}.jpg"
            (out / UNCLEAR / picture).write_bytes(base64.b64decode(face.crop or ""))
            tracks.append(len(faces) if face.track is None else (file, face.track))
            faces.append(HeapFace(file, face.box, face.time, picture))
    samples = concatenated(arrays) if arrays else SampleSet.of(np.empty((0, 0)))
    return Heap(faces, replace(samples, sources=numbered(tracks)), skipped)
