"""Keys, and the audit trail of what they did."""

from datetime import UTC, datetime
from typing import Literal, get_args

from pydantic import AwareDatetime, Field

from facespan.schemas.base import Model, Name, Strict

Scope = Literal["match", "add", "enroll", "visits", "export", "admin"]
SCOPES: tuple[Scope, ...] = get_args(Scope)


class KeyRequest(Strict):
    name: Name = Field("unnamed", examples=["front door"])
    scopes: list[Scope] = Field(min_length=1, max_length=len(SCOPES), examples=[["match"]])
    galleries: list[Name] | None = Field(None, min_length=1, max_length=1000)
    """The only galleries that the key can reach; all of them if null."""
    expires_at: AwareDatetime | None = Field(None, lt=datetime(3000, 1, 1, tzinfo=UTC))
    """When it stops working. That is at the latest when the key that makes it does."""


class KeyInfo(Model):
    id: str
    name: str
    scopes: list[Scope]
    galleries: list[str] | None
    created_at: datetime
    expires_at: datetime | None = None


class NewKey(KeyInfo):
    key: str
    """The secret. It is shown only this once."""


class Identity(Model):
    """The key that made the request."""

    id: str
    name: str
    scopes: list[Scope]
    """All that it may do: `admin` includes every scope, and `enroll` includes `add`."""
    galleries: list[str] | None
    """The only galleries that it can reach; all of them if null."""
    expires_at: datetime | None = None


class KeyList(Model):
    keys: list[KeyInfo]


class AuditOptions(Strict):
    gallery: Name | None = None
    subject: Name | None = None
    """An enrolled subject of `gallery`."""
    before: int | None = Field(None, ge=1, le=2**53)
    """The last page's `next`."""
    limit: int = Field(100, ge=1, le=1000)


class AuditEvent(Model):
    id: int
    at: datetime
    action: str
    key_id: str
    key_name: str
    request_id: str | None
    gallery: str | None
    subject_id: int | None
    """A number instead of a name, so that the trail names nobody after an erasure."""


class AuditPage(Model):
    events: list[AuditEvent]
    """Newest first."""
    next: int | None
