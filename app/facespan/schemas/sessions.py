"""Capture sessions, and the lock on a subject's sessions."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from facespan.schemas.base import Model, Name, Strict
from facespan.schemas.challenge import Hint, Step

Purpose = Literal["verify", "enroll"]
SessionStatus = Literal["open", "passed", "failed", "expired"]


class SessionRequest(Strict):
    subject: Name = Field(examples=["Ada"])
    purpose: Purpose = Field(examples=["enroll"])
    """`verify` needs the scope `match`, and `enroll` needs `add`."""


class NewSession(Model):
    id: str
    """For the backend to keep, and to read the result with."""
    token: str
    """For the browser. It is shown only this once."""
    url: str
    """The page that opens the camera. It holds the token."""
    expires_at: datetime


class SessionInfo(Model):
    id: str
    subject: str | None
    """The subject's name as it is now. Null if the session was to create one, and did not."""
    purpose: Purpose
    status: SessionStatus
    cause: str | None
    """Why it failed, for programs."""
    reason: str | None
    """Why it failed, in words. It is not meant for the person at the camera."""
    created_at: datetime
    expires_at: datetime
    ended_at: datetime | None
    """When it passed or failed."""


class Prompt(Model):
    """All that the browser learns."""

    step: Step | None
    """Where the person should look; left and right are their own. Null once the session has passed
    or failed."""
    hint: Hint | None


class Lock(Model):
    subject: str
    failures: int
    """The sessions that were begun and have not passed, since the last one that did."""
    locked: bool
    """No session can begin until the lock is lifted."""
    wait_until: datetime | None
    """No session can begin before this time."""
