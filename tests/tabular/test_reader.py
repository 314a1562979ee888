import codecs

import pytest

from facespan.errors import Invalid
from facespan.tabular.reader import Table, TableReader
from tests.tabular.workbooks import workbook

TEXT = "Staff\r\n\r\nFile\tSubject\tHours\r\n123456789012\tZoë\t37.5\r\n"
ROWS = [["Staff"], [], ["File", "Subject", "Hours"], [123456789012, "Zoë", 37.5]]
TABLE = Table([4], {"file": ["123456789012"], "subject": ["Zoë"], "hours": ["37.5"]})


@pytest.fixture
def read(tmp_path):
    def run(data, **options):
        (file := tmp_path / "table").write_bytes(data)
        return TableReader("the table", ["file", "subject"]).read_file(file, **options)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_outranks_the_encoding_that_was_named(read, encoding):
    assert read(("\ufeff" + TEXT).encode(encoding), encoding="cp1252") == TABLE


def test_text_without_a_mark_is_in_the_encoding_that_was_named(read):
    assert read(TEXT.encode("cp1252"), encoding="cp1252") == TABLE


def test_a_workbook_gives_the_sheet_that_has_the_header(read):
    assert read(workbook(Empty=[], Notes=[["By HR"]], Staff=ROWS)) == TABLE
    assert read(workbook(Left=ROWS[:3], Staff=ROWS), sheet="Staff") == TABLE


REFUSED = {
    "Row 4 .* not UTF-8": (TEXT.encode("cp1252"), {}),
    "not UTF-16": (codecs.BOM_UTF16_LE + b"a", {}),
    "no text encoding called 'zip'": (TEXT.encode(), {"encoding": "zip"}),
    r"Row 3 .* it has \['Id', 'Subject', 'Hours'\]": (TEXT.replace("File", "Id").encode(), {}),
    r"Row 1 .* it has \[\]": (b"", {}),
    r"Several sheets .* \['Left', 'Staff'\]": (workbook(Left=ROWS, Staff=ROWS), {}),
    r"\['Staff'\], not 'Stuff'": (workbook(Staff=ROWS), {"sheet": "Stuff"}),
    "Cannot read the table as a workbook": (workbook(Staff=ROWS)[:200], {}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause(read, message):
    data, options = REFUSED[message]
    with pytest.raises(Invalid, match=message):
        read(data, **options)
