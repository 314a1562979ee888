"""Read a set from a request: multipart files, or JSON with images or vectors."""

import io
import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import anyio
from fastapi import Depends, Request
from pydantic import BaseModel, Json, ValidationError

from facespan import errors
from facespan.api import examples
from facespan.api.bodies.forms import Part, is_form, read_parts
from facespan.api.bodies.json_sets import as_inputs, read_json, too_many_files
from facespan.api.routing import needs
from facespan.errors import Invalid
from facespan.schemas.base import Strict, invalid
from facespan.schemas.keys import Scope
from facespan.schemas.sets import JsonPair, JsonSet
from facespan.schemas.subjects import Metadata
from facespan.service.enrollment.subjects import too_much_metadata
from facespan.service.intake.inputs import Inputs, Upload
from facespan.settings import Settings


class JsonEnrollment(JsonSet):
    """Either images or vectors, and optionally the subject's metadata."""

    metadata: Metadata | None = None


class _FormMetadata(Strict):
    metadata: Json[Metadata]


def described(model: type[BaseModel], fields: Sequence[str], **text_fields: str) -> dict[str, Any]:
    """The OpenAPI request body of a route that takes `model` as JSON, or `fields` as files.

    `text_fields` are the form's optional fields, each with an example.
    """
    files = {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}
    texts = {name: {"type": "string", "example": text} for name, text in text_fields.items()}
    properties = dict.fromkeys(fields, files) | texts
    form = {"type": "object", "required": fields, "properties": properties}
    schema = {"$ref": f"#/components/schemas/{model.__name__}"}
    return {
        "required": True,
        "content": {
            "multipart/form-data": {"schema": form | {"additionalProperties": False}},
            "application/json": {"schema": schema},
        },
    }


SET_BODY = described(JsonSet, ["files"])
ENROLL_BODY = described(JsonEnrollment, ["files"], metadata=json.dumps(examples.METADATA))
PAIR_BODY = described(JsonPair, ["left", "right"])


def needs_set(
    scope: Scope | Sequence[Scope],
    request_body: dict[str, Any] = SET_BODY,
    *,
    has_dry_run: bool = False,
) -> dict[str, Any]:
    """`needs` for a route that takes faces."""
    return needs(
        scope,
        errors.Conflict,
        errors.SpaceChanged,
        errors.NothingUsable,
        errors.MixedPeople,
        errors.RankTooHigh,
        errors.ModelsUnavailable,
        errors.IndexUnavailable,
        body="set",
        request_body=request_body,
        has_dry_run=has_dry_run,
    )


async def _one_set(request: Request) -> Inputs:
    limits = _settings(request)
    if is_form(request):
        return _form_sets(await _parts(request, 1), ["files"], limits)[0]
    return await read_json(request, JsonSet, lambda given: as_inputs(given, limits))


async def _optional_set(request: Request) -> Inputs | None:
    headers = request.headers
    has_body = "transfer-encoding" in headers or int(headers.get("content-length", 0))
    return await _one_set(request) if has_body else None


async def _two_sets(request: Request) -> Sequence[Inputs]:
    limits = _settings(request)
    if is_form(request):
        return _form_sets(await _parts(request, 2), ["left", "right"], limits)
    return await read_json(
        request,
        JsonPair,
        lambda pair: [as_inputs(each, limits) for each in (pair.left, pair.right)],
    )


async def _set_with_metadata(request: Request) -> tuple[Inputs, dict[str, Any] | None]:
    limits = _settings(request)
    if not is_form(request):
        return await read_json(
            request, JsonEnrollment, lambda given: (as_inputs(given, limits), given.metadata)
        )
    parts = await _parts(request, 1)
    text = next((part for part in parts if part.field == "metadata"), None)
    [inputs] = _form_sets([part for part in parts if part is not text], ["files"], limits)
    return inputs, _metadata(text.data, limits) if text and text.data else None


OneSet = Annotated[Inputs, Depends(_one_set)]
OptionalSet = Annotated[Inputs | None, Depends(_optional_set)]
TwoSets = Annotated[Sequence[Inputs], Depends(_two_sets)]
SetWithMetadata = Annotated[tuple[Inputs, dict[str, Any] | None], Depends(_set_with_metadata)]


def lines(request: Request) -> Iterator[bytes]:
    """The body line by line, as it arrives. For a route that runs in a thread."""
    line = io.BytesIO()
    for chunk in chunks(request):
        for piece in chunk.splitlines(keepends=True):
            line.write(piece)
            if piece.endswith(b"\n"):
                yield line.getvalue()
                line = io.BytesIO()
    yield line.getvalue()


def chunks(request: Request) -> Iterator[bytes]:
    """The body as it arrives. For a route that runs in a thread."""
    stream = request.stream()

    async def next_chunk() -> bytes | None:
        return await anext(stream, None)

    while (chunk := anyio.from_thread.run(next_chunk)) is not None:
        yield chunk


def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.service.settings
    return settings


async def _parts(request: Request, sets: int) -> list[Part]:
    limits = _settings(request)
    return await read_parts(request, limits.max_files * sets + 1, too_many_files(limits))


def _form_sets(parts: Sequence[Part], fields: Sequence[str], limits: Settings) -> list[Inputs]:
    given = list(dict.fromkeys(part.field for part in parts))
    if set(given) != set(fields):
        wanted = " and ".join(f"`{field}`" for field in fields)
        raise Invalid(f"The form needs {wanted} and no other field; it has {given[:5]!r:.200}.")
    sets = [[as_upload(part) for part in parts if part.field == field] for field in fields]
    if max(map(len, sets)) > limits.max_files:
        raise too_many_files(limits)
    return [Inputs(uploads) for uploads in sets]


def as_upload(part: Part) -> Upload:
    if part.file_name is None:
        raise Invalid(
            f"`{part.field}` must be a file, not text. With curl: -F {part.field}=@photo.jpg"
        )
    return Upload(part.file_name, lambda: part.data)


def _metadata(text: bytes, limits: Settings) -> dict[str, Any]:
    # The use case checks the exact size. This leaves room for escapes and indentation.
    if len(text) > 8 * limits.max_metadata_bytes:
        raise too_much_metadata(len(text), limits)
    try:
        return _FormMetadata.model_validate({"metadata": text}).metadata
    except ValidationError as error:
        raise invalid(error.errors(include_input=False)) from None
