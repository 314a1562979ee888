"""The faces of an unsorted collection of photos and clips."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from facespan.cli.enrolling.folders import Skipped, skip
from facespan.cli.faces import as_samples, concatenated
from facespan.cli.output import note, progress
from facespan.client import Client
from facespan.client.files import upload_name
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


def read_heap(client: Client, model: str | None, files: Sequence[Path], out: Path) -> Heap:
    """Find every face, and write its picture at once so that only its vector stays in memory."""
    (out / UNCLEAR).mkdir(parents=True)
    faces: list[HeapFace] = []
    appearances, skipped, done = list[SampleSet](), [], 0
    with progress("Finding faces", len(files)) as show:
        for reading in client.appearances(files, model=model):
            file = reading.file
            if reading.status != "used":
                skipped.append(skip(file, reading.status, reading.detail or ""))
            elif reading.detail:  # Such as a clip that ends early.
                note(f"{upload_name(file)}: {reading.detail}")
            appearances += map(as_samples, reading.appearances)
            for face in chain.from_iterable(reading.appearances):
                picture = f"{len(faces) + 1:05}-{file.stem[:MAX_STEM]}.jpg"
                (out / UNCLEAR / picture).write_bytes(base64.b64decode(face.crop or ""))
                faces.append(HeapFace(file, face.box, face.time, picture))
            show(done + reading.share)
            done += reading.share == 1
    samples = concatenated(appearances) if appearances else SampleSet.of(np.empty((0, 0)))
    return Heap(faces, samples, skipped)
