"""Find the file that a cell of a table names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from facespan.tabular.reader import clean

File = TypeVar("File")
Parts = tuple[str, ...]

MAX_DEPTH = 16  # Folders further up say nothing about who is in a photo.


def split_path(name: str) -> Parts:
    """The folders and the file name of a path that was typed on any system."""
    parts = [part for part in re.split(r"[/\\]", clean(name)) if part not in ("", ".", "..")]
    return tuple(parts[-MAX_DEPTH:]) or ("",)


class FileFinder(Generic[File]):
    """Matches a typed path to known files. Either may have more folders in front."""

    def __init__(self, files: Iterable[tuple[Parts, File]]) -> None:
        self._whole: dict[Parts, list[tuple[Parts, File]]] = defaultdict(list)
        self._endings: dict[Parts, list[tuple[Parts, File]]] = defaultdict(list)
        for path, file in files:
            whole, *shorter = _endings(path)
            self._whole[whole].append((path, file))
            for ending in shorter:
                self._endings[ending].append((path, file))

    def find(self, name: str) -> list[File]:
        """The files that fit best: one, unless there is none or the name is ambiguous."""
        path = split_path(name)
        whole, *shorter = _endings(path)
        choices = [self._whole.get(whole), self._endings.get(whole), *map(self._whole.get, shorter)]
        found = next(filter(None, choices), [])
        same_case = [file for known, file in found if known[-len(path) :] == path]
        return same_case or [file for _, file in found]


def _endings(path: Parts) -> list[Parts]:
    """The path and each shorter tail of it, in one case, as Windows and macOS compare them."""
    folded = tuple(part.casefold() for part in path)
    return [folded[start:] for start in range(len(folded))]
