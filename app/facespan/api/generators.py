"""Restate the parts of an OpenAPI document that client generators get wrong.

Each rule names the tool that needs it. tests/generated runs the clients that come out.
"""

import json
from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]
JSON, FORM = "application/json", "multipart/form-data"
BINARY = {"type": "string", "format": "binary"}


def adapt(spec: dict[str, Any]) -> None:
    """Changes `spec` in place, so no two of its parts may be the same object."""
    for path, methods in spec["paths"].items():
        for operation in methods.values():
            _order_parameters(operation, path)
            for parameter in operation.get("parameters", ()):
                _untype_union(parameter["schema"])
            for schema in _schemas(operation.get("requestBody", {}), spec):
                _describe_default(schema)
                _accept_blob(schema)
                _blank_file_rows(schema)
            _put_json_first(operation.get("requestBody", {}), spec)
    for schema in _schemas(spec["components"]["schemas"], spec):
        _merge_arrays(schema)
        _type_tuple(schema)
        if len(_alternatives(schema)) > 1:
            _describe_default(schema)  # openapi-generator writes it as a bare word.


def _schemas(part: Any, spec: dict[str, Any]) -> Iterator[Schema]:
    """Every schema in `part` or behind its references, each after those that it contains."""
    if isinstance(part, list):
        for item in part:
            yield from _schemas(item, spec)
    elif isinstance(part, dict):
        if "$ref" in part:
            yield from _schemas(_referred(part, spec), spec)
        for key, value in part.items():
            if key not in ("example", "examples"):
                yield from _schemas(list(value.values()) if key == "properties" else value, spec)
        yield part


def _referred(schema: Schema, spec: dict[str, Any]) -> Schema:
    found: Schema = spec["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    return found


def _alternatives(schema: Schema) -> list[Schema]:
    return [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]


def _order_parameters(operation: dict[str, Any], path: str) -> None:
    """Java's arguments have no names, and FastAPI lists the subject before the gallery."""

    def place(parameter: dict[str, Any]) -> int:
        return path.index(f"{{{parameter['name']}}}") if parameter["in"] == "path" else len(path)

    operation.get("parameters", []).sort(key=place)


def _put_json_first(body: dict[str, Any], spec: dict[str, Any]) -> None:
    """Java clients take their arguments from the first media type, but most then send JSON.

    They also import a class for the form, which is generated only if something other than a form
    refers to it. So the JSON's schema states that it is not the form.
    """
    content = body.get("content", {})
    if JSON in content and FORM in content:
        body["content"] = {JSON: content[JSON]} | content
        reference = content[JSON]["schema"]["$ref"].replace("/Json", "/Form")
        spec["components"]["schemas"][reference.rpartition("/")[2]] = content[FORM]["schema"]
        content[FORM]["schema"] = {"$ref": reference}
        _referred(content[JSON]["schema"], spec)["not"] = {"$ref": reference}


def _untype_union(schema: Schema) -> None:
    """openapi-generator wraps a union in a class, which it cannot write into a query."""
    if len(_alternatives(schema)) > 1:
        del schema["anyOf"]


def _describe_default(schema: Schema) -> None:
    """Give a default in words.

    openapi-typescript requires a field that has a default. openapi-generator sends it, and so a
    call that changes one setting would reset the others.
    """
    if (default := schema.pop("default", None)) is not None:
        sentence = f"The default is `{json.dumps(default)}`."
        schema["description"] = f"{schema.get('description', '')} {sentence}".lstrip()
        schema.setdefault("examples", [default])


def _accept_blob(schema: Schema) -> None:
    """openapi-typescript takes a file for a string, unless it may also be of any type."""
    if schema == BINARY:
        schema["anyOf"] = [dict(BINARY), {}]


def _blank_file_rows(schema: Schema) -> None:
    """Swagger UI starts with the example's rows, and sends the example of a row without a file."""
    if schema.get("items", {}).get("format") == "binary":
        schema["example"], schema["items"]["example"] = [""], ""


def _merge_arrays(schema: Schema) -> None:
    """Java cannot tell a list of numbers from a list of strings, so let each item be either."""
    arrays = [each for each in _alternatives(schema) if each.get("type") == "array"]
    if len(arrays) > 1:
        merged = {"type": "array", "items": {"anyOf": [each["items"] for each in arrays]}}
        others = [each for each in schema.pop("anyOf") if each not in arrays]
        schema.update({"anyOf": [merged, *others]} if others else merged)


def _type_tuple(schema: Schema) -> None:
    """openapi-generator reads `items` alone, and would make a box a list of any objects."""
    places = schema.get("prefixItems")
    if places and all(place == places[0] for place in places):
        schema["items"] = places[0]
