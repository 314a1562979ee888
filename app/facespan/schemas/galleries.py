"""Galleries and the settings of their spaces."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from facespan.schemas.base import MAX_DIMENSION, Crop, Model, Name, Rate, Strict

SpaceName = Literal["embedding", "pixels", "invariant", "vectors"]
Preprocessing = Literal["raw", "tan_triggs"]
Rank = Literal["auto", "full"] | Annotated[int, Field(ge=1, le=MAX_DIMENSION)]


class SpaceSettings(Strict):
    """How faces become a subspace. Fixed for the life of a gallery."""

    space: SpaceName = "embedding"
    crop: Crop = "detect"
    """`aligned` takes the whole image as the face."""
    rank: Rank = "auto"
    mirror: bool | None = None
    """Add each image's mirror. Only in `pixels`, where it is on by default."""
    preprocess: Preprocessing | None = None
    """Only in `pixels`; `raw` by default."""
    mapper: Name | None = None
    """Only in `invariant`; the built-in mapper by default."""
    dimension: Annotated[int, Field(ge=4, le=MAX_DIMENSION)] | None = None
    """Needed in `vectors`; the other spaces know their own."""


class GallerySettings(SpaceSettings):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"space": "pixels", "crop": "aligned"}]}
    )

    false_match_rate: Rate | None = None
    """The default for this gallery's requests. Can change later."""
    retention_days: Annotated[float, Field(gt=0, le=36_500)] | None = None
    """Erase a subject this long after its last enrollment. Can change later."""


class GalleryInfo(GallerySettings):
    model_config = ConfigDict(extra="ignore", json_schema_extra=None)

    gallery: str
    subjects: int
    fingerprint: str
    """Stands for the models and preprocessing that the samples were made with."""


class GalleryList(Model):
    galleries: list[GalleryInfo]
