"""The `pixels` space of Beveridge et al.: a face is the grey values inside an oval."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facespan.detection import crops
from facespan.detection.faces import Face
from facespan.invariance.photometric import tan_triggs
from facespan.media.picture import Picture
from facespan.spaces.space import OneByOne, Vector

# Illumination subspaces separate as well at this size as at twice the size.
SIZE = WIDTH, HEIGHT = 42, 48


def _oval() -> NDArray[np.bool_]:
    across = (np.arange(WIDTH) - (WIDTH - 1) / 2) / (WIDTH / 2)
    down = (np.arange(HEIGHT) - (HEIGHT - 1) / 2) / (HEIGHT / 2)
    return np.asarray(np.add.outer(down**2, across**2) <= 1)


def _unmasked(vector: NDArray[np.number], backdrop: float) -> NDArray[np.float64]:
    image = np.full(OVAL.shape, backdrop, np.float64)
    image[OVAL] = vector
    return image


OVAL = _oval()
DIMENSION = int(OVAL.sum())
MIRROR = _unmasked(np.arange(DIMENSION), 0)[:, ::-1][OVAL].astype(np.intp)
"""The order of a vector's values that shows the face mirrored."""


@dataclass(frozen=True)
class PixelEncoder(OneByOne):
    preprocess: str
    dimension: int = DIMENSION

    @property
    def fingerprint(self) -> str:
        return f"pixels.1-{self.preprocess}"

    def from_face(self, face: Face) -> Vector | None:
        return self._encode(crops.inner_face(face, SIZE))

    def from_picture(self, picture: Picture) -> Vector | None:
        return self._encode(crops.whole(picture, SIZE))

    def _encode(self, grey: crops.Grey) -> Vector | None:
        if crops.is_flat(grey[OVAL][None]):
            return None
        return (tan_triggs(grey) if self.preprocess == "tan_triggs" else grey)[OVAL]


def draw(vector: NDArray[np.floating]) -> bytes:
    """A vector of this space as a PNG."""
    return crops.png(_unmasked(vector, backdrop=float(vector.min())))
