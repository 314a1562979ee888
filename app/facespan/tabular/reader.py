"""Read a table with a header, whatever its delimiter, title rows, blank rows and header case."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee, zip_longest
from pathlib import Path

from facespan.errors import Invalid

Record = tuple[int, list[str]]
"""A row number and its cells."""

# How workbooks start: .xlsx, .xlsb and .ods are zip files, and .xls is a compound file.
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF16_LE: "UTF-16",  # Excel's "Unicode Text".
    codecs.BOM_UTF16_BE: "UTF-16",
}
DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # Rows. A title or some notes may stand above the header.
HEADINGS_SHOWN = 30  # In the error for a header that lacks a column.
MAX_COLUMNS = 256
MAX_LABEL = 128  # Characters of a heading, a name or another label.


@dataclass(frozen=True)
class Table:
    rows: list[int]
    """Each entry's row number, as a spreadsheet shows it."""
    columns: dict[str, list[str]]
    """The cells under each heading. Headings are in lower case."""


@dataclass(frozen=True)
class TableReader:
    """Reads one kind of table. Its errors name the table and the row."""

    title: str
    """What errors call the file, such as "the roster"."""
    required: Sequence[str]
    """The headings that it must have."""
    error: type[Invalid] = Invalid

    def read_file(self, file: Path, encoding: str = "UTF-8", sheet: str | None = None) -> Table:
        """Text, or the one sheet of a workbook that has the header. The content decides."""
        if not (data := file.read_bytes()).startswith(WORKBOOK_STARTS):
            return self.read(data, encoding=encoding)
        from facespan.tabular.workbook import read_sheets

        sheets = read_sheets(data, self.title)
        if sheet is not None:
            if sheet not in sheets:
                raise self.error(f"The sheets of {self.title} are {list(sheets)}, not {sheet!r}.")
            sheets = {sheet: sheets[sheet]}
        fitting = [name for name, rows in sheets.items() if self._header_in(_records(rows))]
        if len(fitting) > 1:
            raise self.error(
                f"Several sheets could be {self.title}: {fitting}.", cause="several_sheets"
            )
        return self._table(map(_records, sheets.values()))

    def read(self, data: bytes, max_rows: int | None = None, encoding: str = "UTF-8") -> Table:
        """Text, in `encoding` unless it starts with a byte order mark.

        Reading stops one row past `max_rows`, so that the caller can refuse a long file.
        """
        text = self._decode(data, encoding)
        return self._table((_records(self._split(text, each)) for each in DELIMITERS), max_rows)

    def filled(self, table: Table, name: str) -> list[str]:
        """A column in which no cell may be empty."""
        cells = table.columns[name]
        if "" in cells:
            row = table.rows[cells.index("")]
            raise self.bad_row(row, f"{name!r:.80} is empty. Fill it in, or remove the row.")
        return cells

    def labels(self, table: Table, name: str) -> list[str]:
        """A column of names or categories. Two that differ only in case are refused as a typo."""
        labels = [label(cell) for cell in self.filled(table, name)]
        spellings: dict[str, tuple[str, int]] = {}
        for row, text in zip(table.rows, labels, strict=True):
            if not _is_plain(text):
                cause = f"'{name}' is {text!r:.80}. Use up to {MAX_LABEL} plain characters."
                raise self.bad_row(row, cause)
            first, first_row = spellings.setdefault(text.casefold(), (text, row))
            if first != text:
                raise self.bad_row(
                    row,
                    f"'{name}' is {text!r}, and {first!r} in row {first_row}. Spell them alike or, "
                    "if they are not the same, let them differ in more than case.",
                )
        return labels

    def bad_row(self, row: int, problem: str, **extra: str) -> Invalid:
        return self.error(f"Row {row} of {self.title}: {problem}", row=row, **extra)

    def _table(self, readings: Iterable[Iterator[Record]], max_rows: int | None = None) -> Table:
        (header_row, header), records = self._find_header(readings)
        columns: dict[str, list[str]] = {}
        for name in filter(None, header):
            if name in columns:
                raise self.bad_row(header_row, f"two columns are called {name!r:.80}. Rename one.")
            if not _is_plain(name):
                cause = f"{name!r:.80} is not up to {MAX_LABEL} plain characters."
                raise self.bad_row(header_row, cause)
            columns[name] = []
        if len(columns) > MAX_COLUMNS:
            raise self.bad_row(header_row, f"there are more than {MAX_COLUMNS} columns.")
        rows = []
        for row, cells in records:
            if headings(cells) == header:  # As where two files were joined.
                continue
            for place, (name, cell) in enumerate(zip_longest(header, cells, fillvalue="")):
                if name:
                    columns[name].append(cell)
                elif cell and place > 0:  # A first column with no heading is a data frame's index.
                    cause = f"{cell!r:.80} is in column {place + 1}, which has no heading."
                    raise self.bad_row(row, cause)
            rows.append(row)
            if max_rows is not None and len(rows) > max_rows:
                break
        if not rows:
            raise self.bad_row(header_row, "nothing follows the header. Add the rows.")
        return Table(rows, columns)

    def _decode(self, data: bytes, encoding: str) -> str:
        marked = (name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark))
        encoding = next(marked, encoding)
        try:
            return data.decode(encoding).removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
        except UnicodeDecodeError as error:
            row = data.count(b"\n", 0, error.start) + 1
            problem = f"this is not {encoding} text. Save the file as CSV UTF-8."
            raise self.bad_row(row, problem, cause="wrong_encoding") from None
        except LookupError:
            raise self.error(f"There is no text encoding called {encoding!r}.") from None

    def _find_header(self, readings: Iterable[Iterator[Record]]) -> tuple[Record, Iterator[Record]]:
        """A reading is a sheet, or the text as one delimiter splits it."""
        seen: list[Record] = [(1, [])]
        for records in readings:
            records, top = tee(records)
            if header := self._header_in(records):
                return header, records
            seen += islice(top, HEADER_WITHIN)
        # A title is one cell, so the first of the fullest rows is most likely meant as the header.
        row, cells = max(seen, key=lambda record: sum(map(bool, record[1])))
        wanted = " and ".join(f"`{name}`" for name in self.required)
        found = [cell[:80] for cell in cells if cell][:HEADINGS_SHOWN]
        problem = f"the header needs the columns {wanted}; it has {found}."
        raise self.bad_row(row, problem, cause="columns_missing")

    def _header_in(self, records: Iterator[Record]) -> Record | None:
        """It consumes the records up to the header."""
        for row, cells in islice(records, HEADER_WITHIN):
            if set(header := headings(cells)).issuperset(self.required):
                return row, header
        return None

    def _split(self, text: str, delimiter: str) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            yield from reader
        except csv.Error as error:
            raise self.bad_row(reader.line_num, f"{error}. Look for a quote left open.") from None


def _records(rows: Iterable[list[str]]) -> Iterator[Record]:
    """The rows that are not blank."""
    for row, cells in enumerate(rows, 1):
        if "".join(cells).strip():
            yield row, [clean(cell) for cell in cells]


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip()


def label(cell: str) -> str:
    """Without the differences in spaces and apostrophes that editors bring in."""
    return " ".join(clean(cell).split()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def headings(cells: Sequence[str]) -> list[str]:
    return [label(cell).casefold() for cell in cells]


def _is_plain(text: str) -> bool:
    return len(text) <= MAX_LABEL and all(unicodedata.category(each) != "Cc" for each in text)
