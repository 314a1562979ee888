"""Report and read whether cameras give pictures."""

from typing import Annotated

from fastapi import Path

from facespan.api import routing
from facespan.api.routing import GALLERY, GalleryDep, needs
from facespan.errors import Conflict
from facespan.schemas.base import Name
from facespan.schemas.cameras import CameraReport, CameraState, CameraStates
from facespan.service import cameras

CAMERAS = GALLERY + "/cameras"
CAMERA = CAMERAS + "/{camera}"

CameraName = Annotated[Name, Path()]

router = routing.router("visits")


@router.get(CAMERAS, openapi_extra=needs("visits"))
def list_camera_states(gallery: GalleryDep) -> CameraStates:
    """Each camera that has been reported, and whether its pictures arrive."""
    return cameras.list_states(gallery)


@router.put(CAMERA, openapi_extra=needs("match", Conflict))
def report_camera(gallery: GalleryDep, camera: CameraName, news: CameraReport) -> CameraState:
    """Say whether a camera gives pictures. Without a report for 20 seconds it is `offline`.

    A camera belongs to the key that reports it first, until that key is revoked.
    """
    return cameras.report(gallery, camera, news)


@router.delete(CAMERA, status_code=204, openapi_extra=needs("visits"))
def forget_camera(gallery: GalleryDep, camera: CameraName) -> None:
    """Take a camera off the list. Its visits stay. The key also needs the scope `enroll`."""
    cameras.forget(gallery, camera)
