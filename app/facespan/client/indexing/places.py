"""Where an appearance is: in which files, when, and in what part of the picture."""

import os
from collections.abc import Sequence
from typing import Any

import orjson

from facespan.client.files import upload_name
from facespan.schemas.models import FoundFace

Metadata = dict[str, Any]

# The paths of a file and its copies may take this much of the 16 KiB that metadata has by default.
MAX_PATHS_BYTES = 14_000
PATH_KEYS = ("file", "copies", "more_copies")


def place_of(faces: Sequence[FoundFace]) -> Metadata:
    """`time` and `box` are those of the best face."""
    best = max(faces, key=lambda face: face.quality)
    return {"start": best.start, "end": best.end, "time": best.time, "box": best.box}


def name_of(digest: str, place: Metadata) -> str:
    """The same in every copy of a file, so that an erasure holds wherever the file turns up."""
    x, y, _, _ = place["box"]
    return f"{digest}-{round(1000 * (place['time'] or 0))}-{x}-{y}"


def is_at(faces: Sequence[FoundFace], place: Metadata) -> bool:
    """Whether these faces are the appearance that an earlier reading found at this place."""
    start, end, time = (place.get(key) or 0 for key in ("start", "end", "time"))
    if (faces[0].start or 0) > end or (faces[0].end or 0) < start:
        return False
    box = min(faces, key=lambda face: abs((face.time or 0) - time)).box
    if not (box and (other := place.get("box"))):
        return False
    return all(
        abs(2 * box[axis] + box[axis + 2] - 2 * other[axis] - other[axis + 2]) <= other[axis + 2]
        for axis in (0, 1)
    )


def describe_paths(paths: Sequence[bytes], total: int) -> Metadata:
    """`paths` are the first of `total` files that have the same content."""
    file, *others = (upload_name(os.fsdecode(path)) for path in paths)
    copies, room = [], MAX_PATHS_BYTES - len(orjson.dumps(file))
    for other in others:
        if (room := room - len(orjson.dumps(other)) - 1) >= 0:
            copies.append(other)
    described = zip(PATH_KEYS, (file, copies, total - 1 - len(copies)), strict=True)
    return {key: value for key, value in described if value}


def paths_in(metadata: Metadata) -> list[str]:
    """The file and its copies. Whoever may enroll can have put anything there."""
    copies = metadata.get("copies")
    paths = [metadata.get("file"), *(copies if isinstance(copies, list) else ())]
    return [path for path in paths if isinstance(path, str)]
