"""The `invariant` space: a face is what a mapper makes of its pixels."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import ValidationError

from facespan.detection import crops
from facespan.detection.faces import Face
from facespan.errors import Invalid
from facespan.invariance import file
from facespan.invariance.eigenfaces import SIDE
from facespan.invariance.mapper import Mapper
from facespan.invariance.nuisances import Nuisance
from facespan.media.picture import Picture
from facespan.schemas.mappers import BUILT_IN, MapperFacts, MapperInfo
from facespan.spaces.space import OneByOne, Vector
from facespan.store import mappers

BUILT_IN_FILE = "builtin.npz"


class Cropper(OneByOne):
    """An encoder that gives a mapper's input, which is the face as a small grey square."""

    dimension = SIDE * SIDE
    fingerprint = "square.1"

    def from_face(self, face: Face) -> Vector | None:
        return _unless_flat(crops.inner_face(face, (SIDE, SIDE)))

    def from_picture(self, picture: Picture) -> Vector | None:
        return _unless_flat(crops.whole(picture, (SIDE, SIDE)))


CROPPER = Cropper()


@dataclass(frozen=True)
class InvariantEncoder(OneByOne):
    name: str
    mapper_id: int | None
    """None for the built-in mapper."""
    digest: str
    mapper: Mapper

    @property
    def dimension(self) -> int:
        return self.mapper.dimension

    @property
    def fingerprint(self) -> str:
        return f"{CROPPER.fingerprint}-mapper.{self.digest}"

    def from_face(self, face: Face) -> Vector | None:
        return self._map(CROPPER.from_face(face))

    def from_picture(self, picture: Picture) -> Vector | None:
        return self._map(CROPPER.from_picture(picture))

    def _map(self, square: Vector | None) -> Vector | None:
        return None if square is None else self.mapper.map(square[None])[0][0]


@cache
def built_in() -> tuple[InvariantEncoder, MapperInfo]:
    data = files("facespan.invariance").joinpath(BUILT_IN_FILE).read_bytes()
    (mapper, facts), digest = unpack(data), mappers.digest(data)
    info = MapperInfo(mapper=BUILT_IN, status="ready", progress=1, digest=digest, **dict(facts))
    return InvariantEncoder(BUILT_IN, None, digest, mapper), info


def unpack(data: bytes) -> tuple[Mapper, MapperFacts]:
    """The mapper and its description, from a file that need not be trusted."""
    mapper, about = file.load(data)
    nuisances = describe_nuisances(mapper.nuisances)
    facts = about | {"dimension": mapper.dimension, "nuisances": nuisances}
    try:
        return mapper, MapperFacts.model_validate_json(json.dumps(facts))
    except ValidationError as error:
        raise Invalid("The mapper's file is damaged: its description is not valid.") from error


def describe_nuisances(nuisances: Iterable[Nuisance]) -> list[dict[str, Any]]:
    return [vars(n) | {"kind": "discrete" if n.discrete else "continuous"} for n in nuisances]


def _unless_flat(square: crops.Grey) -> Vector | None:
    return None if crops.is_flat(square) else square
