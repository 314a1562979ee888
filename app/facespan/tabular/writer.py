"""Write a CSV in which text stays text when a spreadsheet opens it."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

# Excel reads a file as UTF-8 only if it starts with a byte order mark, which this encoding adds.
ENCODING = "utf-8-sig"
# A spreadsheet takes a cell that starts with one of these for a formula (OWASP, "CSV Injection").
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Open a file for this with `newline=""` and `ENCODING`. None becomes an empty cell."""
    # Quoting all text keeps a cell whole in locales whose spreadsheets split at semicolons.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(file).writerow(map(_as_text, header))
    writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
