"""From a request's inputs to the faces and vectors in each."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from facespan.detection import clips, crops
from facespan.detection.faces import Face
from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.media.containers import is_video
from facespan.media.images import PixelBudget, decode
from facespan.media.picture import Picture
from facespan.schemas.base import Box
from facespan.schemas.sets import FaceOptions, SetOptions
from facespan.service.context import Service
from facespan.service.intake.inputs import (
    MAX_FILE_NAME,
    Inputs,
    ProcessedInput,
    Sample,
    as_matrix,
    has_direction,
    too_many_samples,
)
from facespan.service.metrics import stage
from facespan.spaces.space import Encoder, Space
from facespan.subspace.basis import UNKNOWN_QUALITY

# Faces beside the wanted ones that a request may hold while it is read.
MAX_BYSTANDERS = 5000
# The memory that a face takes until the request ends: its chip and its surroundings.
FACE_BYTES = 58_000

NewSample = Callable[..., Sample]
"""Makes a sample that belongs to one input."""


def extract_samples(
    service: Service,
    space: Space,
    inputs: Inputs,
    options: SetOptions | None = None,
    *,
    everyone: bool = False,
) -> list[ProcessedInput]:
    """Find the faces of each input, most prominent first.

    In a photo only the first is encoded, unless `everyone` is wanted; see `encode_samples`.
    """
    options = options or SetOptions()
    boxes = _chosen_boxes(space, inputs, options)
    if inputs.vectors:
        return _from_vectors(space, inputs, service.settings.max_samples)
    if inputs.samples:
        samples = [replace(sample, index=0, source=0) for sample in inputs.samples]
        clip = ProcessedInput(0, samples[0].name, samples, len(samples), crops=options.crops)
        encode_samples(service, space, [clip])
        return [clip]
    if space.encoder is None:
        raise Invalid("The space vectors takes vectors, not images.", cause="vectors_only")
    extractor = _Extractor(service, space, space.encoder, inputs, boxes, everyone)
    processed = service.workers.map(extractor.extract, range(len(inputs.uploads)))
    for item in processed:
        item.crops = options.crops
    wanted = {item for item in processed if everyone or item.is_clip}
    if (count := sum(item.faces for item in wanted)) > service.settings.max_samples:
        raise too_many_samples(count, service.settings.max_samples)
    samples = [s for item in processed for s in item.samples[: None if item in wanted else 1]]
    _encode_in_batches(service, space, samples)
    return processed


def encode_samples(service: Service, space: Space, inputs: Sequence[ProcessedInput]) -> None:
    """Give a vector to each face of these inputs that has none yet."""
    _encode_in_batches(service, space, [sample for item in inputs for sample in item.samples])


def _encode_in_batches(service: Service, space: Space, samples: Sequence[Sample]) -> None:
    if encoder := space.encoder:
        waiting = [sample for sample in samples if sample.vector is None]
        size = encoder.batch_size
        batches = (waiting[start : start + size] for start in range(0, len(waiting), size))
        service.workers.map(partial(_encode, encoder), batches)


def _chosen_boxes(space: Space, inputs: Inputs, options: SetOptions) -> dict[int, Box]:
    """The box of the face that the caller wants, by the position of its photo."""
    boxes: dict[int, Box] = {}
    for place in options.face if isinstance(options, FaceOptions) else ():
        position, _, box = place.rpartition(":")
        index = int(position or 0)
        if space.settings.crop != "detect" or inputs.vectors:
            raise Invalid("A face can be chosen only in photos that are searched for faces.")
        if index >= len(inputs.uploads):
            raise Invalid(f"A face was chosen in input {index}, but the set has no such input.")
        if index in boxes:
            raise Invalid(f"Two faces were chosen in input {index}. Choose one for each photo.")
        x, y, width, height = map(int, box.split(","))
        boxes[index] = x, y, width, height
    return boxes


def _sources(inputs: Inputs) -> list[int]:
    """For each input, the position of the first input from the same clip."""
    first: dict[int, int] = {}
    given = inputs.sources or range(len(inputs.vectors or inputs.uploads))
    return [first.setdefault(source, index) for index, source in enumerate(given)]


def _from_vectors(space: Space, inputs: Inputs, limit: int) -> list[ProcessedInput]:
    rows, sources = as_matrix(inputs.vectors, space.dimension, limit), _sources(inputs)
    qualities = inputs.qualities or [UNKNOWN_QUALITY] * len(rows)
    processed = [ProcessedInput(index, None) for index in range(len(rows))]
    for index, usable in enumerate(has_direction(rows)):
        if usable:
            sample = Sample(index, sources[index], vector=rows[index], quality=qualities[index])
            processed[index].samples = [sample]
        else:
            processed[index].reject("unreadable", "The vector is zero or not finite.")
    return processed


def _encode(encoder: Encoder, samples: Sequence[Sample]) -> None:
    found = [(sample, sample.face) for sample in samples if sample.face]
    with stage("encode"):
        encodings = encoder.encode([face for _, face in found])
    for (sample, _), encoding in zip(found, encodings, strict=True):
        if encoding:
            sample.vector, sample.quality = encoding.vector, encoding.quality


def _face_in(box: Box, faces: Sequence[Face]) -> list[Face]:
    """The face whose centre is nearest to the centre of `box`, if it lies inside it."""

    def centre(of: Box) -> tuple[float, float]:
        return of[0] + of[2] / 2, of[1] + of[3] / 2

    def is_inside(face: Face) -> bool:
        x, y = centre(face.box)
        return box[0] <= x <= box[0] + box[2] and box[1] <= y <= box[1] + box[3]

    inside = filter(is_inside, faces)
    return sorted(inside, key=lambda face: math.dist(centre(face.box), centre(box)))[:1]


class _Extractor:
    """Finds the faces in the uploads of one set, under one pixel budget."""

    def __init__(
        self,
        service: Service,
        space: Space,
        encoder: Encoder,
        inputs: Inputs,
        boxes: dict[int, Box],
        everyone: bool,
    ) -> None:
        self._limits = service.settings
        self._memory = service.memory
        self._budget = PixelBudget(service.settings)
        self._finder = service.spaces.finder if space.settings.crop == "detect" else None
        self._encoder = encoder
        self._uploads, self._sources = inputs.uploads, _sources(inputs)
        self._boxes = boxes
        self._everyone = everyone
        self._faces = 0
        self._lock = threading.Lock()

    def extract(self, index: int) -> ProcessedInput:
        upload = self._uploads[index]
        item = ProcessedInput(index, upload.name[-MAX_FILE_NAME:] if upload.name else None)
        new_sample = partial(Sample, index, self._sources[index], item.name)
        box = self._boxes.get(index)
        try:
            data = upload.read()
            if not is_video(data):
                item.samples = self._photo(data, new_sample, box is not None)
            elif box:
                raise Invalid(f"A face was chosen in input {index}, which is a clip, not a photo.")
            else:
                item.samples = self._clip(data, new_sample)
        except Unreadable as error:
            return item.reject("unreadable", error.detail)
        except TooLarge as error:
            raise TooLarge(f"Input {index}: {error.detail}", input=index, **error.extra) from error
        item.faces = len(item.samples)
        self._count(item.faces)
        if box:
            chosen = _face_in(box, [sample.face for sample in item.samples if sample.face])
            item.others = [sample for sample in item.samples if sample.face not in chosen]
            item.samples = [sample for sample in item.samples if sample.face in chosen]
        if not item.samples:
            return item.reject("no_face", f"No face was found{' in the given box' if box else ''}.")
        if self._encoder.batch_size == 1:  # Waiting for the other photos would gain nothing.
            _encode(self._encoder, item.samples[:1])
        return item

    def _count(self, faces: int) -> None:
        """Stop a request full of crowds before its faces fill the memory."""
        self._memory.hold(faces * (FACE_BYTES + 4 * self._encoder.dimension))
        with self._lock:
            self._faces += faces
            if self._faces > self._limits.max_samples + (0 if self._everyone else MAX_BYSTANDERS):
                raise too_many_samples(self._faces, self._limits.max_samples)

    def _photo(self, data: bytes, new_sample: NewSample, everyone: bool) -> list[Sample]:
        with stage("decode"):
            picture = decode(data, self._limits, self._budget)
        if self._finder is None:
            return self._whole(picture, new_sample)
        with stage("detect"):
            faces = self._finder.find(picture, everyone=everyone or self._everyone)
        return [new_sample(face, face.chip) for face in faces]

    def _clip(self, data: bytes, new_sample: NewSample) -> list[Sample]:
        with stage("video"):
            if self._finder is None:
                frames = clips.evenly_spaced_frames(data, self._limits, self._budget)
                return [
                    each for time, frame in frames for each in self._whole(frame, new_sample, time)
                ]
            faces = clips.extract_faces(
                data, self._limits, self._budget, self._finder, everyone=self._everyone
            )
        return [new_sample(face, face.chip, face.time) for face in faces]

    def _whole(
        self, picture: Picture, new_sample: NewSample, time: float | None = None
    ) -> list[Sample]:
        with stage("encode"):
            (encoding,) = self._encoder.encode([picture])
        if encoding is None:
            return []
        chip = crops.whole_chip(picture)
        return [new_sample(None, chip, time, encoding.vector, encoding.quality)]
