"""A set as it arrives, and the record of what became of each input."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np

from facespan.decisions.grouping import numbered
from facespan.detection.faces import Face
from facespan.errors import Invalid, TooLarge
from facespan.media.picture import Pixels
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


@dataclass(frozen=True)
class Inputs:
    """A set as it arrives: uploads, vectors, or faces that were found earlier."""

    uploads: Sequence[Upload] = ()
    vectors: Sequence[Sequence[float]] = ()
    sources: Sequence[int] = ()
    """For each input, a number that the frames of one clip share. Empty if all are separate."""
    qualities: Sequence[float] = ()
    """For each vector, the quality of its face. Empty if that is unknown."""
    samples: Sequence["Sample"] = ()
    """Faces that were found earlier, in one clip. They count as one input."""


@dataclass(eq=False)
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

    @property
    def track(self) -> int | None:
        """The number of the appearance in its clip that the face belongs to."""
        return self.face.track.id if self.face and self.face.track else None

    def set_encoding(self, encoding: Encoding | None) -> None:
        if encoding:
            self.vector, self.quality = encoding.vector, encoding.quality

    def sighting(self, *, crop: bool = False) -> Sighting:
        return Sighting(
            index=self.index,
            name=self.name,
            box=self.face.box if self.face else None,
            time=self.time,
            crop=_jpeg(self.chip) if crop and self.chip is not None else None,
        )


@dataclass(eq=False)
class ProcessedInput:
    """One input. `samples` shrinks as faces are left out, and `status` says why if all are."""

    index: int
    name: str | None
    samples: list[Sample] = field(default_factory=list)
    faces: int = 0
    status: Status = "used"
    detail: str | None = None
    others: list[Sample] = field(default_factory=list)
    """The faces that were passed over. After screening, one for each other person."""
    repeats: dict[int, Sample] = field(default_factory=dict)
    """The samples that the subject has already, by their position among the known ones."""
    group: int | None = None
    crops: bool = False
    """Whether its report has pictures of the faces."""

    @property
    def is_clip(self) -> bool:
        """Whether the samples are of several moments. Those of one frame count as a photo's."""
        return len({sample.time for sample in self.samples}) > 1

    def choose(self, chosen: Sample | None) -> None:
        """Keep only this face of a photo, or none."""
        self.others += [sample for sample in self.samples if sample is not chosen]
        self.samples = [chosen] if chosen else []

    def reject(self, status: Status, detail: str) -> Self:
        self.status, self.detail = status, detail
        return self

    def report(self, sample_ids: Sequence[str] = ()) -> InputReport:
        best = max(self.samples, key=lambda sample: sample.quality, default=None)
        shown = best.sighting(crop=self.crops) if best else None
        times = {sample.time for sample in self.samples if sample.time is not None}
        return InputReport(
            index=self.index,
            name=self.name,
            status=self.status,
            detail=self.detail,
            box=shown.box if shown and len(self.samples) == 1 else None,
            faces=self.faces,
            times=sorted(times) if self.status == "used" else [],
            other_people=len(self.others),
            group=self.group,
            crop=shown.crop if shown else None,
            others=[sample.sighting(crop=self.crops) for sample in self.others],
            samples=list(sample_ids),
        )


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


def _jpeg(chip: Pixels) -> str:
    encoded = cv2.imencode(".jpg", chip[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, CROP_JPEG_QUALITY])
    return base64.b64encode(encoded[1].tobytes()).decode()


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
