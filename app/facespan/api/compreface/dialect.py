"""How CompreFace's clients send their key, and the errors that they expect."""

from typing import Annotated

from fastapi import Depends, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers

from facespan.api import routing
from facespan.api.dialect import Dialect
from facespan.api.problems import encodable
from facespan.api.routing import CallerDep, ServiceDep
from facespan.errors import FacespanError, Forbidden, Invalid, Unauthorized
from facespan.service.galleries import DEFAULT
from facespan.service.open_gallery import OpenGallery

ROOT = "/api/v1"
RECOGNITION = ROOT + "/recognition"

BAD_ARGUMENT, UNDEFINED = 36, 0
# CompreFace's status and code, by the cause of our error.
CODES = {
    "key_missing": (400, 20),
    "key_unknown": (404, 10),
    "unreadable": (400, 21),
    "no_face": (400, 28),
    "ambiguous_face": (400, 31),
    "parameter_missing": (400, 33),
    "part_missing": (400, 34),
    "different_people": (400, BAD_ARGUMENT),
    "subject_exists": (400, 43),
    "sample_not_found": (404, 11),
    "face_not_kept": (404, 11),
    "subject_not_found": (404, 42),
    "nothing_to_delete": (404, 44),
}


def _read_key(headers: Headers) -> str:
    if not (secret := headers.get("x-api-key", "").strip()):
        raise Unauthorized("The request has no `x-api-key` header.", cause="key_missing")
    return secret


def _render_error(error: FacespanError) -> Response:
    # A set here is one image, so when it cannot be used, that input's status is the cause.
    cause = next((each["status"] for each in error.extra.get("inputs", ())), error.cause)
    otherwise = (400, BAD_ARGUMENT) if isinstance(error, Invalid) else (error.status, UNDEFINED)
    status, code = CODES.get(cause or "", otherwise)
    return JSONResponse({"message": encodable(error.detail), "code": code}, status)


async def _collection(service: ServiceDep, caller: CallerDep) -> OpenGallery:
    if caller.galleries and len(caller.galleries) > 1:
        raise Forbidden(
            "CompreFace's clients cannot name a gallery, so their key must be limited to one, or "
            f"else to none. This key has {len(caller.galleries)}."
        )
    return OpenGallery(service, caller, min(caller.galleries or [DEFAULT]))


Collection = Annotated[OpenGallery, Depends(_collection)]
"""The gallery that the key stands for."""


def router() -> routing.Router:
    return routing.router("compreface", COMPREFACE)


COMPREFACE = Dialect(ROOT + "/", _read_key, _render_error)
