"""Read a folder that has a folder for each person."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from facespan.cli.output import note
from facespan.client.files import entries, files_in, upload_name
from facespan.errors import Invalid


@dataclass(frozen=True)
class Skipped:
    file: str
    status: str
    """The status that the API gave it, or the code of its error."""
    reason: str


def skip(path: Path, status: str, reason: str) -> Skipped:
    return Skipped(upload_name(path), status, reason)


def unreadable(path: Path, error: OSError) -> Skipped:
    return skip(path, "unreadable", f"{error.strerror}.")


def note_unreadable(skipped: Iterable[Skipped]) -> None:
    """For a command that ends without a report of its files."""
    note(*(f"Skipped {e.file}: {e.reason}" for e in skipped if e.status == "unreadable"))


@dataclass(frozen=True)
class UnusedRow:
    """A row of a roster from which nothing can be enrolled."""

    row: int
    subject: str
    file: str
    reason: str


@dataclass
class People:
    files: dict[str, list[Path]] = field(default_factory=dict)
    """By subject."""
    skipped: list[Skipped] = field(default_factory=list)
    unused_rows: list[UnusedRow] = field(default_factory=list)
    expiries: dict[str, datetime] = field(default_factory=dict)
    metadata: dict[str, dict[str, str | None]] = field(default_factory=dict)
    """By subject, the keys to set. None removes a key, and keys that are not here stay."""
    face: str | None = None
    """The box of the face to take, if there is one photo."""

    def add(self, subject: str, paths: Iterable[Path]) -> None:
        """Folders stand for all the files in them."""
        files = [
            file
            for path in paths
            for file in (files_in(path, self.skip_unreadable) if path.is_dir() else [path])
        ]
        if files:
            self.files.setdefault(unicodedata.normalize("NFC", subject), []).extend(files)

    def skip_unreadable(self, path: Path, error: OSError) -> None:
        self.skipped.append(unreadable(path, error))


def find_people(folder: Path, hint: str = "") -> People:
    if not (people := people_in(folder)).files:
        note_unreadable(people.skipped)
        raise Invalid(
            f"{folder} must have a folder for each person, with their photos in it, such as "
            f"{folder / 'Ada' / '1.jpg'}. {hint}".rstrip()
        )
    return people


def people_in(folder: Path) -> People:
    people = People()
    for path in entries(folder):
        try:
            if path.is_dir():
                people.add(path.name, [path])
            else:
                people.skipped.append(skip(path, "no_subject", "It is in no person's folder."))
        except OSError as error:
            people.skip_unreadable(path, error)
    return people
