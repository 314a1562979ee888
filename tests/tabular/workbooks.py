"""The least that makes an .xlsx file."""

import io
import zipfile
from xml.sax.saxutils import escape

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(**sheets):
    """Each sheet is a list of rows, whose cells are text or numbers."""
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    book = f'<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{listed}</sheets></workbook>'
    parts = {
        "_rels/.rels": _relationships("officeDocument", book="xl/workbook.xml"),
        "xl/workbook.xml": book,
        "xl/_rels/workbook.xml.rels": _relationships(
            "worksheet", **{name: f"worksheets/{name}.xml" for name in sheets}
        ),
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(_cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def _relationships(kind, **targets):
    each = '<Relationship Id="{}" Type="{}/{}" Target="{}"/>'
    listed = "".join(each.format(id_, RELATIONSHIPS, kind, to) for id_, to in targets.items())
    return f"<Relationships>{listed}</Relationships>"


def _cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f"<c><v>{value}</v></c>"
