"""One run over a folder: find what has changed, read it, and drop what is gone."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from facespan.client.files import upload_name, walk
from facespan.client.indexing.archive import Archive, open_archive
from facespan.client.indexing.disks import Disks
from facespan.client.indexing.ledger import File, Ledger, open_ledger
from facespan.client.indexing.schemas import FileProblem, Indexing, IndexSummary
from facespan.client.reading import AppearanceReader, Reading, failure
from facespan.client.transport import Transport
from facespan.errors import FacespanError, Invalid
from facespan.schemas.galleries import GalleryInfo

if TYPE_CHECKING:
    from facespan.client.gallery import Gallery

# A run that is killed loses about this much of its finished work.
STORE_SECONDS = 2
# Of a file's SHA-256, in hexadecimal.
DIGEST_LENGTH = 24
UNMOUNTED = "It seems that its disk is not mounted, so its files stay in the archive."


def index_folder(
    api: Transport, gallery: "Gallery", folder: Path, **options: Unpack[Indexing]
) -> IndexSummary:
    if folder.exists():
        os.scandir(folder).close()  # Raises if it is a file, or cannot be read.
    elif not options.get("drop_missing"):
        raise Invalid(f"There is no folder {folder}. Nothing was dropped.", cause="no_folder")
    info = open_archive(gallery, options.get("model"))
    with open_ledger(api.http.base_url.host, gallery.name) as ledger:
        run = _Run(gallery, info, ledger, options)
        run.archive.reconcile()
        run.scan(folder.resolve())
        run.read(AppearanceReader(api, info.model))
        run.archive.update_paths()
        run.summary.dropped = ledger.count_dropped()
        run.summary.no_face = ledger.count_found("no_face")
        run.summary.unreadable = ledger.count_found("unreadable")
        return run.summary


class _Run:
    def __init__(
        self, gallery: "Gallery", info: GalleryInfo, ledger: Ledger, options: Indexing
    ) -> None:
        self._ledger, self._options, self.summary = ledger, options, IndexSummary()
        self._disks = Disks(ledger, drop_missing=options.get("drop_missing", False))
        self.archive = Archive(gallery, info, ledger, self._disks, self.summary)
        self._reading: dict[Path, str] = {}
        """The digests of the files that are with the reader."""
        self._done = self._total = 0
        self._stored_at = time.monotonic()

    def scan(self, folder: Path) -> None:
        """It opens no file."""
        self.summary.files = self._ledger.note_found(self._files(folder))
        self.summary.moved = self._ledger.follow_moves()
        unmounted: set[Path | None] = set()
        for path in self._ledger.missing(bytes(folder)):
            if self._disks.is_deleted(path):
                self._ledger.forget_file(path)
            else:
                self.summary.unreachable += 1
                unmounted.add(self._disks.away(Path(os.fsdecode(path)).parent))
        for away in sorted(filter(None, unmounted)):
            self._report(FileProblem(upload_name(away), "unmounted", UNMOUNTED))
        if self._options.get("retry"):
            self._ledger.retry_unreadable()
        self._ledger.commit()

    def read(self, reader: AppearanceReader) -> None:
        self._total = self._ledger.count_to_examine()
        try:
            with closing(reader.read(self._unread(), self._store_if_due)) as readings:
                for reading in readings:
                    self._take(reading)
        except (KeyboardInterrupt, SystemExit):
            with suppress(FacespanError):
                self.archive.store()
            raise
        self.archive.store()

    def _take(self, reading: Reading) -> None:
        self.archive.add(self._reading[reading.file], reading)
        if reading.share == 1:
            del self._reading[reading.file]
            self.summary.read += 1
            self._note_outcome(reading)
        self._advance(reading.share)

    def _files(self, folder: Path) -> Iterator[File]:
        def skip(path: Path, error: OSError) -> None:
            self._note_outcome(failure(path, error))

        for path, status in walk(folder, skip) if folder.exists() else ():
            self._disks.note_folder(os.path.dirname(path))  # noqa: PTH120  A Path is much slower.
            yield File.of(path, status)

    def _unread(self) -> Iterator[Path]:
        """One file for each content that has not been read."""
        for file in self._ledger.to_examine():
            path, (known, stamp) = Path(os.fsdecode(file.path)), self._ledger.file(file.path)
            try:
                digest = known if known and stamp == file.stamp else _digest(path)
            except OSError as error:
                self._note_outcome(failure(path, error))
                self._advance(1)
                continue
            self._ledger.note_file(file, digest)
            is_taken = digest in self._reading.values() or self.archive.is_waiting(digest)
            if is_taken or self._ledger.is_read(digest):
                self.summary.moved += digest != known
                self._advance(1)
            else:
                self._reading[path] = digest
                yield path

    def _advance(self, share: float) -> None:
        """Through a share of the next file."""
        if show := self._options.get("on_progress"):
            show(self._done + share, self._total)
        self._done += share == 1
        self._store_if_due()

    def _store_if_due(self) -> None:
        if time.monotonic() > self._stored_at + STORE_SECONDS:
            self.archive.store()
            self._stored_at = time.monotonic()

    def _note_outcome(self, reading: Reading) -> None:
        if reading.detail and reading.status != "no_face":
            self._report(FileProblem(upload_name(reading.file), reading.status, reading.detail))

    def _report(self, problem: FileProblem) -> None:
        self.summary.note(problem)
        if tell := self._options.get("on_problem"):
            tell(problem)


def _digest(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
