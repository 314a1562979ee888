"""What every space has in common."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from facespan.detection.faces import Face
from facespan.media.picture import Picture
from facespan.schemas.galleries import SpaceSettings
from facespan.subspace.basis import BasisRule

Vector = NDArray[np.float32]


class Encoder(Protocol):
    """Turns a face into a vector, or into None if it is blank. Called from many threads."""

    @property
    def dimension(self) -> int: ...

    @property
    def fingerprint(self) -> str:
        """Changes whenever the same face would give another vector."""

    def from_face(self, face: Face) -> Vector | None: ...

    def from_picture(self, picture: Picture) -> Vector | None:
        """For `crop: aligned`, where the whole picture is the face."""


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

    @property
    def can_group_faces(self) -> bool:
        """Whether two single vectors tell if they are of the same person."""
        return self.settings.space == "embedding"
