"""The keyword arguments of the calls. One that is left out, or None, has the server's default."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from facespan.schemas.base import Crop
from facespan.schemas.galleries import Preprocessing, Rank, SpaceName


class SpaceOptions(TypedDict, total=False):
    space: SpaceName | None
    crop: Crop | None
    rank: Rank | None
    mirror: bool | None
    preprocess: Preprocessing | None
    mapper: str | None
    model: str | None
    dimension: int | None


class GalleryOptions(SpaceOptions, total=False):
    """None removes `false_match_rate`, `retention_days` or `visit_face_retention_days`."""

    false_match_rate: float | None
    retention_days: float | None
    keep_faces: bool | None
    archive: bool | None
    liveness: bool | None
    visit_retention_days: float | None
    visit_face_retention_days: float | None


class Threshold(TypedDict, total=False):
    false_match_rate: float | None
    max_angle: float | None
    crops: bool | None


class Verifying(Threshold, total=False):
    liveness: bool | None


class Search(Verifying, total=False):
    top_k: int | None


class Comparing(SpaceOptions, Threshold, total=False):
    pictures: bool


class Evaluating(TypedDict, total=False):
    enroll_size: int | None
    probe_size: int | None
    draws: int | None
    seed: int | None
    false_match_rate: Sequence[float] | None
    group_by: str | None


class Training(TypedDict, total=False):
    crop: Crop | None
    transform: Literal["linear", "rotation"] | None
    invariance: Literal["joint", "sequential"] | None
    discrete: Sequence[str] | None
    model: str | None
