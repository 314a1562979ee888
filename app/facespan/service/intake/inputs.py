"""A set as it arrives, and the record of what became of each input."""

import base64
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from facespan.decisions.grouping import numbered
from facespan.detection.boxes import FaceBox
from facespan.detection.faces import Face
from facespan.errors import Invalid, NothingUsable, TooLarge
from facespan.media.picture import Pixels
from facespan.models.chip import marked, to_jpeg
from facespan.schemas.base import Box
from facespan.schemas.sets import InputReport, Sighting, Status
from facespan.spaces.space import Encoding, Vector
from facespan.subspace.basis import UNKNOWN_QUALITY, SampleSet

MAX_FILE_NAME = 255
CROP_JPEG_QUALITY = 85  # About 4 kB for a face.


@dataclass(frozen=True)
class Upload:
    """An image or a clip. It is read when its turn comes, so few are in memory at once."""

    name: str | None
    read: Callable[[], bytes]
    chosen: Box | None = None
    """Where the caller wants the face to be taken from."""
    located: FaceBox | None = None
    """The face that the caller's tracker has found, which spares the search."""


@dataclass(frozen=True)
class Inputs:
    """A set as it arrives: uploads or vectors."""

    uploads: Sequence[Upload] = ()
    vectors: Sequence[Sequence[float]] = ()
    sources: Sequence[int] = ()
    """For each input, a number that the frames of one clip share. Empty if all are separate."""
    qualities: Sequence[float] = ()
    """For each vector, the quality of its face. Empty if that is unknown."""


@dataclass(frozen=True, eq=False)
class Sample:
    """One face, or one given vector."""

    index: int
    """The position of its input in the set."""
    source: int
    """Shared by the frames of one clip. It is less than the number of inputs."""
    name: str | None = None
    """The name of its file."""
    face: Face | None = None
    """None for a given vector, and for a picture that the caller has cropped."""
    chip: Pixels | None = None
    """The aligned face. None for a given vector."""
    time: float | None = None
    """Seconds into its clip."""
    vector: Vector | None = None
    """None until the face is encoded, and if it is blank."""
    quality: float = UNKNOWN_QUALITY
    is_chip: bool = False
    """Its file was the `crop` of an answer, which shows too little for liveness to be judged."""

    @property
    def track(self) -> int | None:
        """The number of the appearance in its clip that the face belongs to."""
        return self.face.track.id if self.face and self.face.track else None

    def encoded(self, encoding: Encoding | None) -> Self:
        return replace(self, vector=encoding.vector, quality=encoding.quality) if encoding else self

    def sighting(self, *, crop: bool = False) -> Sighting:
        jpeg = to_jpeg(self.chip, CROP_JPEG_QUALITY) if crop and self.chip is not None else None
        if jpeg and self.face:
            jpeg = marked(jpeg)
        return Sighting(
            index=self.index,
            name=self.name,
            box=self.face.box if self.face else None,
            time=self.time,
            crop=base64.b64encode(jpeg).decode() if jpeg else None,
        )


@dataclass(frozen=True, eq=False)
class InputFaces:
    """The faces of one input after some step. If none is of use, `status` says why."""

    index: int
    name: str | None
    samples: Sequence[Sample] = ()
    found: int = 0
    """How many samples it had at first."""
    others: Sequence[Sample] = ()
    """The faces that were passed over. After screening, one for each other person."""
    status: Status = "used"
    detail: str | None = None
    group: int | None = None
    loss: str | None = None
    """What part of a clip could not be read."""

    @property
    def is_clip(self) -> bool:
        """Whether the samples are of several moments. Those of one frame count as a photo's."""
        return len({sample.time for sample in self.samples}) > 1

    def keeping(self, kept: Collection[Sample]) -> Self:
        """With the rest of its samples passed over, as other people's."""
        others = [*self.others, *(each for each in self.samples if each not in kept)]
        return replace(self, samples=[each for each in self.samples if each in kept], others=others)

    def without(self, unwanted: Collection[Sample], status: Status, detail: str) -> Self:
        """An input that would lose all its samples keeps them, and is rejected."""
        kept = [sample for sample in self.samples if sample not in unwanted]
        if self.status != "used" or len(kept) == len(self.samples):
            return self
        if not kept:
            return self.rejected(status, detail)
        return self.keeping(kept) if status == "other_person" else replace(self, samples=kept)

    def without_blanks(self) -> Self:
        blank = [sample for sample in self.samples if sample.vector is None]
        return self.without(blank, "no_face", "The face is blank.")

    def rejected(self, status: Status, detail: str) -> Self:
        return replace(self, status=status, detail=detail)

    def report(self, crops: bool = False, sample_ids: Sequence[str] = ()) -> InputReport:
        best = max(self.samples, key=lambda sample: sample.quality, default=None)
        shown = best.sighting(crop=crops) if best else None
        times = {sample.time for sample in self.samples if sample.time is not None}
        return InputReport(
            index=self.index,
            name=self.name,
            status=self.status,
            detail=" ".join(filter(None, [self.detail, self.loss])) or None,
            box=shown.box if shown and len(self.samples) == 1 else None,
            faces=self.found,
            times=sorted(times) if self.status == "used" else [],
            other_people=len(self.others),
            group=self.group,
            crop=shown.crop if shown else None,
            others=[sample.sighting(crop=crops) for sample in self.others],
            samples=list(sample_ids),
        )


def in_use(inputs: Iterable[InputFaces]) -> list[Sample]:
    return [sample for item in inputs if item.status == "used" for sample in item.samples]


def as_set(samples: Sequence[Sample]) -> SampleSet:
    """The arrays of samples that all have a vector."""
    return SampleSet(
        np.array([sample.vector for sample in samples], np.float32),
        np.array([sample.source for sample in samples], np.intp),
        np.array([sample.quality for sample in samples], np.float64),
    )


def as_tracks(samples: Sequence[Sample]) -> SampleSet:
    """The same for grouping, where a source is one face of a photo or one track of a clip."""
    tracks = numbered(each if each.track is None else (each.index, each.track) for each in samples)
    return replace(as_set(samples), sources=tracks)


def nothing_usable(inputs: Sequence[InputFaces], crops: bool = False) -> NothingUsable:
    reasons = list(dict.fromkeys(item.detail or "" for item in inputs))
    statuses = {item.status for item in inputs}
    causes = [cause for cause in ("other_person", "ambiguous_face") if cause in statuses]
    extra = {"cause": causes[0]} if causes else {}
    reports = [item.report(crops).model_dump() for item in inputs]
    return NothingUsable(" ".join(reasons[:3]), inputs=reports, **extra)


def too_many_samples(count: int, limit: int) -> TooLarge:
    fact = f"A set or a subject may have {limit} samples, and this would have {count}."
    return TooLarge.over("max_samples", limit, fact, cause="too_many_samples")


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
