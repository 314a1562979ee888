"""Read a list of pairs: a CSV, or a file in the layout of LFW's pairs.txt."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from facespan.client.files import files_in
from facespan.tabular.paths import FileFinder, split_path
from facespan.tabular.reader import TableReader

READER = TableReader("the pairs", ["left", "right", "same"])
# Between the files of one set in a cell.
SEPARATOR = "|"
ANSWERS = dict.fromkeys(["1", "1.0", "true", "yes", "y", "same", "genuine"], True) | dict.fromkeys(
    ["0", "0.0", "false", "no", "n", "different", "impostor"], False
)
# LFW's first line: the number of folds, if there are any, and of genuine pairs in each.
LFW_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:(\d+)[ \t]+)?(\d+)[ \t]*[\r\n]")


@dataclass(frozen=True)
class Side:
    name: str
    """As the list has it."""
    files: tuple[Path, ...]


@dataclass(frozen=True)
class Pair:
    left: Side
    right: Side
    same: bool


@dataclass(frozen=True)
class PairList:
    pairs: list[Pair]
    folds: int = 1
    """The pairs are this many equal parts, one after another."""


def read_pairs(file: Path, images: Path) -> PairList:
    data, folder = file.read_bytes(), _Folder(images)
    if header := LFW_HEADER.match(data):
        pairs = _lfw_pairs(data, folder)
        folds = int(header[1] or 1)
        # A part of the list can still be scored, but it no longer has its folds.
        return PairList(pairs, folds if len(pairs) == 2 * folds * int(header[2]) else 1)
    table = READER.read(data)
    columns = [READER.filled(table, name) for name in READER.required]
    return PairList(
        [
            Pair(folder.side(row, left), folder.side(row, right), _answer(row, same))
            for row, left, right, same in zip(table.rows, *columns, strict=True)
        ]
    )


def _answer(row: int, cell: str) -> bool:
    if cell.casefold() not in ANSWERS:
        raise READER.bad_row(row, f"'same' is {cell!r:.80}. Use 1 for one person and 0 for two.")
    return ANSWERS[cell.casefold()]


def _lfw_pairs(data: bytes, folder: "_Folder") -> list[Pair]:
    lines = enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1)
    pairs = []
    for row, cells in [(row, line.split()) for row, line in lines if line.strip()][1:]:
        names, numbers = (
            ([cells[0]] * 2, cells[1:]) if len(cells) == 3 else (cells[::2], cells[1::2])
        )
        if len(cells) not in (3, 4) or not all(map(str.isdecimal, numbers)):
            raise READER.bad_row(row, "LFW's layout has NAME N1 N2, or NAME1 N1 NAME2 N2.")
        left, right = (
            folder.photo(row, f"{name}/{name}_{int(number):04}")
            for name, number in zip(names, numbers, strict=True)
        )
        pairs.append(Pair(left, right, same=len(cells) == 3))
    if not pairs:
        raise READER.bad_row(1, "nothing follows the first line. Add the pairs.")
    return pairs


class _Folder:
    """Finds what a list names. It is searched only for paths that are not right as they stand."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._sides: dict[str, Side] = {}

    def side(self, row: int, cell: str) -> Side:
        """Files, and folders of them."""
        if cell not in self._sides:
            paths = [
                self._find(row, name.strip()) for name in cell.split(SEPARATOR) if name.strip()
            ]
            files = [
                file for path in paths for file in (files_in(path) if path.is_dir() else [path])
            ]
            if not files:
                raise READER.bad_row(row, f"there are no files in {cell!r:.80}.")
            self._sides[cell] = Side(cell, tuple(dict.fromkeys(files)))
        return self._sides[cell]

    def photo(self, row: int, stem: str) -> Side:
        """A file of any extension, in its person's folder or not."""
        name = stem.rpartition("/")[2]
        found = self._by_stem.find(stem) or self._by_stem.find(name)
        return Side(name, (self._only(row, name, found),))

    def _find(self, row: int, name: str) -> Path:
        path = self._root / name
        return path if path.exists() else self._only(row, name, self._by_path.find(name))

    def _only(self, row: int, name: str, found: list[Path]) -> Path:
        if len(found) == 1:
            return found[0]
        if found:
            raise READER.bad_row(row, f"{name!r:.80} could be {found[0]} or {found[1]}.")
        cause = f"{name!r:.80} is not in {self._root}. Say where the files are with --images."
        raise READER.bad_row(row, cause)

    @cached_property
    def _files(self) -> list[Path]:
        return [file.relative_to(self._root) for file in files_in(self._root)]

    @cached_property
    def _by_path(self) -> FileFinder[Path]:
        paths = {*self._files, *(folder for file in self._files for folder in file.parents[:-1])}
        return FileFinder((split_path(str(path)), self._root / path) for path in sorted(paths))

    @cached_property
    def _by_stem(self) -> FileFinder[Path]:
        return FileFinder((split_path(str(f.with_suffix(""))), self._root / f) for f in self._files)
