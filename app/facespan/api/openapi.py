"""The OpenAPI document: FastAPI's, with our keys and errors in the place of its defaults."""

import json
from collections import defaultdict
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from pydantic.json_schema import models_json_schema

from facespan import errors
from facespan.api import dry_run, examples, generators, problems
from facespan.api.bodies.uploads import JsonEnrollment
from facespan.schemas.base import Problem
from facespan.schemas.sets import JsonPair

SCHEMAS = "#/components/schemas/"
DESCRIPTION = (
    "To try a call, press **Authorize** and enter a key. Start with `PUT /v1/galleries/{gallery}`, "
    "which creates the gallery `example` that the other examples use. Then enroll a few photos."
)
BEARERS = {"key": "An API key.", "token": "The token of one capture session."}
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
    spec = get_openapi(
        title=app.title,
        version=app.version,
        summary=app.summary,
        description=DESCRIPTION,
        routes=app.routes,
    )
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
    for schema in components["schemas"].values():
        for name in examples.ONLY_WITHOUT_A_MATCH.keys() & schema.get("properties", {}).keys():
            schema["properties"][name]["examples"] = [examples.ONLY_WITHOUT_A_MATCH[name]]
    components["securitySchemes"] = {
        name: {"type": "http", "scheme": "bearer", "description": description}
        for name, description in BEARERS.items()
    }
    components["examples"] = {kind.code: _error_example(kind) for kind in errors.family()}
    for methods in spec["paths"].values():
        for method, operation in methods.items():
            _add_errors(method, operation)
            _add_examples(operation)
            _add_binary_alternatives(operation)
    separate: dict[str, Any] = json.loads(json.dumps(spec))  # deepcopy would keep shared parts.
    generators.adapt(separate)
    return separate


def _add_errors(method: str, operation: dict[str, Any]) -> None:
    codes = set(operation.pop("x-errors", ()))
    operation.pop("x-body", None)
    if "x-scopes" in operation:
        operation["security"] = [{"key" if operation["x-scopes"] else "token": []}]
        codes |= {kind.code for kind in GUARDED_ERRORS}
        if method != "get":
            codes.add(errors.StorageFull.code)
    by_status = defaultdict(list)
    for kind in errors.family():
        if kind.code in codes:
            by_status[str(kind.status)].append(kind.code)
    for status, found in by_status.items():
        shown = {code: {"$ref": f"#/components/examples/{code}"} for code in found}
        content = {"schema": {"$ref": SCHEMAS + "Problem"}, "examples": shown}
        operation["responses"][status] = {
            "description": ", ".join(found),
            "content": {problems.MEDIA_TYPE: content},
        }
    if dry_run.PARAMETER in operation.get("parameters", ()):
        operation["responses"]["202"] = dry_run.RESPONSE
    operation["responses"] = dict(sorted(operation["responses"].items()))


def _add_examples(operation: dict[str, Any]) -> None:
    for parameter in operation.get("parameters", ()):
        if parameter["required"] and parameter["name"] in examples.PARAMETERS:
            parameter["example"] = examples.PARAMETERS[parameter["name"]]
    content = operation.get("requestBody", {}).get("content", {})
    if body := content.get("application/json"):
        reference = body["schema"].get("anyOf", [body["schema"]])[0]["$ref"]
        if example := examples.body_example(operation, reference.removeprefix(SCHEMAS)):
            content["application/json"] = body | {"example": example}
    if "text/plain" in content:
        content["text/plain"] = content["text/plain"] | {"example": examples.import_example()}


def _add_binary_alternatives(operation: dict[str, Any]) -> None:
    """Client generators know few media types. This lets them treat the others as bytes."""
    for message in operation.get("requestBody", {}), *operation["responses"].values():
        content = message.get("content", {})
        if any(
            kind.startswith(("image/", "application/x-ndjson", "application/zip"))
            for kind in content
        ):
            content["application/octet-stream"] = {"schema": generators.BINARY}


def _error_example(kind: type[errors.FacespanError]) -> dict[str, Any]:
    problem = problems.describe(kind("The rule, the value seen and the remedy."))
    return {"summary": problem["title"], "value": problem}
