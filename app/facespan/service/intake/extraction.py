"""From a request's inputs to the faces and vectors in each."""

import math
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.screening import tracking_cosine
from facespan.detection import clips, crops
from facespan.detection.faces import FACE_BYTES, Face
from facespan.detection.tracking import IdentityCheck
from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.media.decoder import Decoder
from facespan.media.picture import Picture
from facespan.schemas.base import Box
from facespan.schemas.sets import FaceOptions, SetOptions
from facespan.service.context import Service
from facespan.service.intake.bystanders import clear_faces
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
from facespan.spaces.space import Encoder, Encoding, Space, Vector
from facespan.subspace.basis import UNKNOWN_QUALITY

if TYPE_CHECKING:
    from facespan.media.video import Video

# Faces beside the wanted ones that a request may hold while it is read.
MAX_BYSTANDERS = 5000


def extract_samples(
    service: Service,
    space: Space,
    inputs: Inputs,
    options: SetOptions | None = None,
    *,
    everyone: bool = False,
    search_side: float = math.inf,
) -> list[ProcessedInput]:
    """Find the faces of each input, most prominent first.

    In a photo only the first is encoded, unless `everyone` is wanted; see `encode_samples`. A
    `search_side` leaves out the faces that would be too small in a photo of that size.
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
    extractor = _Extractor(service, space, space.encoder, inputs, boxes, everyone, search_side)
    processed = service.workers.map(extractor.extract, range(len(inputs.uploads)))
    for item in processed:
        item.crops = options.crops
    wanted = {item for item in processed if everyone or item.is_clip}
    if (count := sum(item.faces for item in wanted)) > service.settings.max_samples:
        raise too_many_samples(count, service.settings.max_samples)
    samples = [s for item in processed for s in item.samples[: None if item in wanted else 1]]
    if space.card:
        samples += [sample for item in processed for sample in clear_faces(item.others)]
    encode_faces(service, space, samples)
    return processed


def encode_samples(service: Service, space: Space, inputs: Sequence[ProcessedInput]) -> None:
    """Give a vector to each face of these inputs that has none yet."""
    encode_faces(service, space, [sample for item in inputs for sample in item.samples])


def encode_faces(service: Service, space: Space, samples: Sequence[Sample]) -> None:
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
    waiting = {sample: sample.face for sample in samples if sample.face and sample.vector is None}
    if waiting:
        with stage("encode"):
            encodings = encoder.encode(list(waiting.values()))
        for sample, encoding in zip(waiting, encodings, strict=True):
            sample.set_encoding(encoding)


def _sample_in(box: Box, samples: Sequence[Sample]) -> Sample | None:
    """The face whose centre is nearest to the centre of `box`, if it lies inside it."""
    middle, reach = _centre(box), np.array(box[2:]) / 2
    offsets = {sample: _centre(sample.face.box) - middle for sample in samples if sample.face}
    inside = [sample for sample, offset in offsets.items() if (abs(offset) <= reach).all()]
    return min(inside, key=lambda sample: math.hypot(*offsets[sample]), default=None)


def _centre(box: Box) -> NDArray[np.float64]:
    return np.array([box[0] + box[2] / 2, box[1] + box[3] / 2])


class _Extractor:
    """Finds the faces in the uploads of one set, on any thread."""

    def __init__(
        self,
        service: Service,
        space: Space,
        encoder: Encoder,
        inputs: Inputs,
        boxes: dict[int, Box],
        everyone: bool,
        search_side: float,
    ) -> None:
        self._limits, self._memory = service.settings, service.memory
        self._decoder = Decoder(service.settings, service.memory)
        self._finder = service.spaces.finder if space.settings.crop == "detect" else None
        self._encoder, self._statistics = encoder, space.statistics
        self._uploads, self._sources = inputs.uploads, _sources(inputs)
        self._boxes, self._everyone, self._search_side = boxes, everyone, search_side
        self._faces = 0
        self._lock = threading.Lock()

    def extract(self, index: int) -> ProcessedInput:
        upload = self._uploads[index]
        item = ProcessedInput(index, upload.name[-MAX_FILE_NAME:] if upload.name else None)
        box = self._boxes.get(index)
        try:
            with ExitStack() as stack:
                with stage("decode"):
                    media = stack.enter_context(self._decoder.open(upload.read()))
                if isinstance(media, Picture):
                    self._photo(item, media, everyone=self._everyone or box is not None)
                elif box:
                    raise Invalid(f"A face was chosen in input {index}, which is not a photo.")
                else:
                    with stage("video"):
                        self._clip(item, media)
        except Unreadable as error:
            return item.reject("unreadable", error.detail)
        except TooLarge as error:
            raise TooLarge(
                error.detail, input=index, input_name=item.name, **error.extra
            ) from error
        item.faces = len(item.samples)
        self._count(item.faces + len(item.others))
        if box:
            item.choose(_sample_in(box, item.samples))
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

    def _photo(self, item: ProcessedInput, picture: Picture, *, everyone: bool) -> None:
        if self._finder is None:
            self._add_whole(item, picture)
            return
        with stage("detect"):
            faces = self._finder.find(picture, self._search_side if everyone else 0)
        item.samples = [self._sample(item, face) for face in faces]

    def _clip(self, item: ProcessedInput, video: "Video") -> None:
        if self._finder is None:
            for time, frame in clips.evenly_spaced_frames(video):
                self._add_whole(item, frame, time)
            return
        encodings: dict[int, Encoding] = {}
        tracks = clips.track_faces(
            video, self._finder, self._identity_check(encodings), everyone=self._everyone
        )
        if self._everyone:
            faces = [face for track in tracks for face in track.faces]
        else:
            faces = clips.main_faces(tracks)
        shown = {face.track.id for face in faces if face.track}
        passed_over = [
            max(t.faces, key=lambda face: face.score) for t in tracks if t.id not in shown
        ]
        item.samples = [self._sample(item, face) for face in faces]
        item.others = [self._sample(item, face) for face in passed_over]
        for face, sample in zip(faces + passed_over, item.samples + item.others, strict=True):
            sample.set_encoding(encodings.get(hash(face.chip.tobytes())))

    def _identity_check(self, encodings: dict[int, Encoding]) -> IdentityCheck | None:
        """It records what the tracker embeds by the chip's hash, so that nothing is done twice."""
        if self._statistics is None:
            return None

        def embed(face: Face) -> Vector:
            (encoding,) = self._encoder.encode([face])
            assert encoding  # Only a whole picture can be blank to a network.
            encodings[hash(face.chip.tobytes())] = encoding
            return encoding.vector

        return IdentityCheck(embed, tracking_cosine(self._statistics, self._encoder.dimension))

    def _sample(self, item: ProcessedInput, face: Face) -> Sample:
        return Sample(item.index, self._sources[item.index], item.name, face, face.chip, face.time)

    def _add_whole(self, item: ProcessedInput, picture: Picture, time: float | None = None) -> None:
        with stage("encode"):
            (encoding,) = self._encoder.encode([picture])
        if encoding:
            chip = crops.whole_chip(picture)
            sample = Sample(item.index, self._sources[item.index], item.name, None, chip, time)
            sample.set_encoding(encoding)
            item.samples.append(sample)
