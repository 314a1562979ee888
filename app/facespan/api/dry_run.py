"""The query parameter `dry_run`, which any route that changes a gallery can offer."""

from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.datastructures import QueryParams
from fastapi.encoders import jsonable_encoder
from fastapi.responses import JSONResponse
from pydantic import TypeAdapter, ValidationError

from facespan.schemas.base import invalid
from facespan.service.open_gallery import DryRun
from facespan.store import census

PARAMETER = {
    "name": "dry_run",
    "in": "query",
    "required": False,
    "schema": {"type": "boolean"},
    "description": (
        "Run the call and undo it. It fails as it would, or gives 202 with its `answer` and with "
        "`changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and "
        "`visit_faces` the gallery would hold."
    ),
}
# With a schema, generated clients would give every such call a union as its return type.
RESPONSE = {"description": "With `dry_run`, a JSON object of `answer` and `changes`."}


def take_parameter(request: Request) -> None:
    """Move it from the query, where a route's own options would refuse it, to the scope."""
    query = QueryParams(request.scope["query_string"])
    try:
        is_asked = any(map(_FLAG.validate_python, query.getlist("dry_run")))
    except ValidationError as error:
        raise invalid([each | {"loc": ["dry_run"]} for each in error.errors()]) from None
    others = [(name, value) for name, value in query.multi_items() if name != "dry_run"]
    request.scope.update(query_string=urlencode(others).encode(), dry_run=is_asked)


def response(dry_run: DryRun, answer: object) -> Response:
    changes = {kind: dry_run.changes[kind] for kind in census.KINDS}
    return JSONResponse({"answer": jsonable_encoder(answer), "changes": changes}, 202)


_FLAG = TypeAdapter(bool)
