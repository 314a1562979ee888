"""Find the photos in a folder, and upload files without holding them open or in memory."""

import logging
import os
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO

from facespan.clutter import is_clutter
from facespan.errors import Invalid

CHUNK_BYTES = 2**20

OnUnreadable = Callable[[Path, OSError], None]

log = logging.getLogger(__name__)


def as_path(given: str | os.PathLike[str]) -> Path:
    if given == "":  # As from an unset variable. It would stand for the whole current folder.
        raise Invalid("A path is empty.")
    return given if isinstance(given, Path) else Path(given)


@contextmanager
def private_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that only its owner can read. It replaces `path` once it is complete."""
    target = Path(path).resolve()
    if (target.exists() and not target.is_file()) or not os.access(target.parent, os.W_OK):
        raise Invalid(f"{path} must be an ordinary file, in a folder that you can write to.")
    descriptor, partial = tempfile.mkstemp(".partial", ".facespan-", target.parent)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)


def entries(folder: Path) -> list[Path]:
    """What is in a folder, by name and without clutter."""
    return sorted(path for path in folder.iterdir() if not is_clutter(path.name))


def _warn(path: Path, error: OSError) -> None:
    """Unless a program has set up logging, this goes to standard error."""
    log.warning("Skipped %r: %s.", upload_name(path), error.strerror)


def files_in(folder: Path, on_unreadable: OnUnreadable = _warn) -> Iterator[Path]:
    """The files at any depth, whatever their extension: the server goes by content.

    A subfolder that cannot be read is reported and left out. The folder itself must be readable.
    """
    return (Path(path) for path, _ in walk(folder, on_unreadable))


def walk(
    folder: Path, on_unreadable: OnUnreadable, _parents: frozenset[Path] = frozenset()
) -> Iterator[tuple[str, os.stat_result]]:
    """As `files_in`, with the status of each file. A Path for each would be much slower."""
    if (real := folder.resolve()) in _parents:  # A link that leads back up.
        return
    for name in sorted(filterfalse(is_clutter, os.listdir(folder))):  # noqa: PTH208
        path = f"{str(folder).rstrip(os.sep)}{os.sep}{name}"
        try:
            status = os.stat(path)  # noqa: PTH116
            if stat.S_ISDIR(status.st_mode):
                yield from walk(Path(path), on_unreadable, _parents | {real})
            elif stat.S_ISREG(status.st_mode):
                yield path, status
        except FileNotFoundError:  # A broken link is worth an error.
            with suppress(OSError):
                yield path, os.lstat(path)
        except OSError as error:
            on_unreadable(Path(path), error)


def upload_name(path: Path | str) -> str:
    """A path as text that can be sent, though the file system's names need not be UTF-8."""
    return os.fsencode(path).decode(errors="replace").replace(os.sep, "/")


def content(path: Path) -> "LazyFile | bytes":
    """A pipe can be read only once, so it is read now."""
    return LazyFile(path) if path.is_file() else path.read_bytes()


class LazyFile:
    """As much of a file as httpx needs. It is open only during each read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = path.stat().st_size
        self._position = 0

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (self._size if whence == os.SEEK_END else 0)
        return self._position

    def read(self, _suggested_size: int) -> bytes:
        if self._position == self._size:
            return b""
        with self._path.open("rb", buffering=0) as file:
            file.seek(self._position)
            chunk = file.read(min(CHUNK_BYTES, self._size - self._position))
        self._position += len(chunk)
        return chunk
