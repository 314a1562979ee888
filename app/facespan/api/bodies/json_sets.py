"""Parse JSON that holds images or vectors, within the memory budget."""

import binascii
import codecs
import io
from array import array
from collections.abc import Callable
from typing import TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from facespan.errors import Invalid, TooLarge, Unreadable
from facespan.memory import JsonSize
from facespan.schemas.base import invalid
from facespan.schemas.sets import JsonSet
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs, Upload
from facespan.settings import KIB, Limits

Body = TypeVar("Body", bound=BaseModel)
Result = TypeVar("Result")

MAX_NUMBERS = 2**24  # About as many as fit in 256 MiB when they are written out in full.
WORKING_BYTES_PER_NUMBER = 36  # The copies of a set that screening it and finding its basis make.
INLINE_BYTES = 64 * KIB  # Parsing less than this is quicker than handing it to a thread.
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")


async def read_json(
    request: Request, model: type[Body], convert: Callable[[Body], Result]
) -> Result:
    """Validate the body as `model`. Only what `convert` makes of that stays in memory."""
    service: Service = request.app.state.service

    def parse_large() -> Result:
        # A photo that is sent bare must not be told that it has too many vectors.
        if body.getvalue()[:64].lstrip()[:1] not in b"{[":
            raise Invalid("The body is not a JSON object.", cause="set_invalid")
        size = JsonSize.of(body.getvalue())
        _check_size(size, service.settings)
        with service.memory.reserve(size.parsing_bytes):
            result = convert(_parse(body, model))
        service.memory.hold(size.values * WORKING_BYTES_PER_NUMBER)
        return result

    with io.BytesIO() as body:
        async for chunk in request.stream():
            body.write(chunk.removeprefix(codecs.BOM_UTF8) if body.tell() == 0 else chunk)
        if body.tell() < INLINE_BYTES:
            return convert(_parse(body, model))
        return await run_in_threadpool(parse_large)


def as_inputs(given: JsonSet, limits: Limits) -> Inputs:
    if len(given.images or ()) > limits.max_files:
        raise too_many_files(limits)
    return Inputs(
        [from_base64(text) for text in given.images or ()],
        [array("f", vector) for vector in given.vectors or ()],
        given.sources or (),
        given.qualities or (),
    )


def from_base64(text: str) -> Upload:
    """Takes a `data:` prefix, line breaks, either alphabet and missing padding."""
    try:
        # One step at a time, so that no more than two copies of a large file exist at once.
        data = text.encode("ascii")
        data = data[data.rfind(b",") + 1 :]
        data = data.translate(_FROM_URL_SAFE)
        data += b"=="
        data = binascii.a2b_base64(data)
    except ValueError:
        return Upload(None, _not_base64)
    return Upload(None, lambda: data)


def too_many_files(limits: Limits) -> TooLarge:
    limit = limits.max_files
    return TooLarge.over("max_files", limit, f"A set may have {limit} files.")


def _not_base64() -> bytes:
    raise Unreadable("This is not base64.")


def _parse(body: io.BytesIO, model: type[Body]) -> Body:
    """Closes `body`, to free its memory. `model_validate_json` would take twice as much."""
    try:
        document = from_json(body.getvalue(), cache_strings=False)
    except ValueError as error:
        raise Invalid(f"The body is not valid JSON: {error}.", cause="set_invalid") from None
    body.close()
    try:
        return model.model_validate(document)
    except ValidationError as error:
        problem = invalid(error.errors(include_input=False), cause="set_invalid")
    del document  # The traceback would keep it until the answer has been sent.
    raise problem


def _check_size(size: JsonSize, limits: Limits) -> None:
    """Refuse a body that is sure to pass a limit, before its values are built."""
    other = limits.max_metadata_bytes  # Ample for field names and for metadata.
    if size.strings > 2 * limits.max_files + other:
        raise too_many_files(limits)
    if size.containers > 2 * limits.max_samples + other:
        limit = limits.max_samples
        raise TooLarge.over("max_samples", limit, f"A set may have {limit} vectors.")
    if size.values > MAX_NUMBERS:
        raise TooLarge(
            f"A request may hold {MAX_NUMBERS} numbers. Send the vectors in parts.",
            limit=MAX_NUMBERS,
        )
