"""Read a roster: a table that says who is in each file of a folder, and what is known of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from facespan.cli.enrolling.folders import People, UnusedRow, skip
from facespan.client.files import files_in
from facespan.errors import Invalid
from facespan.tabular import dates
from facespan.tabular.paths import FileFinder, split_path
from facespan.tabular.reader import TableReader, headings

FILE, SUBJECT, EXPIRES = "file", "subject", "expires_at"
READER = TableReader("the roster", [FILE, SUBJECT])
EXPIRED = "Its expiry has passed. If this person is enrolled, they were left as they are."
REMEDIES = {
    "columns_missing": (
        "Name your own with --file-column and --subject-column. Repeat the second for a name in "
        "several columns, as in: --file-column 'Badge id' --subject-column 'First Name' "
        "--subject-column 'Last Name'"
    ),
    "wrong_encoding": (
        "Or name its encoding: Excel's plain CSV needs --encoding cp1252 in Western Europe and "
        "the Americas."
    ),
    "several_sheets": "Choose one with --sheet.",
}


@dataclass(frozen=True)
class Roster:
    """A roster's file, and how to read it."""

    path: Path
    file_column: str
    subject_columns: Sequence[str]
    """The parts of the name, which are joined with spaces."""
    encoding: str
    sheet: str | None
    expiry_column: str | None = None
    """By default only `expires_at`, since a column such as `expires` may be about a badge."""


@dataclass(frozen=True)
class _Row:
    number: int
    subject: str
    file: str
    metadata: dict[str, str]

    def unused(self, reason: str) -> UnusedRow:
        return UnusedRow(self.number, self.subject, self.file, reason)


def read_roster(roster: Roster, folder: Path) -> People:
    """The people whose files are in the folder, and the rows that cannot be enrolled."""
    rows = _rows(roster)
    metadata, expiries = _metadata(rows), _expiries(rows)
    for cells in metadata.values():
        cells.pop(EXPIRES, None)
    people, now = People(metadata=metadata, expiries=expiries), datetime.now(UTC)
    itself = roster.path.resolve()
    files = [file for file in files_in(folder, people.skip_unreadable) if file.resolve() != itself]

    unused, listed = [], set[Path]()
    claims: dict[Path, list[_Row]] = defaultdict(list)
    for row, found in zip(rows, _files_of(rows, files, folder), strict=True):
        match found:
            case _ if expiries.get(row.subject, now) < now:
                unused.append(row.unused(EXPIRED))
                listed.update(found)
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
    unlisted = (file for file in files if file not in claims and file not in listed)
    people.skipped += [
        skip(file, "no_subject", "The roster has no row for it.") for file in unlisted
    ]
    people.unused_rows = sorted(unused, key=lambda each: each.row)
    return people


def _files_of(rows: Sequence[_Row], files: Sequence[Path], folder: Path) -> list[list[Path]]:
    """The files that fit each row. A roster often lists staff numbers, which lack an extension.

    A spreadsheet drops the zeros in front of a number. So a row that fits nothing may mean a file
    whose name has them, unless another row names that file in full.
    """

    def find(paths: dict[Path, Path]) -> list[list[Path]]:
        by_name = FileFinder((split_path(str(path)), file) for file, path in paths.items())
        by_stem = FileFinder((split_path(str(p.with_suffix(""))), f) for f, p in paths.items())
        return [by_name.find(row.file) or by_stem.find(row.file) for row in rows]

    paths = {file: file.relative_to(folder) for file in files}
    exact = find(paths)
    named = {file for found in exact for file in found}
    unpadded = {
        file: path.with_stem(str(int(path.stem)))
        for file, path in paths.items()
        if path.stem.isdecimal() and file not in named
    }
    return [first or second for first, second in zip(exact, find(unpadded), strict=True)]


def _rows(roster: Roster) -> list[_Row]:
    file, *parts = required = headings([roster.file_column, *roster.subject_columns])
    expiry = headings([roster.expiry_column]) if roster.expiry_column else []
    try:
        reader = replace(READER, required=required + expiry)
        table = reader.read_file(roster.path, roster.encoding, roster.sheet)
    except Invalid as error:
        raise Invalid(f"{error.detail} {REMEDIES.get(error.cause or '', '')}".rstrip()) from None
    heading, columns = " + ".join(parts), [table.columns[part] for part in parts]
    names = [" ".join(cells).strip() for cells in zip(*columns, strict=True)]
    subjects = READER.labels(replace(table, columns={heading: names}), heading)
    others = {name: cells for name, cells in table.columns.items() if name not in required}
    for name in others.keys() & (expiry or ["expires at", "expires-at"]):
        others[EXPIRES] = others.pop(name)
    return [
        _Row(
            number,
            subjects[place],
            table.columns[file][place],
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


def _expiries(rows: list[_Row]) -> dict[str, datetime]:
    """An empty cell changes nothing. One unclear date stops the command before anyone is sent."""
    cells = {row.number: row.metadata[EXPIRES] for row in rows if row.metadata.get(EXPIRES)}
    end_of, expiries = cache(partial(dates.end_of, orders=dates.orders_in(cells.values()))), {}
    for row in (row for row in rows if row.number in cells):
        try:
            if moment := end_of(cells[row.number]):
                expiries[row.subject] = moment
        except Invalid as error:
            raise READER.bad_row(row.number, error.detail) from None
    return expiries


def _namesakes(first: _Row, second: _Row, column: str) -> Invalid:
    return READER.bad_row(
        second.number,
        f"{second.subject!r} has the {column} {second.metadata[column]!r:.80}, and "
        f"{first.metadata[column]!r:.80} in row {first.number}. If these are two people, give "
        "each a name of their own. Otherwise make the rows agree, or remove the column.",
    )
