"""Read the sheets of an Excel or OpenDocument workbook as text.

Only commands do so, with their user's own files: a small workbook can unpack to any size.
"""

import io

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from facespan.errors import Invalid

Sheet = list[list[str]]


def read_sheets(data: bytes, title: str) -> dict[str, Sheet]:
    """The visible sheets by name, each from its cell A1. `title` is what errors call the file."""
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [
                book.get_sheet_by_name(each.name, load_merged_cells=False)
                for each in book.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible
            ]
    except CalamineError as error:
        raise Invalid(
            f"Cannot read {title} as a workbook ({error}). Save it again, without a password."
        ) from None
    return {
        sheet.name: [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        for sheet in sheets
    }


def _as_text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"  # A spreadsheet shows 15 digits, and whole numbers without ".0".
    return str(cell)
