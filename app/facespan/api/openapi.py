"""The OpenAPI document: FastAPI's, with our keys and errors in the place of its defaults."""

from collections import defaultdict
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from pydantic.json_schema import models_json_schema

from facespan import errors
from facespan.api import problems
from facespan.api.bodies.uploads import JsonEnrollment
from facespan.schemas.base import Problem
from facespan.schemas.sets import JsonPair

SCHEMAS = "#/components/schemas/"
# What any call that needs a key can run into.
GUARDED_ERRORS = (
    errors.BadRequest,
    errors.Unauthorized,
    errors.Forbidden,
    errors.NotFound,
    errors.TooLarge,
    errors.Invalid,
    errors.DatabaseUnavailable,
    errors.Overloaded,
)


def document(app: FastAPI) -> dict[str, Any]:
    for route in app.routes:
        if isinstance(route, APIRoute):
            route.operation_id = route.name
    spec = get_openapi(title=app.title, version=app.version, summary=app.summary, routes=app.routes)
    components = spec["components"]
    _, more = models_json_schema(
        [(JsonPair, "validation"), (JsonEnrollment, "validation"), (Problem, "serialization")],
        ref_template=SCHEMAS + "{model}",
    )
    components["schemas"] = {
        name: schema
        for name, schema in sorted((components["schemas"] | more["$defs"]).items())
        if not name.endswith("ValidationError")
    }
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    components["examples"] = {kind.code: _example(kind) for kind in errors.family()}
    for methods in spec["paths"].values():
        for method, operation in methods.items():
            _complete(method, operation)
    return spec


def _complete(method: str, operation: dict[str, Any]) -> None:
    codes = set(operation.pop("x-errors", ()))
    operation.pop("x-body", None)
    if "x-scopes" in operation:
        operation["security"] = [{"key": []}]
        codes |= {kind.code for kind in GUARDED_ERRORS}
        if method != "get":
            codes.add(errors.StorageFull.code)
    by_status = defaultdict(list)
    for kind in errors.family():
        if kind.code in codes:
            by_status[str(kind.status)].append(kind.code)
    for status, found in by_status.items():
        examples = {code: {"$ref": f"#/components/examples/{code}"} for code in found}
        content = {"schema": {"$ref": SCHEMAS + "Problem"}, "examples": examples}
        operation["responses"][status] = {
            "description": ", ".join(found),
            "content": {problems.MEDIA_TYPE: content},
        }
    operation["responses"] = dict(sorted(operation["responses"].items()))


def _example(kind: type[errors.FacespanError]) -> dict[str, Any]:
    problem = problems.describe(kind("The rule, the value seen and the remedy."))
    return {"summary": problem["title"], "value": problem}
