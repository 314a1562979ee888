"""From a request's inputs to the faces and vectors in each."""

import threading
from collections.abc import Sequence

from facespan.detection import clips
from facespan.detection.faces import Face
from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.media.containers import is_video
from facespan.media.images import PixelBudget, decode
from facespan.media.picture import Picture
from facespan.service.context import Service
from facespan.service.intake.inputs import (
    MAX_FILE_NAME,
    Inputs,
    Reading,
    Sample,
    Upload,
    as_matrix,
    has_direction,
    too_many_samples,
)
from facespan.service.metrics import stage
from facespan.spaces.space import Encoder, Space

# Faces beside the wanted ones that a request may hold while it is read, at 37 kB each.
MAX_BYSTANDERS = 5000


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
                frames = clips.evenly_spaced_frames(data, self._limits, self._budget)
                return [each for time, frame in frames for each in self._whole(frame, time)]
            faces = clips.extract_faces(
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
