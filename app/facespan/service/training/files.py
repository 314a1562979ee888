"""The files of a training upload, sent one by one or as a zip."""

import tempfile
import threading
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from facespan.clutter import is_clutter
from facespan.errors import Invalid, StorageFull, TooLarge, Unreadable
from facespan.schemas.mappers import SkippedFile
from facespan.service.intake.inputs import MAX_FILE_NAME
from facespan.settings import Limits
from facespan.tabular.paths import split_path

ZIP_MAGIC = b"PK\x03\x04"
ZIP_ENTRY = b"PK\x01\x02"  # Starts each entry of a zip's directory.
ENTRIES_PER_FILE = 4  # At most: the file, its folder, and what macOS adds for each.
# What zipfile raises for an archive that is damaged, encrypted or of an unknown kind.
ZIP_FAULTS = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class TrainingFile:
    path: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return "/".join(self.path)[-MAX_FILE_NAME:]

    def skip(self, reason: str) -> SkippedFile:
        return SkippedFile(name=self.name, reason=reason)


class Spool:
    """Holds the uploads in one anonymous temporary file, which even a crash cannot leave behind."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        self._starts: list[tuple[str, int]] = []
        self._entries = 0

    def begin(self, name: str) -> None:
        self._starts.append((name, self._file.tell()))
        self._check_count(len(self._starts))

    def write(self, data: bytes) -> None:
        # zipfile reads a whole directory into memory before its entries can be counted.
        self._entries += data.count(ZIP_ENTRY)
        self._check_count(self._entries // ENTRIES_PER_FILE)
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            raise StorageFull(f"The upload does not fit in TMPDIR: {error.strerror}.") from error

    def files(self) -> list[TrainingFile]:
        """The uploaded files, or the contents of a single zip, without clutter."""
        ends = [start for _, start in self._starts[1:]] + [self._file.tell()]
        files = [
            TrainingFile(split_path(name), end - start, partial(self._read, start, end - start))
            for (name, start), end in zip(self._starts, ends, strict=False)
        ]
        if any(self._read(start, len(ZIP_MAGIC)) == ZIP_MAGIC for _, start in self._starts):
            if len(files) > 1:
                raise Invalid("`files` takes images, or one zip and nothing else.")
            files = self._unzip()
        files = [file for file in files if not any(map(is_clutter, file.path))]
        self._check_count(len(files))
        if not files:
            raise Invalid("Training needs images, and none was sent.", cause="no_files")
        largest = max(files, key=lambda file: file.size)
        if largest.size > (limit := self._limits.max_request_bytes):
            fact = f"A file may have {limit} bytes, and {largest.name!r} has {largest.size}."
            raise TooLarge.over("max_request_bytes", limit, fact, "Leave it out")
        return files

    def close(self) -> None:
        self._file.close()

    def _read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def _unzip(self) -> list[TrainingFile]:
        try:
            archive = zipfile.ZipFile(self._file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            raise Unreadable("The zip's file names are not UTF-8. Zip it with UTF-8.") from None
        except ZIP_FAULTS as error:
            raise Unreadable(f"The zip is damaged or cut off: {error}.") from error
        entries = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
        size, limit = sum(entry.file_size for entry in entries), self._limits.max_training_bytes
        if size > limit:
            fact = f"A zip may unpack to {limit} bytes, and this one holds {size}."
            raise TooLarge.over("max_training_bytes", limit, fact, "Send fewer or smaller images")
        return [
            TrainingFile(
                split_path(each.filename), each.file_size, partial(_extract, archive, each)
            )
            for each in entries
        ]

    def _check_count(self, count: int) -> None:
        if count > (limit := self._limits.max_training_files):
            fact = f"Training takes {limit} files, and this has {count} or more."
            raise TooLarge.over("max_training_files", limit, fact)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # zipfile bounds what one read unpacks only for deflate, and only when it is given a size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The zip uses a compression other than the usual deflate.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size)
    except ZIP_FAULTS as error:
        raise Unreadable("The zip is damaged here, or has a password.") from error
