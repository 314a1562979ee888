"""Every failure becomes problem+json (RFC 9457) here."""

import asyncio
import errno
import logging

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from facespan.errors import (
    BadRequest,
    FacespanError,
    Invalid,
    MethodNotAllowed,
    NotFound,
    Overloaded,
    StorageFull,
    Unauthorized,
    Unavailable,
)
from facespan.schemas.base import Problem, invalid

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


def describe(error: FacespanError) -> Problem:
    title = (type(error).__doc__ or "").partition("\n")[0]
    return Problem(
        title=title, status=error.status, code=error.code, detail=error.detail, **error.extra
    )


def answer(failure: BaseException) -> Response:
    error = _translate(failure)
    headers = dict(getattr(failure, "headers", None) or {})
    if isinstance(error, Unavailable):
        headers["Retry-After"] = str(RETRY_SECONDS)
    if isinstance(error, Unauthorized):
        headers["WWW-Authenticate"] = "Bearer"
    # An unknown field's name is repeated in the detail, and may be a lone surrogate.
    error.detail = error.detail.encode(errors="replace").decode()
    return Response(orjson.dumps(describe(error).model_dump()), error.status, headers, MEDIA_TYPE)


async def handle(_request: Request, failure: Exception) -> Response:
    return answer(failure)


def _translate(failure: BaseException) -> FacespanError:
    match failure:
        case FacespanError():
            return failure
        case RequestValidationError(body=bytes()):
            return Invalid("The body must be JSON, sent with Content-Type: application/json.")
        case RequestValidationError():
            return invalid(failure.errors())
        case HTTPException(__cause__=FacespanError() as cause):
            return cause
        case HTTPException(status_code=404):
            return NotFound("There is no such path. /docs lists them.")
        case HTTPException(status_code=405):
            return MethodNotAllowed("The Allow header lists the methods of this path.")
        case HTTPException():
            return BadRequest(f"The body cannot be parsed: {failure.detail}")
        case asyncio.CancelledError():
            return Unavailable("The server is stopping. A write may or may not have been made.")
        case ClientDisconnect():
            return BadRequest("The connection closed before the body ended.")
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return StorageFull("The disk has no room for the upload. Free some space in TMPDIR.")
        case OSError(errno=errno.EMFILE):
            return Overloaded("Too many files are open. Try again shortly, or raise `ulimit -n`.")
    log.error("unexpected error", exc_info=failure)
    return FacespanError("This is a fault in Facespan. Its log has the place.")
