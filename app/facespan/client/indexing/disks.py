"""Tell a file that was deleted from one whose disk is not there."""

import os
from functools import lru_cache
from pathlib import Path

from facespan.client.indexing.ledger import Ledger

# Files come in order of path, so few folders are of interest at a time.
REMEMBERED_FOLDERS = 256


class Disks:
    """For one run. With `drop_missing`, every file that does not exist counts as deleted."""

    def __init__(self, ledger: Ledger, *, drop_missing: bool) -> None:
        self._ledger, self._drop_missing = ledger, drop_missing
        self.note_folder = lru_cache(REMEMBERED_FOLDERS)(self._note_folder)
        self.away = lru_cache(REMEMBERED_FOLDERS)(self._away)

    def is_deleted(self, path: bytes) -> bool:
        file = Path(os.fsdecode(path))
        try:
            file.stat() if self._drop_missing else file.lstat()
            return file.is_dir()
        except (FileNotFoundError, NotADirectoryError):
            return self._drop_missing or not self.away(file.parent)
        except OSError:  # Its folder cannot be read, so it may well be there.
            return False

    def _note_folder(self, name: str) -> None:
        """Remember how a folder that holds files looks, and those above it."""
        folder = Path(name)
        try:
            inode, is_mount = _describe(folder)
        except OSError:
            return
        if self._drop_missing or not self.away(folder):
            self._ledger.note_folder(bytes(folder), inode, is_mount)
        if folder.parent != folder:
            self.note_folder(str(folder.parent))

    def _away(self, folder: Path) -> Path | None:
        """The folder, or one above it, whose disk seems not to be mounted."""
        if folder.parent != folder and (above := self.away(folder.parent)):
            return above
        known_inode, was_mount = self._ledger.folder(bytes(folder))
        try:
            inode, is_mount = _describe(folder)
            if inode == known_inode and is_mount == was_mount:
                return None
            # An unmounted disk leaves another folder in its place, which is usually empty.
            with os.scandir(folder) as inside:
                is_away = (was_mount and not is_mount) or not any(inside)
        except (FileNotFoundError, NotADirectoryError):
            is_away = was_mount or folder.is_symlink()
        except OSError:
            is_away = False  # Then its files cannot be seen to be missing either.
        return folder if is_away else None


def _describe(folder: Path) -> tuple[str, bool]:
    """Its inode, and whether it is on another disk than its parent, be it through a link."""
    status = folder.stat()
    return str(status.st_ino), status.st_dev != folder.parent.stat().st_dev
