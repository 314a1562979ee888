import csv
import io

import pytest

from facespan.tabular.writer import write_table


def written(*row):
    file = io.StringIO(newline="")
    write_table(file, ["column"] * len(row), [row])
    return file.getvalue()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1", " =1", "\uff1d1"])
def test_text_that_would_be_a_formula_is_marked_as_text(text):
    assert list(csv.reader(io.StringIO(written(text))))[1] == [f"'{text}"]


def test_other_cells_are_unchanged():
    rows = list(csv.reader(io.StringIO(written("O'Neil", 'a "b",\nc', "李明", -1.5, None))))
    assert rows[1] == ["O'Neil", 'a "b",\nc', "李明", "-1.5", ""]


def test_a_semicolon_in_text_cannot_start_another_cell():
    assert written("a;=1+1").splitlines()[1] == '"a;=1+1"'
