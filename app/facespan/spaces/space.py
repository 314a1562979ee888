"""What every space has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.statistics import ScoreStatistics
from facespan.detection.faces import Face
from facespan.media.picture import Picture
from facespan.models.cards import ModelCard
from facespan.schemas.galleries import SpaceSettings
from facespan.subspace.basis import BasisRule

Vector = NDArray[np.float32]

# Vectors closer than this, in radians, differ only by rounding. A network's output also varies
# from one processor to another, so its card has a larger tolerance.
SAME_VECTOR = 1e-5


@dataclass(frozen=True, eq=False)
class Encoding:
    vector: Vector
    quality: float = 1.0
    """About 1 for a good photo. Only the `embedding` space measures it."""


class Encoder(Protocol):
    """Turns faces into vectors. Called from many threads."""

    @property
    def batch_size(self) -> int:
        """How many faces are best given to `encode` at a time."""

    @property
    def dimension(self) -> int: ...

    @property
    def fingerprint(self) -> str:
        """Names the vector space. Stored galleries hold it, so no upgrade may change it."""

    def encode(self, faces: Sequence[Face | Picture]) -> list[Encoding | None]:
        """None for a blank face. A picture is for `crop: aligned`, where all of it is the face."""


class OneByOne:
    """The base of the encoders that work on pixels, and so gain nothing from batches."""

    batch_size = 1

    def encode(self, faces: Sequence[Face | Picture]) -> list[Encoding | None]:
        vectors = (
            self.from_face(each) if isinstance(each, Face) else self.from_picture(each)
            for each in faces
        )
        return [None if vector is None else Encoding(vector) for vector in vectors]

    def from_face(self, face: Face) -> Vector | None:
        raise NotImplementedError

    def from_picture(self, picture: Picture) -> Vector | None:
        raise NotImplementedError


@dataclass(frozen=True)
class Space:
    settings: SpaceSettings
    """With every default filled in."""
    dimension: int
    fingerprint: str
    rule: BasisRule
    encoder: Encoder | None
    """None in `vectors`, which takes no images."""
    mapper_id: int | None = None
    card: ModelCard | None = None
    """Only in `embedding`."""

    @property
    def statistics(self) -> ScoreStatistics | None:
        """What impostors and genuine pairs score, if a model's card says so."""
        return self.card.scores if self.card else None

    @property
    def mapped_by(self) -> str:
        """Names the mapper of its bases. Unlike the fingerprint, an upgrade may change it."""
        return self.rule.mapper.digest if self.rule.mapper else ""

    @property
    def same_image_angle(self) -> float:
        return self.card.same_image_angle if self.card else SAME_VECTOR
