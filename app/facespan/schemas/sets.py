"""A set of inputs, and what became of each."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from facespan.schemas.base import Box, Model, Strict

Status = Literal[
    "used", "duplicate", "no_face", "unreadable", "ambiguous_face", "other_person", "mixed_people"
]
Quality = Annotated[float, Field(ge=0, le=10)]
FacePlace = Annotated[str, Field(pattern=r"^([0-9]{1,6}:)?[0-9]{1,6}(,[0-9]{1,6}){3}$")]


class JsonSet(Strict):
    """Either images or vectors."""

    images: list[str] | None = Field(None, min_length=1, fail_fast=True)
    """Images or clips in base64, with or without a `data:` prefix."""
    vectors: list[list[float]] | None = Field(None, min_length=1, fail_fast=True)
    sources: list[Annotated[int, Field(ge=0, lt=2**31)]] | None = Field(None, fail_fast=True)
    """A number for each image or vector. Those from one clip share a number, and together count
    as much as one photo."""
    qualities: list[Quality] | None = Field(None, fail_fast=True)
    """For each vector, the `quality` that came with it from this server. Without it, vectors are
    held to the stricter thresholds of poor photos."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.images is None) == (self.vectors is None):
            raise ValueError("a set has either `images` or `vectors`")
        count = len(self.images or self.vectors or ())
        for name, numbers in [("sources", self.sources), ("qualities", self.qualities)]:
            if numbers is not None and len(numbers) != count:
                raise ValueError(f"`{name}` needs {count} numbers, and has {len(numbers)}")
        if self.qualities and self.images:
            raise ValueError("`qualities` goes with `vectors`; that of an image is measured")
        return self


class JsonPair(Strict):
    left: JsonSet
    right: JsonSet


class SetOptions(Strict):
    """The options of every call that takes a set."""

    crops: bool = False
    """Also return a small picture of each face that the answer mentions."""


class FaceOptions(SetOptions):
    """The options of a call that can be told which face of a photo to take."""

    face: list[FacePlace] = Field(default_factory=list, examples=[["0:412,96,120,150"]])
    """Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo's position in the set
    (0 if left out) and the face's box. Repeat the parameter for several photos."""


class Sighting(Model):
    """One face in a photo, or in a frame of a clip."""

    index: int
    """The position of the input in the set."""
    name: str | None
    box: Box | None
    time: float | None
    """Seconds into a clip."""
    crop: str | None = None
    """With `crops=true`, the face as a JPEG in base64."""


class InputReport(Model):
    index: int
    name: str | None
    """The file's name, if it came with one."""
    status: Status
    detail: str | None = None
    """Why the input was left out, and what part of a clip could not be read."""
    box: Box | None = None
    """The chosen face as x, y, width and height, in pixels of the picture as it is shown."""
    faces: int = 0
    """How many faces were found in a photo, or picked from a clip."""
    times: list[float] = Field(default_factory=list)
    """The frames of a clip that were used, in seconds from its start."""
    other_people: int = 0
    """How many people besides the chosen one this photo or clip clearly shows."""
    group: int | None = None
    """In a set that was refused as `mixed_people`, inputs of one person have the same number."""
    crop: str | None = None
    """With `crops=true`, the chosen face (of a clip, its best frame) as a JPEG in base64."""
    others: list[Sighting] = Field(default_factory=list)
    """The best face of each person who is counted in `other_people`."""
    samples: list[str] = Field(default_factory=list)
    """The ids of the samples that were enrolled from this input."""
