"""From a request's inputs to the faces and vectors in each."""

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice, tee
from typing import TYPE_CHECKING

from facespan.decisions.screening import tracking_cosine
from facespan.detection import clips, crops
from facespan.detection.boxes import FaceBox
from facespan.detection.faces import FACE_BYTES, Face, cut_out
from facespan.detection.tracking import IdentityCheck
from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.media.decoder import Decoder
from facespan.media.picture import Picture
from facespan.models.chip import is_marked
from facespan.service.context import Service
from facespan.service.intake.inputs import (
    MAX_FILE_NAME,
    InputFaces,
    Inputs,
    Sample,
    Upload,
    as_matrix,
    has_direction,
    too_many_samples,
)
from facespan.service.intake.places import WHOLE_CHIP, face_in
from facespan.service.metrics import stage
from facespan.spaces.embedding import EmbeddingEncoder
from facespan.spaces.space import Encoder, Space
from facespan.subspace.basis import UNKNOWN_QUALITY
from facespan.workers import idle_cores

if TYPE_CHECKING:
    from facespan.media.video import Video

# Faces beside the wanted ones that a request may hold while it is read.
MAX_BYSTANDERS = 5000

Found = tuple[list[Sample], list[Sample]]
"""The samples of an input, and the faces that were passed over."""


class Extractor:
    """Finds and encodes the faces of one set.

    Unless `everyone` is wanted, a clip gives only its main faces, and of a photo only the first
    face is encoded. `search_side` leaves out the faces that would be too small at that size.
    """

    def __init__(
        self,
        service: Service,
        space: Space,
        *,
        everyone: bool = False,
        search_side: float = math.inf,
    ) -> None:
        self.space = space
        self._service, self._everyone, self._search_side = service, everyone, search_side
        self._decoder = Decoder(service.settings, service.memory)
        self._finder = service.spaces.finder if space.settings.crop == "detect" else None
        encoder = space.encoder
        self._clip_encoder = encoder.for_clip() if isinstance(encoder, EmbeddingEncoder) else None
        self._faces = 0
        self._lock = threading.Lock()

    def extract(self, inputs: Inputs) -> list[InputFaces]:
        """The faces of each input, most prominent first."""
        first: dict[int, int] = {}
        given = inputs.sources or range(len(inputs.vectors or inputs.uploads))
        sources = [first.setdefault(source, index) for index, source in enumerate(given)]
        if inputs.vectors:
            return self._from_vectors(inputs, sources)
        if self._finder is None and any(each.chosen or each.located for each in inputs.uploads):
            raise Invalid("The place of a face can be given only with the crop `detect`.")

        def read(index: int) -> InputFaces:
            upload = inputs.uploads[index]
            name = upload.name[-MAX_FILE_NAME:] if upload.name else None
            return self._read(upload, Sample(index, sources[index], name))

        # Faces are encoded while later files are read, so the cores run out of work together.
        with closing(self._service.workers.stream(read, range(len(inputs.uploads)))) as reading:
            found, arriving = tee(reading)
            return self.encode(found, self._wanted(arriving))

    def encode(self, inputs: Iterable[InputFaces], wanted: Iterable[Sample]) -> list[InputFaces]:
        """The inputs, with a vector for each of the wanted faces that is not blank."""
        waiting = (sample for sample in wanted if sample.vector is None)
        batches = ([first, *islice(waiting, self._encoder.batch_size - 1)] for first in waiting)
        new: dict[Sample, Sample] = {}
        for encoded in self._service.workers.map(self._encode, batches):
            new |= encoded
        return [
            replace(
                item,
                samples=[new.get(each, each) for each in item.samples],
                others=[new.get(each, each) for each in item.others],
            )
            for item in inputs
        ]

    def _wanted(self, inputs: Iterable[InputFaces]) -> Iterator[Sample]:
        count, limit = 0, self._service.settings.max_samples
        for item in inputs:
            is_whole = self._everyone or item.is_clip
            if (count := count + is_whole * item.found) > limit:
                raise too_many_samples(count, limit)
            yield from item.samples[: None if is_whole else 1]

    @property
    def _encoder(self) -> Encoder:
        if self.space.encoder is None:
            raise Invalid("The space vectors takes vectors, not images.", cause="vectors_only")
        return self.space.encoder

    def _from_vectors(self, inputs: Inputs, sources: Sequence[int]) -> list[InputFaces]:
        rows = as_matrix(inputs.vectors, self.space.dimension, self._service.settings.max_samples)
        qualities = inputs.qualities or [UNKNOWN_QUALITY] * len(rows)
        return [
            InputFaces(i, None, [Sample(i, sources[i], vector=rows[i], quality=qualities[i])])
            if is_usable
            else InputFaces(i, None).rejected("unreadable", "The vector is zero or not finite.")
            for i, is_usable in enumerate(has_direction(rows))
        ]

    def _read(self, upload: Upload, origin: Sample) -> InputFaces:
        """`origin` holds what all samples of this upload have in common."""
        item, encoder = InputFaces(origin.index, origin.name), self._encoder
        try:
            (samples, others), loss = self._find(upload, origin)
        except Unreadable as error:
            return item.rejected("unreadable", error.detail)
        except TooLarge as error:
            place = {"input": item.index, "input_name": item.name}
            raise TooLarge(error.detail, **place, **error.extra) from error
        self._count(len(samples) + len(others))
        item = replace(item, samples=samples, found=len(samples), others=others, loss=loss)
        if upload.chosen:
            item = item.keeping(face_in(upload.chosen, samples))
        if not item.samples:
            if upload.located:
                return item.rejected("no_face", "There is no face at the given place.")
            where = " in the given box" if upload.chosen else ""
            return item.rejected("no_face", f"No face was found{where}.")
        first, *rest = item.samples
        if encoder.batch_size == 1 and not rest and first.vector is None and idle_cores():
            # No other task is waiting, so a turn in the queue would only cost time.
            return replace(item, samples=[self._encode([first])[first]])
        return item

    def _find(self, upload: Upload, origin: Sample) -> tuple[Found, str | None]:
        """Also what part of a clip could not be read, if any."""
        with ExitStack() as stack:
            with stage("decode"):
                data = upload.read()
                media = stack.enter_context(self._decoder.open(data))
            if isinstance(media, Picture):
                if is_marked(data):
                    upload = replace(upload, located=WHOLE_CHIP)
                    origin = replace(origin, is_chip=True)
                return (self._in_photo(media, upload, origin), []), None
            if upload.chosen or upload.located:
                raise Invalid(f"A face was chosen in input {origin.index}, which is not a photo.")
            with stage("video"):
                return self._in_clip(media, origin), media.loss

    def _in_photo(self, picture: Picture, upload: Upload, origin: Sample) -> list[Sample]:
        if self._finder is None:
            return self._whole(picture, origin)
        with stage("detect"):
            if upload.located:
                faces = _located(picture, upload.located)
            else:
                is_thorough = self._everyone or upload.chosen
                faces = self._finder.find(picture, self._search_side if is_thorough else 0)
        return [_sample(origin, face) for face in faces]

    def _in_clip(self, video: "Video", origin: Sample) -> Found:
        if self._finder is None:
            frames = clips.evenly_spaced_frames(video)
            each = (self._whole(frame, replace(origin, time=time)) for time, frame in frames)
            return [sample for samples in each for sample in samples], []
        identity = None
        if self.space.statistics and self._clip_encoder:
            cosine = tracking_cosine(self.space.statistics, self.space.dimension)
            identity = IdentityCheck(self._clip_encoder.direction, cosine)
        tracks = clips.track_faces(video, self._finder, identity, everyone=self._everyone)
        if self._everyone:
            faces = [face for track in tracks for face in track.faces]
        else:
            faces = clips.main_faces(tracks)
        shown = {face.track.id for face in faces if face.track}
        passed_over = [
            max(t.faces, key=lambda face: face.score) for t in tracks if t.id not in shown
        ]
        samples = [_sample(origin, face) for face in faces + passed_over]
        return samples[: len(faces)], samples[len(faces) :]

    def _whole(self, picture: Picture, origin: Sample) -> list[Sample]:
        """A picture that is all face, unless it is blank."""
        with stage("encode"):
            (encoding,) = self._encoder.encode([picture])
        return (
            [replace(origin, chip=crops.whole_chip(picture)).encoded(encoding)] if encoding else []
        )

    def _encode(self, samples: Sequence[Sample]) -> dict[Sample, Sample]:
        faces = [each.face for each in samples if each.face]
        with stage("encode"):
            begun = self._clip_encoder
            encodings = {face: begun.finish(face) for face in faces if begun and face.track}
            rest = [face for face in faces if encodings.get(face) is None]
            encodings |= zip(rest, self._encoder.encode(rest), strict=True)
        return {
            each: each.encoded(encodings[face]) for each, face in zip(samples, faces, strict=True)
        }

    def _count(self, faces: int) -> None:
        """Stop a request full of crowds before its faces fill the memory."""
        self._service.memory.hold(faces * (FACE_BYTES + 4 * self.space.dimension))
        limit = self._service.settings.max_samples
        with self._lock:
            self._faces += faces
            if self._faces > limit + (0 if self._everyone else MAX_BYSTANDERS):
                raise too_many_samples(self._faces, limit)


def _sample(origin: Sample, face: Face) -> Sample:
    return replace(origin, face=face, chip=face.chip, time=face.time)


def _located(picture: Picture, box: FaceBox) -> list[Face]:
    if not ((box.centre >= 0) & (box.centre < picture.size)).all():
        return []
    face = cut_out(picture.with_detail(1), box)
    return [] if crops.is_flat(face.chip) else [face]
