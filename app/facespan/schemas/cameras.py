"""Cameras, and whether their pictures arrive."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from facespan.schemas.base import Model, Strict
from facespan.schemas.visits import Moment

CameraStatus = Literal["online", "offline"]

# A camera is reported this often, and counts as offline when it has not been for this long.
REPORT_SECONDS, SILENCE_SECONDS = 5, 20
MAX_REASON = 300


class CameraReport(Strict):
    status: CameraStatus = Field(examples=["online"])
    last_frame_at: Moment | None = None
    """By default it stays as it was."""
    reason: str | None = Field(None, max_length=MAX_REASON, pattern=r"^[^\x00-\x1f]*$")
    """Why it is offline."""


class CameraState(Model):
    camera: str
    status: CameraStatus
    """`online` only while pictures arrive and that is reported."""
    since: datetime
    """When it got this status."""
    last_frame_at: datetime | None
    """Null if it has never given a picture."""
    reason: str | None
    """Why it is offline."""


class CameraStates(Model):
    cameras: list[CameraState]
