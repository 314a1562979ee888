"""The embedding models of a server, and the faces that they give."""

from typing import Any

from facespan.schemas.base import Crop, Model, Name
from facespan.schemas.sets import InputReport, SetOptions, Sighting


class ModelInfo(Model):
    name: str
    default: bool
    """Whether a gallery gets this model unless it names another."""
    dimension: int
    licence: str
    file: str
    sha256: str
    fingerprint: str
    """Two models with the same fingerprint give the same vectors."""
    scores: dict[str, Any]
    """What impostors and genuine pairs score, from the model's card. Its form may change."""
    same_image_angle: float
    """Vectors closer than this, in radians, count as the same image."""


class ModelList(Model):
    models: list[ModelInfo]


class FacesOptions(SetOptions):
    model: Name | None = None
    """The embedding model, if not the default one."""
    crop: Crop = "detect"
    """`aligned` takes each whole image as the face."""
    everyone: bool = True
    """With `false`, a photo gives only its most prominent face, and a clip its main person."""
    as_set: bool = False
    """Take the inputs as one person's set, and give exactly the faces that a match would use. A set
    that a match would refuse is refused here too."""


class FoundFace(Sighting):
    landmarks: list[tuple[float, float]] | None
    """The eyes, the nose and the corners of the mouth as (x, y), each pair from the left."""
    quality: float
    """About 1 for a sharp, frontal face, and lower for a poor one."""
    vector: list[float]
    """Of unit length."""
    track: int | None = None
    """Within one clip, the faces of one continuous appearance have the same number."""
    start: float | None = None
    end: float | None = None
    """The seconds into the clip at which that appearance begins and ends."""


class Faces(Model):
    model: str
    faces: list[FoundFace]
    inputs: list[InputReport]
