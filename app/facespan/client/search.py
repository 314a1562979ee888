"""What the searches of subjects and of visits share, and the appearances that an archive holds."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import orjson

from facespan.client.sets import Set, body
from facespan.schemas.models import FoundFace


class Searching(TypedDict, total=False):
    subject: str | None
    subject_gallery: str | None
    confirmed: Sequence[str] | None
    false_match_rate: float | None
    limit: int | None
    face: Sequence[str] | None
    crops: bool | None


@dataclass(frozen=True)
class Appearance:
    """One face of a photo, or the best few of one track of a clip."""

    name: str
    """It should follow from the file's content, so that an erasure holds for its copies too."""
    faces: Sequence[FoundFace]
    """From `Client.faces`, in the gallery's model. Their crops are kept, if they have any."""
    metadata: dict[str, Any]


def search_request(faces: "Set | None", options: Searching) -> dict[str, Any]:
    return {"params": options} | ({} if faces is None else body(files=faces))


def import_lines(appearances: Iterable[Appearance]) -> Iterator[bytes]:
    for appearance in appearances:
        # With the same ids, sending them again gives their faces to samples that came without.
        ids = hashlib.shake_128(appearance.name.encode()).hexdigest(6 * len(appearance.faces))
        faces = {ids[12 * n : 12 * (n + 1)]: face for n, face in enumerate(appearance.faces)}
        lines: list[dict[str, Any]] = [
            {
                "metadata": appearance.metadata,
                "vectors": [face.vector for face in faces.values()],
                "sample_details": [
                    {"id": id_, "source": 0, "quality": face.quality, "time": face.time}
                    for id_, face in faces.items()
                ],
            },
            *({"sample": id_, "face": face.crop} for id_, face in faces.items() if face.crop),
        ]
        yield b"".join(orjson.dumps({"subject": appearance.name} | each) + b"\n" for each in lines)
