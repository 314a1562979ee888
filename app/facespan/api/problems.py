"""Every failure becomes one of our errors here, and then problem+json (RFC 9457)."""

import asyncio
import errno
import logging

import orjson
from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from facespan.api.advice import with_advice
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

log = logging.getLogger(__name__)


def describe(error: FacespanError) -> dict[str, object]:
    problem = Problem(
        type=f"urn:facespan:problem:{error.code}",
        title=(type(error).__doc__ or "").partition("\n")[0],
        status=error.status,
        code=error.code,
        message=encodable(error.detail),
        detail=encodable(with_advice(error)),
        **error.extra,
    )
    return problem.model_dump(exclude_unset=True)


def render(error: FacespanError) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, Unauthorized) else {}
    return Response(orjson.dumps(describe(error)), error.status, headers, MEDIA_TYPE)


def translate(failure: BaseException) -> FacespanError:
    match failure:
        case FacespanError():
            return failure
        case RequestValidationError(body=bytes()):
            return Invalid("The body must be JSON, sent with Content-Type: application/json.")
        case RequestValidationError(__cause__=ValueError() as cause):
            return Invalid(f"The body is not valid JSON: {cause}.")
        case RequestValidationError():
            # Each location starts with the part of the request: the path, query or body.
            return invalid(
                [each | {"loc": each["loc"][1:] or each["loc"]} for each in failure.errors()]
            )
        case HTTPException(__cause__=FacespanError() as cause):
            return cause
        case HTTPException(status_code=404):
            return NotFound("There is no such path.", cause="path_not_found")
        case HTTPException(status_code=405):
            return MethodNotAllowed("The Allow header lists the methods of this path.")
        case HTTPException():
            return BadRequest(f"The body cannot be parsed: {failure.detail}")
        case asyncio.CancelledError():
            return Unavailable(
                "The server is stopping. A write may or may not have been made.", cause="stopping"
            )
        case ClientDisconnect():
            return BadRequest("The connection closed before the body ended.")
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return StorageFull("The disk has no room for the upload. Free some space in TMPDIR.")
        case OSError(errno=errno.EMFILE):
            return Overloaded("Too many files are open. Try again shortly, or raise `ulimit -n`.")
    log.error("unexpected error", exc_info=failure)
    return FacespanError("This is a fault in Facespan. Search the server's log for the request id.")


def encodable(text: str) -> str:
    """A message may repeat a name from the request, and that may hold a lone surrogate."""
    return text.encode(errors="replace").decode()
