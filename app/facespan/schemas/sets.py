"""A set of inputs, and what became of each."""

from typing import Literal, Self

from pydantic import Field, model_validator

from facespan.schemas.base import Box, Model, Strict

Status = Literal["used", "duplicate", "no_face", "unreadable", "ambiguous_face", "other_person"]


class JsonSet(Strict):
    """Either images or vectors."""

    images: list[str] | None = Field(None, min_length=1, fail_fast=True)
    """Images or clips in base64, with or without a `data:` prefix."""
    vectors: list[list[float]] | None = Field(None, min_length=1, fail_fast=True)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.images is None) == (self.vectors is None):
            raise ValueError("a set has either `images` or `vectors`")
        return self


class JsonPair(Strict):
    left: JsonSet
    right: JsonSet


class InputReport(Model):
    index: int
    name: str | None
    """The file's name, if it came with one."""
    status: Status
    detail: str | None = None
    """Why the input was left out."""
    box: Box | None = None
    """The chosen face as x, y, width and height, in pixels of the picture as it is shown."""
    faces: int = 0
    """How many faces were found in a photo, or picked from a clip."""
    samples: list[str] = Field(default_factory=list)
    """The ids of the samples that were enrolled from this input."""
