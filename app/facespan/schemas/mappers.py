"""Mappers, their training and the features that they give."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from facespan.schemas.base import Box, Crop, Model, Name, Strict
from facespan.schemas.sets import InputReport

BUILT_IN = "builtin"
RENDER_TILE = 96
"""A render is a grid of squares of this side: a row for each nuisance, a column for each value."""

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class TrainOptions(Strict):
    name: Name
    crop: Crop = "detect"
    """`aligned` takes each whole image as the face."""
    transform: Literal["linear", "rotation"] = "linear"
    invariance: Literal["joint", "sequential"] = "joint"
    """Remove all nuisances at once, or one after another in the order of their columns."""
    discrete: list[str] = Field(default_factory=list)
    """Columns whose numbers are names, such as a lamp's number, and not quantities."""
    model: Name | None = None
    """Train on this face model's vectors, for the space `embedding`, and not on pixels."""
    gallery: Name | None = None
    """Train on this gallery's samples and named visits, with the camera as a nuisance. Its model
    and crop apply, and the request has no body."""


class RenderOptions(Strict):
    crop: Crop = "detect"
    """`aligned` takes each whole image as the face."""
    known: list[str] = Field(default_factory=list, examples=[["yaw=30"]])
    """`NAME=VALUE` for each nuisance whose value is known, the same for all the inputs."""


class FeatureOptions(RenderOptions):
    mapper: Name | None = None
    """By default, the face model's own. `builtin` works on pixels, and needs no face model."""
    model: Name | None = None
    """The face model, if it is neither the default one nor the mapper's."""
    everyone: bool = False
    """Also the faces in the background, which are far less prominent than a photo's first."""


class NuisanceInfo(Model):
    name: str
    kind: Literal["continuous", "discrete"]
    values: list[float] | list[str]
    """The centres of the bins, or the labels."""


class BeforeAfter(Model):
    before: Share
    """On the images' own pixels, or on the face model's own vectors."""
    after: Share
    """On the mapper's features."""


class Metrics(Model):
    """Measured on people who were held out of the fit and of the choice of its settings."""

    discriminability: BeforeAfter
    """D: the share of variance that lies between people, 0 to 1."""
    rank1: BeforeAfter
    """The share of images named correctly with one image of each person enrolled, 0 to 1."""
    held_out_subjects: Count
    subjects: Count
    images: Count


class SkippedFile(Model):
    name: str
    reason: str


class MapperFacts(Model):
    """The description that a mapper's file holds."""

    transform: Literal["linear", "rotation"]
    invariance: Literal["joint", "sequential"]
    crop: Crop
    """How the training images were cropped."""
    model: str | None = None
    """The face model whose vectors it maps. Null for a mapper on pixels."""
    dimension: int | None = None
    nuisances: list[NuisanceInfo] = Field(default_factory=list)
    metrics: Metrics | None = None
    """Null until it is ready, and if there were too few people to hold any out."""


class MapperInfo(MapperFacts):
    mapper: str
    status: Literal["training", "ready", "failed"]
    progress: Share
    created_at: datetime | None = None
    """Null for the built-in mapper."""
    error: str | None = None
    """Why training failed."""
    digest: str | None = None
    """The SHA-256 of the mapper's file, by which galleries pin it."""
    skipped: int = 0
    """How many files training left out."""
    skipped_files: list[SkippedFile] = Field(default_factory=list)
    """The first few of them, with the reasons. They may name people, so only admins see them."""


class MapperList(Model):
    mappers: list[MapperInfo]


class Feature(Model):
    index: int
    """The input that the face came from."""
    vector: list[float]
    """Of unit length. Do not send it to a gallery in `embedding`, which would map it again:
    `/v1/faces` gives the vectors for that."""
    nuisance: dict[str, float | str]
    """Each nuisance's estimated value or, for one that a face has or lacks, its probability."""
    box: Box | None = None
    time: float | None = None
    """Seconds into a clip."""


class Features(Model):
    mapper: str | None
    """Null for the face model's own."""
    model: str | None = None
    """Null for a mapper on pixels."""
    features: list[Feature]
    inputs: list[InputReport]
