"""Enroll many people at once, in requests that fit the server's limits."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, TypedDict, Unpack

from facespan import errors
from facespan.cli.advice import describe
from facespan.cli.enrolling.folders import People, Skipped, skip
from facespan.cli.failures import describe_os_error
from facespan.cli.output import note, progress
from facespan.client import Gallery
from facespan.client.options import SpaceOptions
from facespan.client.transport import checked
from facespan.schemas.sets import InputReport

JOBS = 6  # People in flight: enough that the image workers never wait for an upload or a commit.
# Well under the default limits, so that JOBS requests fit in a small server's memory.
BATCH_FILES = 250
BATCH_BYTES = 96 * 2**20

NOTHING_USABLE = "No file could be used."
METADATA_DIFFERS = (
    "The stored metadata or expiry differs from what was given, and was kept. To update it, run "
    "this again with a key that has the scope `enroll`."
)

Metadata = dict[str, Any]


class _EnrollOptions(TypedDict, total=False):
    force: bool
    face: str | None
    name_visits: bool
    metadata: Metadata
    expires_at: datetime | None


@dataclass
class Outcome:
    """What became of one person's files."""

    subject: str
    added: int = 0
    already_enrolled: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    partly_read: list[Skipped] = field(default_factory=list)
    """Clips that were used, but not to their end."""
    also_matches: list[str] = field(default_factory=list)
    similar_names: list[str] = field(default_factory=list)
    metadata_updated: bool = False
    visits_named: int = 0
    error: str | None = None
    """Why the person was not enrolled, or not in full."""


def prepare_gallery(gallery: Gallery, **settings: Unpack[SpaceOptions]) -> None:
    """Only an admin may create a gallery, so that is not asked for unless it is needed."""
    try:
        info = gallery.info()
    except errors.NotFound:
        gallery.create(**settings)
        note(f"Created the gallery {gallery.name}.")
        return
    for name, asked in settings.items():
        if asked not in (None, stored := getattr(info, name)):
            raise errors.Invalid(
                f"The gallery {gallery.name} has --{name} {stored}, which this command cannot "
                "change. Name a new one with --gallery."
            )


def enroll_people(
    gallery: Gallery,
    people: People,
    *,
    force: bool = False,
    name_visits: bool = False,
    jobs: int = JOBS,
) -> Iterator[Outcome]:
    """In the order in which they finish. An error that would befall everyone is raised."""
    total, done, lock = sum(map(len, people.files.values())), 0, threading.Lock()
    stored = _stored_metadata(gallery) if any(people.metadata.values()) else {}
    # Its threads are daemons, so unlike an executor's they do not hold up Ctrl-C.
    with progress("Enrolling", total) as show, ThreadPool(jobs) as pool:

        def advance(files: int) -> None:
            nonlocal done
            with lock:
                done += files
                show(done)

        def enroll(subject: str) -> Outcome:
            changes, old = people.metadata.get(subject, {}), stored.get(subject)
            options = _EnrollOptions(force=force, face=people.face, name_visits=name_visits)
            options["expires_at"] = people.expiries.get(subject)
            if changes and old is None:
                options["metadata"] = _changed({}, changes)
            outcome = _Person(gallery, subject, options, advance).enroll(people.files[subject])
            # A refused photo may be a namesake's, whose row must not describe the enrolled person.
            if not outcome.error and old is not None and _changed(old, changes) != old:
                _update_metadata(gallery, changes, outcome)
            return outcome

        yield from pool.imap_unordered(enroll, people.files)


def _stored_metadata(gallery: Gallery) -> dict[str, Metadata]:
    try:
        return {each.subject: each.metadata for each in gallery.subjects()}
    except errors.Forbidden:  # A key that only adds can neither read nor overwrite it.
        return {}


def _changed(metadata: Metadata, changes: Mapping[str, str | None]) -> Metadata:
    kept = {key: value for key, value in metadata.items() if key not in changes}
    return kept | {key: value for key, value in changes.items() if value is not None}


def _update_metadata(gallery: Gallery, changes: Mapping[str, str | None], outcome: Outcome) -> None:
    now = gallery.subject(outcome.subject)
    try:
        gallery.set_metadata(now.subject, _changed(now.metadata, changes), if_match=now.etag)
        outcome.metadata_updated = True
    except (errors.PreconditionFailed, errors.TooLarge) as error:
        outcome.error = describe(error)


def _concerns_one_person(error: errors.FacespanError) -> bool:
    """Whether the server may well enroll the next person."""
    match error:
        case errors.Forbidden():
            return error.cause == "scope_missing" and "add" not in error.extra["scopes"]
        case errors.Conflict():
            return not isinstance(error, errors.SpaceChanged)
    return isinstance(error, errors.MixedPeople | errors.RankTooHigh | errors.TooLarge)


class _Person:
    def __init__(
        self,
        gallery: Gallery,
        subject: str,
        options: _EnrollOptions,
        advance: Callable[[int], None],
    ) -> None:
        self._gallery, self._options, self._advance = gallery, options, advance
        self._outcome = Outcome(subject.encode(errors="replace").decode())
        self._subject = subject
        self._if_none_is_used = NOTHING_USABLE
        self._sizes: dict[Path, int] = {}

    def enroll(self, files: list[Path]) -> Outcome:
        outcome = self._outcome
        try:
            checked(self._subject)
        except errors.Invalid as error:
            outcome.error = error.detail
            return outcome
        try:
            if readable := [file for file in files if self._measure(file)]:
                self._send(readable)
        except errors.FacespanError as error:
            if not _concerns_one_person(error):
                raise
            outcome.error = describe(error)
        except OSError as error:
            outcome.error = describe_os_error(error)
        if not (outcome.error or outcome.added or outcome.already_enrolled):
            outcome.error = self._if_none_is_used
        return outcome

    def _measure(self, file: Path) -> bool:
        try:
            if file.is_file():  # Opening a pipe would use it up.
                file.open("rb").close()
            self._sizes[file] = file.stat().st_size
        except OSError as error:
            self._skip(file, "unreadable", f"{error.strerror}.")
        return file in self._sizes

    def _send(self, files: list[Path]) -> None:
        if len(files) > BATCH_FILES or (len(files) > 1 and self._bytes(files) > BATCH_BYTES):
            self._send_in_two(files)
            return
        try:
            enrollment = self._gallery.enroll(self._subject, files, **self._options)
        except errors.NothingUsable as error:
            self._record(files, [InputReport(**report) for report in error.extra["inputs"]])
            self._if_none_is_used = describe(error, NOTHING_USABLE)
        except errors.Forbidden:
            details = self._options.pop("metadata", None), self._options.pop("expires_at", None)
            if details == (None, None):
                raise
            # A key that only adds cannot change these, but it can still add the photos.
            self._send(files)
            if self._outcome.added or self._outcome.already_enrolled:
                self._outcome.error = METADATA_DIFFERS
        except errors.TooLarge as error:
            if error.cause == "too_many_samples":  # Smaller requests would not help.
                raise
            if len(files) > 1:
                self._send_in_two(files, error.extra.get("input"))
            else:
                self._skip(files[0], error.code, describe(error))
        else:
            self._record(files, enrollment.inputs)
            self._outcome.also_matches = [other.subject for other in enrollment.also_matches]
            self._outcome.similar_names += enrollment.similar_names
            self._outcome.visits_named += enrollment.visits_named

    def _send_in_two(self, files: list[Path], culprit: int | None = None) -> None:
        """The first request settles who the subject is, so it must stand for the whole folder."""
        odd = max(files, key=self._sizes.__getitem__) if culprit is None else files[culprit]
        if culprit is not None or self._sizes[odd] > self._bytes(files) / 2:
            parts = [file for file in files if file != odd], [odd]
        else:
            parts = files[::2], files[1::2]
        for part in filter(None, parts):
            self._send(part)

    def _bytes(self, files: list[Path]) -> int:
        return sum(self._sizes[file] for file in files)

    def _record(self, files: list[Path], reports: list[InputReport]) -> None:
        for report in reports:
            if report.status == "used" and report.detail:
                self._outcome.partly_read.append(skip(files[report.index], "used", report.detail))
            if report.status in ("used", "duplicate"):
                self._outcome.added += report.status == "used"
                self._outcome.already_enrolled += report.status == "duplicate"
                self._advance(1)
            else:
                self._skip(files[report.index], report.status, report.detail or report.status)

    def _skip(self, file: Path, status: str, reason: str) -> None:
        self._outcome.skipped.append(skip(file, status, reason))
        self._advance(1)
