"""Read a CSV with a header, whatever its delimiter, title rows, blank rows and header case."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from facespan.errors import Invalid

Record = tuple[int, list[str]]
"""A row number and its cells."""

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # Rows. A title or some notes may stand above the header.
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

    def read(self, data: bytes, max_rows: int | None = None) -> Table:
        """Reading stops one row past `max_rows`, so that the caller can refuse a long file."""
        header_row, header, records = self._find_header(self._decode(data))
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

    def bad_row(self, row: int, cause: str) -> Invalid:
        return self.error(f"Row {row} of {self.title}: {cause}", row=row)

    def _decode(self, data: bytes) -> str:
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            row = data.count(b"\n", 0, error.start) + 1
            raise self.bad_row(row, "this is not UTF-8 text. Save the file as CSV UTF-8.") from None

    def _find_header(self, text: str) -> tuple[int, list[str], Iterator[Record]]:
        for delimiter in DELIMITERS:
            records = self._records(text, delimiter)
            for row, cells in islice(records, HEADER_WITHIN):
                if set(header := headings(cells)).issuperset(self.required):
                    return row, header, records
        wanted = " and ".join(f"`{name}`" for name in self.required)
        first = text.lstrip()[:80].splitlines()[:1]
        raise self.bad_row(1, f"the header needs the columns {wanted}; it has {first}.")

    def _records(self, text: str, delimiter: str) -> Iterator[Record]:
        """The rows that are not blank."""
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for row, cells in enumerate(reader, 1):
                if "".join(cells).strip():
                    yield row, [clean(cell) for cell in cells]
        except csv.Error as error:
            raise self.bad_row(reader.line_num, f"{error}. Look for a quote left open.") from None


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip()


def label(cell: str) -> str:
    """Without the differences in spaces and apostrophes that editors bring in."""
    return " ".join(clean(cell).split()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def headings(cells: Sequence[str]) -> list[str]:
    return [label(cell).casefold() for cell in cells]


def _is_plain(text: str) -> bool:
    return len(text) <= MAX_LABEL and all(unicodedata.category(each) != "Cc" for each in text)
