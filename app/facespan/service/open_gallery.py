"""The one way into a gallery: every use case on its content takes an `OpenGallery`.

A rebuild can switch the gallery to another model at any moment. Each transaction here checks that
it has not, so vectors of two models never meet, and `run_across_rebuild` starts the work anew.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import sqlalchemy as sa

from facespan.errors import Conflict, Forbidden, PreconditionFailed
from facespan.schemas.galleries import GallerySettings
from facespan.schemas.sets import SetOptions
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.intake.path import Intake
from facespan.settings import MIB
from facespan.spaces.space import Space
from facespan.store import audit, census, galleries, samples, subjects
from facespan.store.erasure import entries, standings
from facespan.store.erasure.entries import Entry, Standing
from facespan.store.galleries import REBUILT, Gallery
from facespan.store.samples import Samples
from facespan.store.subjects import Subject

Result = TypeVar("Result")

# Estimating a basis makes about four copies of the samples in float64.
WORKING_BYTES_PER_VALUE = 32


@dataclass(frozen=True)
class Transaction:
    """A connection, and the gallery as that connection sees it."""

    connection: sa.Connection
    gallery: Gallery
    caller: Caller
    listed: list[Entry] = field(default_factory=list)
    """What it has added to the list of erasures."""

    def subject(self, name: str, if_match: str | None = None) -> Subject:
        """`if_match` lists the ETags of which it must have one."""
        subject = subjects.get(self.connection, self.gallery, name)
        # A proxy that compresses answers marks their ETags as weak, so the marks are ignored.
        if if_match not in (None, "*") and subjects.etag(subject).strip('"') not in str(if_match):
            raise PreconditionFailed(
                f"Subject '{name}' has changed since it was read. Read it again.",
                cause="subject_changed",
            )
        return subject

    def find_subject(self, name: str) -> Subject | None:
        return subjects.find(self.connection, self.gallery, name)

    def samples(self, subject: Subject | None) -> Samples:
        return samples.of_subject(self.connection, subject.id) if subject else Samples.none()

    def update(self, before: Subject, after: Subject) -> None:
        subjects.update(self.connection, self.gallery, before, after)
        self.list_standing(before, after)

    def audit(self, action: str, *subject_ids: int | None) -> None:
        audit.record(self.connection, self.caller, action, self.gallery.name, subject_ids or [None])

    def audit_standing(self, before: Subject, after: Subject) -> None:
        if after.expires_at != before.expires_at:
            self.audit("set_expiry", before.id)
        if after.suspended != before.suspended:
            self.audit("suspend" if after.suspended else "resume", before.id)

    def list_standing(self, before: Subject, after: Subject) -> None:
        if standings.of(after) != standings.of(before):
            self.list_standings({before.id: standings.of(after)})

    def list_standings(self, by_id: Mapping[int, Standing]) -> None:
        if by_id:
            self.listed.append(standings.record(self.connection, self.gallery, by_id))

    def list_erasure(self, entry: Entry) -> None:
        receipt = self.caller.request_id or ""
        self.listed.append(entries.record(self.connection, self.gallery, entry, receipt))


@dataclass(frozen=True)
class DryRun:
    """Each write is made and rolled back, so no index, event or audit record ever sees it."""

    changes: Counter[str] = field(default_factory=Counter)
    """What the writes have added to the gallery's census."""

    @contextmanager
    def undoing(self, write: AbstractContextManager[Transaction]) -> Iterator[Transaction]:
        with write as change:
            self.changes.subtract(census.count(change.connection, change.gallery))
            yield change
            self.changes.update(census.count(change.connection, change.gallery))
            change.connection.rollback()
            change.listed.clear()


@dataclass(frozen=True)
class OpenGallery:
    """A gallery as one caller finds it. It is read on first use."""

    service: Service
    caller: Caller
    name: str
    dry_run: DryRun | None = None
    if_match: tuple[str, str] | None = None
    """A subject's name and accepted ETags. Each write checks them once it holds the lock."""

    @cached_property
    def stored(self) -> Gallery:
        return self.service.gallery(self.name)

    @property
    def settings(self) -> GallerySettings:
        return self.stored.settings

    @cached_property
    def space(self) -> Space:
        """Raises if this server no longer makes the vectors that the gallery holds.

        Whatever compares or adds a face needs this, so an archive is guarded here.
        """
        if not self.caller.may("enroll"):
            self.refuse_archive()
        return self.service.spaces.of(self.stored)

    @cached_property
    def stored_space(self) -> Space:
        """For work on stored vectors alone, which must go on whatever this server makes."""
        return self.service.spaces.open(self.settings, is_stored=True)

    def refuse_archive(self) -> None:
        """For what would find a person in an archive without the audit of a search."""
        if self.settings.archive:
            raise Forbidden(
                f"The gallery '{self.name}' is an archive. It names nobody, and it takes a key "
                "with the scope `enroll` to search it or to add to it.",
                cause="archive",
            )

    def intake(self, options: SetOptions | None = None) -> Intake:
        return Intake(self.service, self.space, crops=options is not None and options.crops)

    def run_across_rebuild(self, use_case: "Callable[[OpenGallery], Result]") -> Result:
        try:
            return use_case(self)
        except Conflict as error:
            if error.cause != REBUILT:
                raise
        return use_case(replace(self, dry_run=self.dry_run and DryRun()))

    def latest(self) -> Gallery:
        with self._transaction(self.service.database.read, galleries.reload) as transaction:
            return transaction.gallery

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """For a single query, which this spares the round trips of a snapshot."""
        stored = self.stored
        with self.service.database.read() as connection:
            yield Transaction(connection, stored, self.caller)
            if not self.service.is_current(stored):
                galleries.reload(connection, stored)

    def snapshot(self) -> AbstractContextManager[Transaction]:
        return self._transaction(self.service.database.snapshot, galleries.reload)

    @contextmanager
    def write(self, *, scrub: bool = False, subjects: bool = True) -> Iterator[Transaction]:
        """Holds the gallery's lock. With `scrub`, what it removes is cleared from the files too.

        A write that changes no `subjects` makes no replica refresh its index.
        """
        database = self.service.database
        lock = galleries.lock if subjects else galleries.lock_at_same_version
        if self.dry_run:
            writing = self.dry_run.undoing(self._transaction(database.write, lock))
        else:
            writing = self._transaction(database.scrubbing if scrub else database.write, lock)
        with writing as change:
            if self.if_match:
                change.subject(*self.if_match)
            yield change

    def reserving_memory(self, *names: str, more_samples: int = 0) -> AbstractContextManager[None]:
        """For work on all samples of these subjects. Enter it before a transaction."""
        gallery, memory = self.stored, self.service.memory
        with self.service.database.read() as connection:
            count = sum(subjects.count_samples(connection, gallery, name) for name in names)
        nbytes = (count + more_samples) * gallery.dimension * WORKING_BYTES_PER_VALUE
        # A subject that is stored must never be too large to read or erase from.
        return (
            memory.reserve(min(nbytes, memory.largest_reservation))
            if nbytes >= MIB
            else nullcontext()
        )

    @contextmanager
    def _transaction(
        self,
        begin: Callable[[], AbstractContextManager[sa.Connection]],
        check: Callable[[sa.Connection, Gallery], Gallery],
    ) -> Iterator[Transaction]:
        stored = self.stored
        with begin() as connection:
            transaction = Transaction(connection, check(connection, stored), self.caller)
            yield transaction
        self.service.erasures.append(transaction.listed)
