"""Galleries and the settings of their spaces."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from facespan.schemas.base import MAX_DIMENSION, Crop, Model, Name, Rate, Strict

SpaceName = Literal["embedding", "pixels", "invariant", "vectors"]
Preprocessing = Literal["raw", "tan_triggs"]
Days = Annotated[float, Field(gt=0, le=36_500)]
Rank = Literal["auto", "full"] | Annotated[int, Field(ge=1, le=MAX_DIMENSION)]


class SpaceSettings(Strict):
    """How faces become a subspace. These are fixed when a gallery is created."""

    space: SpaceName = "embedding"
    model: Name | None = None
    """Only in `embedding`: the face model. Only a rebuild changes it."""
    crop: Crop = "detect"
    """`aligned` takes the whole image as the face."""
    rank: Rank = "auto"
    mirror: bool | None = None
    """Add each image's mirror. Only in `pixels`, where it is on by default."""
    preprocess: Preprocessing | None = None
    """Only in `pixels`; `raw` by default."""
    mapper: Name | None = None
    """In `invariant`, a mapper on pixels: the built-in one by default. In `embedding`, a mapper on
    the model's vectors, or null for the model's own; there it can change later."""
    dimension: Annotated[int, Field(ge=4, le=MAX_DIMENSION)] | None = None
    """Needed in `vectors`; the other spaces know their own."""


class GallerySettings(SpaceSettings):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"space": "pixels", "crop": "aligned"}]}
    )

    false_match_rate: Rate | None = None
    """The default for this gallery's requests. Can change later."""
    retention_days: Days | None = None
    """Erase a subject this long after its last enrollment. Can change later."""
    keep_faces: bool = False
    """Keep each new sample's aligned face, to look at and to rebuild the gallery with another
    model. Can change later; turning it off erases the faces."""
    archive: bool = False
    """Its subjects are appearances of people who never enrolled. It can be searched, but names
    nobody, and what is erased from it is not imported again. Can change later."""
    liveness: bool = False
    """Name someone only if the probe passes the liveness check, and enroll no print. Can change
    later."""
    visit_retention_days: Days = 7
    """Erase a visit this long after it was stored. Can change later."""
    visit_face_retention_days: Days | None = None
    """Erase a visit's faces and vectors, and a stranger's whole visit, this long after it was
    stored. The record of who came stays. Can change later."""


class GalleryInfo(GallerySettings):
    model_config = ConfigDict(extra="ignore", json_schema_extra=None)

    gallery: str
    subjects: int
    effective_false_match_rate: float
    """The rate that identify uses unless a request gives one."""
    fingerprint: str
    """Identifies the models and preprocessing that the samples were made with."""


class GalleryList(Model):
    galleries: list[GalleryInfo]
