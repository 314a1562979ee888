"""Read a set from a request: multipart files, or JSON with images or vectors."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import Annotated, Any

import anyio
from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser

from facespan import errors
from facespan.api.bodies import json_sets
from facespan.api.routing import needs
from facespan.errors import Invalid, TooLarge
from facespan.schemas.keys import Scope
from facespan.schemas.sets import JsonPair, JsonSet
from facespan.service.intake.inputs import Inputs, Upload
from facespan.settings import KIB, MIB, Settings

QUICK_JSON = 64 * KIB  # Parsing less than this is quicker than handing it to a thread.
# Photos stay off the disk, and only long clips go there. `Bodies` bounds the sum of those waiting.
MultiPartParser.spool_max_size = 32 * MIB


def described(model: type[BaseModel], fields: Sequence[str], example: object) -> dict[str, Any]:
    """The OpenAPI request body of a route that takes `model` as JSON, or `fields` as files."""
    files = {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}
    form = {"type": "object", "required": fields, "properties": dict.fromkeys(fields, files)}
    schema = {"$ref": f"#/components/schemas/{model.__name__}"}
    return {
        "required": True,
        "content": {
            "multipart/form-data": {"schema": form | {"additionalProperties": False}},
            "application/json": {"schema": schema, "example": example},
        },
    }


_EXAMPLE = {"vectors": [[0.5, -0.1, 0.8, 0.3], [0.4, -0.2, 0.9, 0.1]]}
SET_BODY = described(JsonSet, ["files"], _EXAMPLE)
PAIR_BODY = described(JsonPair, ["left", "right"], {"left": _EXAMPLE, "right": _EXAMPLE})


def needs_set(scope: Scope, request_body: dict[str, Any] = SET_BODY) -> dict[str, Any]:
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
    )


async def _one_set(request: Request) -> AsyncIterator[Inputs]:
    if _is_multipart(request):
        async with _form_sets(request, ["files"]) as (files,):
            yield files
    else:
        yield (await _json_sets(request, JsonSet))[0]


async def _two_sets(request: Request) -> AsyncIterator[Sequence[Inputs]]:
    if _is_multipart(request):
        async with _form_sets(request, ["left", "right"]) as sets:
            yield sets
    else:
        yield await _json_sets(request, JsonPair)


# The scope "function" removes spooled uploads before the answer is sent.
OneSet = Annotated[Inputs, Depends(_one_set, scope="function")]
TwoSets = Annotated[Sequence[Inputs], Depends(_two_sets, scope="function")]


def lines(request: Request) -> Iterator[bytes]:
    """The body line by line, as it arrives. For a route that runs in a thread."""
    limit = _settings(request).max_request_bytes
    line = bytearray()
    for chunk in chunks(request):
        for piece in chunk.splitlines(keepends=True):
            line += piece
            if len(line) > limit:
                raise TooLarge(f"A line may have {limit} bytes (FACESPAN_MAX_REQUEST_BYTES).")
            if piece.endswith(b"\n"):
                yield bytes(line)
                line.clear()
    yield bytes(line)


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


def _is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/form-data")


@asynccontextmanager
async def _form_sets(request: Request, fields: Sequence[str]) -> AsyncIterator[list[Inputs]]:
    limits = _settings(request)
    try:
        form = await request.form(max_files=limits.max_files * len(fields))
    except HTTPException as error:
        if error.detail.startswith("Too many files"):
            raise json_sets.too_many_files(limits) from error
        raise
    try:
        if set(form) != set(fields):
            wanted = " and ".join(f"`{field}`" for field in fields)
            raise Invalid(f"The form needs {wanted} and no other field; it has {list(form)[:5]}.")
        sets = [[_upload(field, part) for part in form.getlist(field)] for field in fields]
        if max(map(len, sets)) > limits.max_files:
            raise json_sets.too_many_files(limits)
        yield [Inputs(uploads) for uploads in sets]
    finally:
        await form.close()


def _upload(field: str, part: UploadFile | str) -> Upload:
    if isinstance(part, str):
        raise Invalid(f"`{field}` must be a file, not text. With curl: -F {field}=@photo.jpg")
    return Upload(part.filename, part.file.read)


async def _json_sets(request: Request, model: type[JsonSet | JsonPair]) -> list[Inputs]:
    body = await request.body()
    if len(body) < QUICK_JSON:
        return json_sets.parse(body, model, _settings(request))
    return await run_in_threadpool(json_sets.parse_large, body, model, _settings(request))
