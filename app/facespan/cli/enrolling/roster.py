"""Read a roster: a CSV that says who is in each file of a folder, and what is known about them."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from facespan.cli.enrolling.folders import People, UnusedRow, skip
from facespan.client.files import files_in
from facespan.errors import Invalid
from facespan.tabular.paths import FileFinder, split_path
from facespan.tabular.reader import TableReader

FILE, SUBJECT = "file", "subject"
READER = TableReader("the roster", [FILE, SUBJECT])


@dataclass(frozen=True)
class _Row:
    number: int
    subject: str
    file: str
    metadata: dict[str, str]

    def unused(self, reason: str) -> UnusedRow:
        return UnusedRow(self.number, self.subject, self.file, reason)


def read_roster(roster: Path, folder: Path) -> People:
    """The people whose files are in the folder, and the rows that cannot be enrolled."""
    rows = _rows(roster)
    people = People(metadata=_metadata(rows))
    files = [file for file in files_in(folder) if file.resolve() != roster.resolve()]
    by_name = FileFinder((split_path(str(file.relative_to(folder))), file) for file in files)
    by_stem = FileFinder((split_path(_stem(file.relative_to(folder))), file) for file in files)

    unused = []
    claims: dict[Path, list[_Row]] = defaultdict(list)
    for row in rows:
        match by_name.find(row.file) or by_stem.find(row.file):
            case [file]:
                claims[file].append(row)
            case []:
                unused.append(row.unused("No such file." if row.file else "It names no file."))
            case several:
                unused.append(row.unused(f"{len(several)} files fit. Give the whole path."))
    for file, claimants in claims.items():
        if len({row.subject for row in claimants}) == 1:
            people.add(claimants[0].subject, [file])
        else:
            numbers = ", ".join(str(row.number) for row in claimants)
            reason = f"Rows {numbers} give this file to different people."
            unused += [row.unused(reason) for row in claimants]
    unlisted = (file for file in files if file not in claims)
    people.skipped = [
        skip(file, "no_subject", "The roster has no row for it.") for file in unlisted
    ]
    people.unused_rows = sorted(unused, key=lambda each: each.row)
    return people


def _rows(roster: Path) -> list[_Row]:
    table = READER.read(roster.read_bytes())
    subjects = READER.labels(table, SUBJECT)
    others = {name: cells for name, cells in table.columns.items() if name not in READER.required}
    return [
        _Row(
            number,
            subjects[place],
            table.columns[FILE][place],
            {name: cells[place] for name, cells in others.items()},
        )
        for place, number in enumerate(table.rows)
    ]


def _metadata(rows: list[_Row]) -> dict[str, dict[str, str | None]]:
    """Each subject's cells, with None for a column that is empty in all of their rows."""
    metadata: dict[str, dict[str, str | None]] = {}
    first_rows: dict[tuple[str, str], _Row] = {}
    for row in rows:
        known = metadata.setdefault(row.subject, dict.fromkeys(row.metadata))
        for name, cell in row.metadata.items():
            if cell:
                first = first_rows.setdefault((row.subject, name), row)
                if first.metadata[name] != cell:
                    raise _namesakes(first, row, name)
                known[name] = cell
    return metadata


def _namesakes(first: _Row, second: _Row, column: str) -> Invalid:
    return READER.bad_row(
        second.number,
        f"{second.subject!r} has the {column} {second.metadata[column]!r:.80}, and "
        f"{first.metadata[column]!r:.80} in row {first.number}. If these are two people, give "
        "each a name of their own. Otherwise make the rows agree, or remove the column.",
    )


def _stem(path: Path) -> str:
    """A roster often lists staff numbers, to which the photos' names add an extension."""
    return str(path.with_suffix(""))
