"""The examples of the OpenAPI document. They work on the gallery that the first of them creates."""

import math
from typing import Any

import orjson

from facespan.models.cards import DEFAULT_MODEL, default_card
from facespan.schemas.mappers import BUILT_IN

# For each required parameter. The gallery is not `default`, so that trying a DELETE loses nothing.
PARAMETERS = {
    "gallery": "example",
    "subject": "Ada",
    "mapper": BUILT_IN,
    "name": "office",
    "camera": "front door",
}
METADATA = {"team": "analysis"}
# /docs builds an example answer from each field's first value, and the first decision is `match`.
ONLY_WITHOUT_A_MATCH: dict[str, Any] = {
    "cause": None,
    "reason": None,
    "resembles": None,
    "tied": [],
}
TAKES_ONLY_IMAGES = ("find_faces", "map_faces", "render_face")


def body_example(operation: dict[str, Any], schema_name: str) -> Any:
    """For a JSON body, or None if the examples of its fields make a valid one."""
    if operation["operationId"] in TAKES_ONLY_IMAGES:
        return {"images": ["BASE64_OF_A_PHOTO"]}
    a_set = {"vectors": [_vector()]}
    return {
        "JsonSet": a_set,
        "JsonEnrollment": a_set | {"metadata": METADATA},
        "JsonPair": {"left": a_set, "right": {"vectors": [_vector(phase=0.5)]}},
        "GallerySettings": {"keep_faces": True},
        "KeyRequest": {"name": "front door", "scopes": ["match"], "galleries": ["example"]},
        "RebuildRequest": {"model": DEFAULT_MODEL},
    }.get(schema_name)


def import_example() -> str:
    return orjson.dumps({"subject": "Edsger", "vectors": [_vector()]}).decode() + "\n"


def _vector(phase: float = 0) -> list[float]:
    return [round(math.sin(place + phase), 1) for place in range(default_card().dimension)]
