"""Read the labels CSV: who is in each training image, and under what nuisance values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facespan.errors import BadLabels
from facespan.invariance.nuisances import MAX_NUISANCES, Labels
from facespan.tabular import reader

FILE, SUBJECT = "file", "subject"
READER = reader.TableReader("the labels", [FILE, SUBJECT], BadLabels)
bad_row = READER.bad_row
NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?", re.IGNORECASE)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # Such as 1,234, whose comma is ambiguous.


@dataclass(frozen=True)
class Table:
    rows: Sequence[int]
    """Each entry's row number, as a spreadsheet shows it."""
    files: Sequence[str]
    subjects: Sequence[str]
    nuisances: Labels


def read_table(data: bytes, discrete: Sequence[str], max_rows: int) -> Table:
    """A column of numbers is a continuous nuisance, unless it is named in `discrete`."""
    table = READER.read(data, max_rows)
    if len(table.rows) > max_rows:
        cause = "there are more rows than FACESPAN_MAX_TRAINING_FILES allows."
        raise bad_row(table.rows[-1], cause)
    names = [name for name in table.columns if name not in (FILE, SUBJECT)]
    if len(names) > MAX_NUISANCES:
        raise BadLabels(
            f"The labels may have {MAX_NUISANCES} nuisance columns, not {len(names)}. "
            "Remove the columns that are not nuisances."
        )
    named = set(reader.headings(discrete))
    if unknown := named.difference(names):
        raise BadLabels(f"`discrete` names {sorted(unknown)}; the nuisances are {names}.")
    nuisances = {name: _nuisance(table, name, name in named) for name in names}
    return Table(table.rows, READER.filled(table, FILE), READER.labels(table, SUBJECT), nuisances)


def number(cell: str) -> float | None:
    """Also with a decimal comma, a typographic minus or a degree sign."""
    text = cell.replace("\N{MINUS SIGN}", "-").removesuffix("°").strip()
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _nuisance(
    table: reader.Table, name: str, discrete: bool
) -> NDArray[np.float64] | NDArray[np.str_]:
    cells = READER.filled(table, name)
    numbers = [number(cell) for cell in cells]
    if discrete or 2 * numbers.count(None) >= len(cells):
        return np.array(READER.labels(table, name))
    # One comma that cannot be a thousands separator settles it for the whole column.
    decimal_comma = any("," in cell and not GROUPED.fullmatch(cell) for cell in cells)
    for row, cell, value in zip(table.rows, cells, numbers, strict=True):
        if value is None:
            raise bad_row(
                row,
                f"'{name}' is {cell!r:.80}, but the rest of the column is numbers. "
                f"Correct it, or name {name} in `discrete` if its values are only labels.",
            )
        if GROUPED.fullmatch(cell) and not decimal_comma:
            plain, decimal = cell.replace(",", ""), cell.replace(",", ".")
            raise bad_row(row, f"'{name}' is {cell!r}. Write either {plain} or {decimal}.")
    return np.array(numbers)
