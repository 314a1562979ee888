"""What `watch` tells other programs about visits and cameras."""

import secrets
from datetime import UTC, datetime
from typing import Literal, Protocol, get_args

from pydantic import Field

from facespan.schemas.base import Model
from facespan.schemas.cameras import CameraState
from facespan.schemas.visits import Visit

VisitEventType = Literal["visit.started", "visit.named", "visit.suspended", "visit.ended"]
CameraEventType = Literal["camera.offline", "camera.online"]
EVENT_TYPES: tuple[str, ...] = get_args(VisitEventType) + get_args(CameraEventType)


class Event(Model):
    """The payload that Standard Webhooks recommends, with an id for receivers to drop repeats."""

    type: VisitEventType | CameraEventType
    timestamp: datetime = Field(default_factory=lambda: datetime.now(UTC))
    id: str = Field(default_factory=lambda: f"msg_{secrets.token_hex(12)}")
    data: Visit | CameraState


class Notifier(Protocol):
    def send(self, event: Event) -> None:
        """Returns at once, and delivers in the background."""

    def close(self) -> None:
        """Waits a few seconds for what is not delivered yet."""


def events_between(before: Visit | None, after: Visit) -> list[Event]:
    """The events for a new answer of the server. `before` is None for a visit's first answer."""
    happened: dict[VisitEventType, bool] = {
        "visit.started": before is None,
        "visit.named": after.subject not in (None, before and before.subject),
        "visit.suspended": _suspended(after) not in (None, before and _suspended(before)),
        "visit.ended": not after.ongoing,
    }
    return [Event(type=kind, data=after) for kind, did in happened.items() if did]


def who(visit: Visit) -> str | None:
    """The visit's name as it is shown to people."""
    return f"{name} (suspended)" if (name := _suspended(visit)) else visit.subject


def caution(visit: Visit) -> str:
    """What follows wherever that name is shown."""
    return " (liveness unsure)" if who(visit) and visit.liveness.verdict == "unsure" else ""


def _suspended(visit: Visit) -> str | None:
    return visit.resembles if visit.cause == "suspended" else None
