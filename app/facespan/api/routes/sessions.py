"""Capture sessions: the backend's calls, the browser's, and a subject's lock."""

from typing import Annotated

from fastapi import Depends, Path, Request

from facespan.api import routing
from facespan.api.bodies.uploads import SET_BODY, OneSet
from facespan.api.dialect import NATIVE
from facespan.api.routing import (
    GALLERY,
    SUBJECT,
    GalleryDep,
    IfUnchanged,
    ServiceDep,
    SubjectName,
    needs,
)
from facespan.errors import (
    Conflict,
    Invalid,
    ModelsUnavailable,
    PreconditionFailed,
    SpaceChanged,
    TooManyFailures,
    Unreadable,
)
from facespan.schemas.base import Name
from facespan.schemas.sessions import Lock, NewSession, Prompt, SessionInfo, SessionRequest
from facespan.service.sessions import backend, browser, locks
from facespan.service.sessions.browser import Capture

EITHER_PURPOSE = list(backend.SCOPES.values())
FORM = "multipart/form-data"
FRAMES_BODY = SET_BODY | {"content": {FORM: SET_BODY["content"][FORM]}}

router = routing.router("sessions")


def _capture(request: Request, service: ServiceDep) -> Capture:
    token = NATIVE.read_key(request.headers)
    return browser.find_capture(service, token, request.scope["request_id"])


CaptureDep = Annotated[Capture, Depends(_capture)]


@router.post(
    GALLERY + "/sessions",
    status_code=201,
    openapi_extra=needs(EITHER_PURPOSE, Conflict, SpaceChanged, TooManyFailures, ModelsUnavailable),
)
def open_session(gallery: GalleryDep, body: SessionRequest, request: Request) -> NewSession:
    """Open a session in which a browser verifies or enrolls a subject. Give it the `url`."""
    return backend.open_session(gallery, body, str(request.base_url))


@router.get(GALLERY + "/sessions/{id}", openapi_extra=needs(EITHER_PURPOSE))
def read_session(gallery: GalleryDep, session_id: Annotated[Name, Path(alias="id")]) -> SessionInfo:
    """A session's result. It needs the scope that its purpose needs."""
    return backend.read_session(gallery, session_id)


@router.get("/v1/session", openapi_extra=needs([]))
def read_prompt(capture: CaptureDep) -> Prompt:
    """For the browser, with the session's token: what the person should do now."""
    return browser.prompt(capture)


@router.post(
    "/v1/session/frames",
    openapi_extra=needs([], Conflict, Unreadable, body="frames", request_body=FRAMES_BODY),
)
def send_frames(frames: OneSet, capture: CaptureDep) -> Prompt:
    """For the browser, with the session's token: the camera's next frames, not mirrored."""
    # `frames` comes first, so that a slow upload cannot outlast the session or its key.
    if not frames.uploads:
        raise Invalid("A session takes frames, not vectors.", cause="images_only")
    return browser.take_frames(capture, frames.uploads)


@router.get(SUBJECT + "/lock", openapi_extra=needs(["match", "enroll"]))
def read_lock(gallery: GalleryDep, subject: SubjectName) -> Lock:
    """How many of a subject's sessions have failed in a row, and whether the next may begin."""
    return locks.read_lock(gallery, subject)


@router.delete(
    SUBJECT + "/lock", status_code=204, openapi_extra=needs("enroll", PreconditionFailed)
)
def lift_lock(gallery: IfUnchanged, subject: SubjectName) -> None:
    """Forget a subject's failed sessions, which ends a lock or a wait."""
    locks.lift_lock(gallery, subject)
