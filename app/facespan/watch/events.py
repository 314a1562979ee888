"""What `watch` tells other programs about a visit."""

import secrets
from datetime import UTC, datetime
from typing import Literal, Protocol

from pydantic import Field

from facespan.schemas.base import Model
from facespan.schemas.visits import Visit

EventType = Literal["visit.started", "visit.named", "visit.ended"]


class Event(Model):
    """The payload that Standard Webhooks recommends, with an id for receivers to drop repeats."""

    type: EventType
    timestamp: datetime = Field(default_factory=lambda: datetime.now(UTC))
    id: str = Field(default_factory=lambda: f"msg_{secrets.token_hex(12)}")
    data: Visit


class Notifier(Protocol):
    def send(self, event: Event) -> None:
        """Returns at once, and delivers in the background."""

    def close(self) -> None:
        """Waits a few seconds for what is not delivered yet."""


def events_between(before: Visit | None, after: Visit) -> list[Event]:
    """The events for a new answer of the server. `before` is None for a visit's first answer."""
    happened: dict[EventType, bool] = {
        "visit.started": before is None,
        "visit.named": after.subject not in (None, before and before.subject),
        "visit.ended": not after.ongoing,
    }
    return [Event(type=kind, data=after) for kind, did in happened.items() if did]
