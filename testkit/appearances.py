"""Appearances for an archive, from vectors."""

import numpy as np
from numpy.typing import NDArray

from facespan.client import Appearance
from facespan.schemas.models import FoundFace


def appearance_of(name: str, vector: NDArray[np.floating], quality: float = 1) -> Appearance:
    no_place = dict.fromkeys(["name", "box", "time", "landmarks"])
    face = FoundFace(index=0, quality=quality, vector=vector.tolist(), **no_place)
    return Appearance(name, [face], {"file": f"{name}.jpg", "start": None, "end": None})
