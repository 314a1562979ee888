"""Read the labels CSV, as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from facespan.errors import BadLabels
from facespan.invariance.nuisances import MAX_NUISANCES, Labels

Record = tuple[int, list[str]]
"""A row number and its cells."""

FILE, SUBJECT = "file", "subject"
DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # Rows. A title or some notes may stand above the header.
MAX_LABEL = 128  # Characters of a heading, a subject or a nuisance's label.
NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?", re.IGNORECASE)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # 1,234: a thousand and more, or one and a bit?


@dataclass(frozen=True)
class Table:
    rows: Sequence[int]
    """Each entry's row number, as a spreadsheet shows it."""
    files: Sequence[str]
    subjects: Sequence[str]
    nuisances: Labels


def read_table(data: bytes, discrete: Sequence[str], max_rows: int) -> Table:
    """A column of numbers is a continuous nuisance, unless it is named in `discrete`."""
    columns, rows = _columns(_decode(data), max_rows)
    files, subjects = columns.pop(FILE), columns.pop(SUBJECT)
    if len(columns) > MAX_NUISANCES:
        raise BadLabels(
            f"The labels may have {MAX_NUISANCES} nuisance columns, not {len(columns)}. "
            "Remove the columns that are not nuisances."
        )
    named = set(_headings(discrete))
    if unknown := named - columns.keys():
        raise BadLabels(f"`discrete` names {sorted(unknown)}; the nuisances are {list(columns)}.")
    nuisances = {
        name: _nuisance(name, cells, rows, name in named) for name, cells in columns.items()
    }
    return Table(rows, files, _labels(SUBJECT, subjects, rows), nuisances)


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip()


def label(cell: str) -> str:
    """Without the differences in spaces and apostrophes that editors bring in."""
    return " ".join(clean(cell).split()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def number(cell: str) -> float | None:
    """Also with a decimal comma, a typographic minus or a degree sign."""
    text = cell.replace("\N{MINUS SIGN}", "-").removesuffix("°").strip()
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def bad_row(row: int, cause: str) -> BadLabels:
    return BadLabels(f"Row {row} of the labels: {cause}", row=row)


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise bad_row(row, "this is not UTF-8 text. Save the file as CSV UTF-8.") from None


def _columns(text: str, max_rows: int) -> tuple[dict[str, list[str]], list[int]]:
    """The cells under each heading, and their row numbers."""
    header_row, header, records = _find_header(text, max_rows)
    names = [name for name in header if name]
    if repeated := next((name for name in names[: MAX_NUISANCES + 3] if names.count(name) > 1), ""):
        raise bad_row(header_row, f"two columns are called {repeated!r:.80}. Rename one.")
    if odd := next((name for name in names if not _is_plain(name)), ""):
        raise bad_row(header_row, f"{odd!r:.80} is not up to {MAX_LABEL} plain characters.")
    columns: dict[str, list[str]] = {name: [] for name in names}
    rows = []
    for row, cells in records:
        if _headings(cells) == header:  # As where two files were joined.
            continue
        for place, (name, cell) in enumerate(zip_longest(header, cells, fillvalue="")):
            if name and not cell:
                raise bad_row(row, f"{name!r:.80} is empty. Fill it in, or remove the row.")
            if name:
                columns[name].append(cell)
            elif cell and place > 0:  # A first column with no heading is a data frame's index.
                raise bad_row(row, f"{cell!r:.80} is in column {place + 1}, which has no heading.")
        rows.append(row)
    if not rows:
        raise bad_row(header_row, "nothing follows the header. Add a row for each image.")
    return columns, rows


def _find_header(text: str, max_rows: int) -> tuple[int, list[str], Iterator[Record]]:
    for delimiter in DELIMITERS:
        records = _records(text, delimiter, max_rows + HEADER_WITHIN)
        for row, cells in islice(records, HEADER_WITHIN):
            header = _headings(cells)
            if FILE in header and SUBJECT in header:
                return row, header, records
    first = text.lstrip()[:80].splitlines()[:1]
    raise bad_row(1, f"the header needs the columns `{FILE}` and `{SUBJECT}`; it has {first}.")


def _headings(cells: Sequence[str]) -> list[str]:
    return [label(cell).casefold() for cell in cells]


def _records(text: str, delimiter: str, limit: int) -> Iterator[Record]:
    """The rows that are not blank."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        filled = ((row, cells) for row, cells in enumerate(reader, 1) if "".join(cells).strip())
        for count, (row, cells) in enumerate(filled):
            if count == limit:
                raise bad_row(row, "there are more rows than FACESPAN_MAX_TRAINING_FILES allows.")
            yield row, [clean(cell) for cell in cells]
    except csv.Error as error:
        raise bad_row(reader.line_num, f"{error}. Look for a quote left open.") from None


def _is_plain(text: str) -> bool:
    return len(text) <= MAX_LABEL and all(unicodedata.category(each) != "Cc" for each in text)


def _labels(name: str, cells: Sequence[str], rows: Sequence[int]) -> list[str]:
    labels = [label(cell) for cell in cells]
    spellings: dict[str, tuple[str, int]] = {}
    for row, text in zip(rows, labels, strict=True):
        if not _is_plain(text):
            raise bad_row(row, f"'{name}' is {text!r:.80}. Use up to {MAX_LABEL} plain characters.")
        first, first_row = spellings.setdefault(text.casefold(), (text, row))
        if first != text:
            raise bad_row(
                row,
                f"'{name}' is {text!r}, and {first!r} in row {first_row}. Spell them alike or, if "
                "they are not the same, let them differ in more than case.",
            )
    return labels


def _nuisance(
    name: str, cells: Sequence[str], rows: Sequence[int], discrete: bool
) -> NDArray[np.float64] | NDArray[np.str_]:
    numbers = [number(cell) for cell in cells]
    if discrete or 2 * numbers.count(None) >= len(cells):
        return np.array(_labels(name, cells, rows))
    # One comma that cannot be a thousands separator settles it for the whole column.
    decimal_comma = any("," in cell and not GROUPED.fullmatch(cell) for cell in cells)
    for row, cell, value in zip(rows, cells, numbers, strict=True):
        if value is None:
            raise bad_row(
                row,
                f"'{name}' is {cell!r:.80}, but the rest of the column is numbers. "
                f"Correct it, or pass discrete={name} if they are all just labels.",
            )
        if GROUPED.fullmatch(cell) and not decimal_comma:
            plain, decimal = cell.replace(",", ""), cell.replace(",", ".")
            raise bad_row(row, f"'{name}' is {cell!r}. Write either {plain} or {decimal}.")
    return np.array(numbers)
