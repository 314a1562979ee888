"""From a request's inputs to the faces and vectors in each."""

import base64
import binascii
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.schemas.sets import InputReport, Status
from facespan.service.context import Service
from facespan.service.stages import stage
from facespan.spaces.space import Encoder, Space, Vector
from facespan.vision import clips
from facespan.vision.containers import is_video
from facespan.vision.decode import PixelBudget, decode
from facespan.vision.faces import Face
from facespan.vision.picture import Picture

MAX_FILE_NAME = 255
# Faces beside the wanted ones that a request may hold while it is read, at 37 kB each.
MAX_BYSTANDERS = 5000


@dataclass(frozen=True)
class Upload:
    """An image or a clip. It is read when its turn comes, so few are in memory at once."""

    name: str | None
    read: Callable[[], bytes]

    @classmethod
    def from_base64(cls, text: str) -> Self:
        def read() -> bytes:
            try:
                # The URL-safe decoder takes both alphabets, and skips line breaks.
                return base64.urlsafe_b64decode(text.rpartition(",")[2] + "==")
            except (binascii.Error, ValueError) as error:
                raise Unreadable("This is not base64.") from error

        return cls(None, read)


@dataclass(frozen=True)
class Inputs:
    """A set as it arrives: uploads, or else vectors."""

    uploads: Sequence[Upload] = ()
    vectors: Sequence[Sequence[float]] = ()


@dataclass
class Sample:
    face: Face | None
    """None for a given vector, and for a picture that is all face."""
    vector: Vector | None = None
    """None until it is encoded, and if the face is blank."""
    time: float | None = None


@dataclass
class Reading:
    """One input. `samples` shrinks as faces are left out, and `status` says why if all are."""

    index: int
    name: str | None
    samples: list[Sample] = field(default_factory=list)
    faces: int = 0
    status: Status = "used"
    detail: str | None = None

    @property
    def is_clip(self) -> bool:
        """Whether the samples are of several moments. Those of one frame count as a photo's."""
        return len({sample.time for sample in self.samples}) > 1

    def refuse(self, status: Status, detail: str) -> Self:
        self.status, self.detail = status, detail
        return self

    def report(self, sample_ids: Sequence[str] = ()) -> InputReport:
        one = self.samples[0].face if len(self.samples) == 1 else None
        return InputReport(
            index=self.index,
            name=self.name,
            status=self.status,
            detail=self.detail,
            box=one.box if one else None,
            faces=self.faces,
            samples=list(sample_ids),
        )


def read(service: Service, space: Space, inputs: Inputs, everyone: bool = False) -> list[Reading]:
    """Find the faces of each input, most prominent first.

    In a photo only the first is encoded, unless `everyone` is wanted; see `encode`.
    """
    if inputs.vectors:
        return _read_vectors(space, inputs.vectors, service.settings.max_samples)
    if space.encoder is None:
        raise Invalid('The space vectors takes no images. Send JSON: {"vectors": [[...], ...]}.')
    reader = _Reader(service, space.encoder, space.settings.crop == "detect", everyone)
    readings = service.workers.map(lambda pair: reader.read(*pair), enumerate(inputs.uploads))
    wanted = [reading for reading in readings if everyone or reading.is_clip]
    if (count := sum(reading.faces for reading in wanted)) > service.settings.max_samples:
        raise too_many_samples(count, service.settings.max_samples)
    encode(service, space, wanted)
    return readings


def encode(service: Service, space: Space, readings: Sequence[Reading]) -> None:
    """Give a vector to each face of these readings that has none yet."""
    if encoder := space.encoder:
        waiting = [each for reading in readings for each in reading.samples if each.vector is None]
        service.workers.map(lambda sample: _encode(encoder, sample), waiting)


def too_many_samples(count: int, limit: int) -> TooLarge:
    return TooLarge(
        f"A set or a subject may have {limit} samples, and this would have {count}. "
        "Send fewer, or raise FACESPAN_MAX_SAMPLES."
    )


def as_matrix(vectors: Sequence[Sequence[float]], dimension: int, limit: int) -> Vector:
    """Given vectors as float32 rows. What is too large for that becomes infinite."""
    if len(vectors) > limit:
        raise too_many_samples(len(vectors), limit)
    for index, vector in enumerate(vectors):
        if len(vector) != dimension:
            raise Invalid(f"Vector {index} has {len(vector)} values; this space has {dimension}.")
    with np.errstate(over="ignore"):
        return np.array(vectors, np.float32)


def has_direction(rows: Vector) -> list[bool]:
    return list(np.asarray(np.isfinite(rows).all(axis=1) & rows.any(axis=1)))


def _read_vectors(space: Space, vectors: Sequence[Sequence[float]], limit: int) -> list[Reading]:
    rows = as_matrix(vectors, space.dimension, limit)
    return [
        Reading(index, None, [Sample(None, row)])
        if usable
        else Reading(index, None).refuse("unreadable", "The vector is zero or not finite.")
        for index, (row, usable) in enumerate(zip(rows, has_direction(rows), strict=True))
    ]


def _encode(encoder: Encoder, sample: Sample) -> None:
    if sample.face:
        with stage("encode"):
            sample.vector = encoder.from_face(sample.face)


class _Reader:
    """Reads the uploads of one set, under one pixel budget."""

    def __init__(self, service: Service, encoder: Encoder, detect: bool, everyone: bool) -> None:
        self._limits = service.settings
        self._budget = PixelBudget(service.settings)
        self._finder = service.spaces.finder if detect else None
        self._encoder = encoder
        self._everyone = everyone
        self._faces = 0
        self._lock = threading.Lock()

    def read(self, index: int, upload: Upload) -> Reading:
        reading = Reading(index, upload.name[-MAX_FILE_NAME:] if upload.name else None)
        try:
            data = upload.read()
            reading.samples = self._clip(data) if is_video(data) else self._photo(data)
        except Unreadable as error:
            return reading.refuse("unreadable", error.detail)
        except TooLarge as error:
            raise TooLarge(f"Input {index}: {error.detail}", input=index) from error
        reading.faces = len(reading.samples)
        self._hold(reading.faces)
        return reading if reading.samples else reading.refuse("no_face", "No face was found.")

    def _hold(self, faces: int) -> None:
        """Stop a request full of crowds before its faces fill the memory."""
        with self._lock:
            self._faces += faces
            if self._faces > self._limits.max_samples + (0 if self._everyone else MAX_BYSTANDERS):
                raise too_many_samples(self._faces, self._limits.max_samples)

    def _photo(self, data: bytes) -> list[Sample]:
        with stage("decode"):
            picture = decode(data, self._limits, self._budget)
        if self._finder is None:
            return self._whole(picture)
        with stage("detect"):
            faces = self._finder.find(picture, everyone=self._everyone)
        return self._samples(faces)

    def _clip(self, data: bytes) -> list[Sample]:
        with stage("video"):
            if self._finder is None:
                frames = clips.spread(data, self._limits, self._budget)
                return [each for time, frame in frames for each in self._whole(frame, time)]
            faces = clips.sight(
                data, self._limits, self._budget, self._finder, everyone=self._everyone
            )
        return self._samples(faces)

    def _samples(self, faces: list[Face]) -> list[Sample]:
        samples = [Sample(face, time=face.time) for face in faces]
        if samples:
            _encode(self._encoder, samples[0])
        return samples

    def _whole(self, picture: Picture, time: float | None = None) -> list[Sample]:
        with stage("encode"):
            vector = self._encoder.from_picture(picture)
        return [] if vector is None else [Sample(None, vector, time)]
