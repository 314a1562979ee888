"""Who is calling, and what they may do."""

import hashlib
import hmac
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from facespan.errors import Forbidden, Invalid, NotFound, Unauthorized
from facespan.schemas.keys import (
    SCOPES,
    AuditOptions,
    AuditPage,
    Identity,
    KeyInfo,
    KeyList,
    KeyRequest,
    NewKey,
    Scope,
)
from facespan.service.context import Service
from facespan.settings import Settings
from facespan.store import audit, galleries, keys, subjects
from facespan.store.audit import Actor
from facespan.store.database import Database
from facespan.store.erasure import entries
from facespan.store.erasure.entries import Entry
from facespan.store.postgres import Postgres
from facespan.store.sessions import rows as sessions

SECONDS_PER_DAY = 24 * 60 * 60
ADMIN = "admin"  # The id and the name of the key in the settings.
TRIM_BATCH = 10_000  # Events deleted in one transaction.


@dataclass(frozen=True)
class Caller(Actor):
    scopes: frozenset[Scope]
    galleries: frozenset[str] | None
    expires_at: datetime | None = None

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)

    def may(self, scope: Scope) -> bool:
        including = {"admin", "enroll"} if scope == "add" else {"admin"}
        return scope in self.scopes or not self.scopes.isdisjoint(including)

    def reaches(self, gallery: str) -> bool:
        return self.galleries is None or gallery in self.galleries

    def require(self, *scopes: Scope) -> None:
        """Any one of the scopes is enough."""
        if not any(map(self.may, scopes)):
            wanted = " or ".join(f"`{scope}`" for scope in scopes)
            raise Forbidden(
                f"This needs a key with the scope {wanted}.", cause="scope_missing", scopes=scopes
            )

    def require_gallery(self, gallery: str) -> None:
        if not self.reaches(gallery):
            raise Forbidden("This key is limited to other galleries.", cause="gallery_forbidden")

    def require_whole_server(self) -> None:
        if self.galleries is not None:
            raise Forbidden(
                "This needs a key that is not limited to galleries.", cause="key_limited"
            )


def admin_key(settings: Settings, database: Database) -> str:
    """The configured admin key, or else the one in the data folder, created if it is missing."""
    if settings.admin_key:
        return settings.admin_key.get_secret_value().strip()
    if isinstance(database, Postgres):
        raise Invalid("With Postgres, set FACESPAN_ADMIN_KEY, to the same value on each replica.")
    file = settings.admin_key_file
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    if not file.read_text().strip():
        file.write_text(new_secret() + "\n")
    return file.read_text().strip()


class Authenticator:
    """Turns a secret into a caller. A revoked key stops working on all replicas at once."""

    def __init__(self, database: Database, admin_secret: str) -> None:
        self._database = database
        self._admin_digest = digest_of(admin_secret)
        self._known: dict[str, tuple[int, KeyInfo]] = {}
        """By digest, each key that was found and the database's count of writes just before."""

    def recall(self, secret: str, request_id: str) -> Caller | None:
        """The caller, if that needs no query. The admin key therefore works through an outage."""
        digest = digest_of(secret)
        if hmac.compare_digest(digest, self._admin_digest):
            return _admin(request_id)
        writes, key = self._known.get(digest, (None, None))
        caller = _holder(key, request_id) if key and writes == self._database.writes else None
        return None if caller and caller.has_expired else caller

    def look_up(self, secret: str, request_id: str) -> Caller:
        digest, writes = digest_of(secret), self._database.writes
        with self._database.read() as connection:
            key = keys.find(connection, digest)
        if key is None:
            raise Unauthorized("The key is wrong or has been revoked.", cause="key_unknown")
        if (caller := _holder(key, request_id)).has_expired:
            raise Unauthorized(
                f"The key expired at {key.expires_at:%Y-%m-%d %H:%M} UTC.", cause="key_expired"
            )
        if writes is not None:
            self._known[digest] = writes, key
        return caller


def find_caller(connection: sa.Connection, key_id: str, request_id: str) -> Caller | None:
    """For work that a key began earlier. None if it has been revoked since."""
    if key_id == ADMIN:
        return _admin(request_id)
    key = keys.by_id(connection, key_id)
    return _holder(key, request_id) if key else None


def _admin(request_id: str) -> Caller:
    return Caller(ADMIN, ADMIN, request_id, frozenset({"admin"}), None)


def _holder(key: KeyInfo, request_id: str) -> Caller:
    galleries = None if key.galleries is None else frozenset(key.galleries)
    return Caller(key.id, key.name, request_id, frozenset(key.scopes), galleries, key.expires_at)


def identity(caller: Caller) -> Identity:
    return Identity(
        id=caller.key_id,
        name=caller.key_name,
        scopes=[scope for scope in SCOPES if caller.may(scope)],
        galleries=None if caller.galleries is None else sorted(caller.galleries),
        expires_at=caller.expires_at,
    )


def create_key(service: Service, caller: Caller, request: KeyRequest) -> NewKey:
    secret, now = new_secret(), datetime.now(UTC)
    if request.expires_at and request.expires_at <= now:
        raise Invalid(f"The key would have expired already, at {request.expires_at}.")
    # A key could otherwise outlast its own expiry through one that it makes.
    ends = min(filter(None, [request.expires_at, caller.expires_at]), default=None)
    key = KeyInfo(id=secrets.token_hex(6), created_at=now, **dict(request) | {"expires_at": ends})
    with service.database.write() as connection:
        keys.insert(connection, key, digest_of(secret))
        audit.record(connection, caller, "create_key")
    return NewKey(key=secret, **key.model_dump())


def list_keys(service: Service) -> KeyList:
    with service.database.read() as connection:
        return KeyList(keys=keys.list_all(connection))


def revoke_key(service: Service, caller: Caller, key_id: str) -> None:
    """For good: no restore brings it back."""
    listed = [Entry(revoked_keys=[key_id])]
    with service.database.write() as connection:
        if not remove_key(connection, caller, key_id):
            raise NotFound("No key has this id.", cause="key_not_found")
        entries.add(connection, listed)
    service.erasures.append(listed)


def remove_key(connection: sa.Connection, caller: Caller, key_id: str) -> bool:
    if found := keys.delete(connection, key_id):
        sessions.cut_short(connection, key_id)
        audit.record(connection, caller, "revoke_key")
    return found


def audit_trail(service: Service, options: AuditOptions) -> AuditPage:
    with service.database.read() as connection:
        subject_id = None
        if options.subject is not None:
            if options.gallery is None:
                raise Invalid("`subject` needs `gallery` too.")
            gallery = galleries.get(connection, options.gallery)
            subject_id = subjects.get(connection, gallery, options.subject).id
        events = audit.page(connection, options, subject_id)
    return AuditPage(events=events, next=events[-1].id if len(events) == options.limit else None)


def trim_audit(service: Service) -> None:
    """Delete the events that are older than FACESPAN_AUDIT_RETENTION_DAYS, if that is set."""
    if (days := service.settings.audit_retention_days) is None:
        return
    cutoff, deleted = time.time() - days * SECONDS_PER_DAY, TRIM_BATCH
    while deleted == TRIM_BATCH:
        with service.database.write() as connection:
            deleted = audit.delete_before(connection, cutoff, TRIM_BATCH)


def new_secret(prefix: str = "fs") -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    """A key has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
