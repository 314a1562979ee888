"""The labels CSV as people save it, and as they get it wrong."""

import pytest

from facespan.errors import BadLabels, NotFound
from tests.service.training import uploads
from tests.service.training.uploads import images, new_mapper, zipped

CLEAN = uploads.labels()
HEADER, *ROWS = CLEAN.splitlines()
SAME = {
    "a BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".5", ",5"),
    "quoted decimal commas": CLEAN.replace(",45.5", ',"45,5"').replace(",-45.5", ',"-45,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "other header case": CLEAN.replace(HEADER, "File,SUBJECT,Azimuth"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "backslashes": CLEAN.replace("/", "\\"),
    "full paths": CLEAN.replace("\np", "\nC:\\Faces\\p"),
    "spaces": CLEAN.replace(",", " , "),
    "one name typed in two ways": CLEAN.replace(",p1,0", ",A\u00a0O\u2019Neil,0").replace(
        ",p1,", ",A O'Neil,"
    ),
    "a title": "Lamps in the lobby\n\n" + CLEAN,
    "typographic numbers": CLEAN.replace("-", "\N{MINUS SIGN}").replace(".5", ".5°"),
    "a data frame's index": "\n".join([f",{HEADER}", *(f"{n},{r}" for n, r in enumerate(ROWS))]),
    "other column order": "\n".join(",".join(row.split(",")[::-1]) for row in [HEADER, *ROWS]),
}
WRONG = {
    "no subject column": (CLEAN.replace("subject", "who"), "Row 1 .*`subject`"),
    "an empty file": ("", "Row 1 .*header"),
    "no rows": (HEADER, "Row 1 .*nothing follows"),
    "a column twice": (CLEAN.replace(HEADER, HEADER + ",Azimuth"), "Row 1 .*two columns"),
    "a file that was not sent": (CLEAN.replace("p1/0", "p1/9"), "Row 5 .*no file 'p1/9.png'"),
    "a file twice": (CLEAN + ROWS[0], "Row 20 .*in row 2 too"),
    "a name that fits several files": (CLEAN.replace("p0/0", "0"), "Row 2 .*fits 6 files"),
    "a name in two cases": (CLEAN.replace(",p1,0", ",P1,0"), "Row 6 .*'p1' in row 5"),
    "a control character": (CLEAN.replace(",p1,0", ",p1\0,0"), "Row 6 .*plain characters"),
    "an empty cell": (CLEAN.replace(",p1,0\n", ",p1,\n"), "Row 6 .*'azimuth' is empty"),
    "a word among numbers": (CLEAN.replace(",p1,0\n", ",p1,nan\n"), "Row 6 .*'nan'.*numbers"),
    "an unquoted decimal comma": (CLEAN.replace(".5", ",5"), "Row 2 .*no heading"),
    "an ambiguous comma": (CLEAN.replace(",p1,0\n", ',p1,"1,234"\n'), "Row 6 .*1234 or 1.234"),
    "no nuisance": ("\n".join(row.rpartition(",")[0] for row in [HEADER, *ROWS]), "a nuisance"),
    "one subject": ("\n".join([HEADER, *ROWS[:3]]), "2 or more subjects"),
    "one value each": ("\n".join([HEADER, *ROWS[::3]]), "two different nuisance values"),
}


def digest(client, files, csv=None):
    return new_mapper(client).train(files, csv, crop="aligned").wait().digest


@pytest.fixture(scope="module")
def clean(sqlite_client):
    return digest(sqlite_client, images(), CLEAN.encode())


@pytest.mark.parametrize("form", SAME)
def test_labels_as_people_save_them_give_the_same_mapper(sqlite_client, clean, form):
    assert digest(sqlite_client, images(), SAME[form].encode()) == clean


def test_a_zipped_folder_with_its_labels_and_clutter_gives_the_same_mapper(sqlite_client, clean):
    clutter = dict.fromkeys([".DS_Store", "p0/Thumbs.db", "p0/._0.png", "empty/"], b"")
    files = {f"set/{name}": data for name, data in (images() | clutter).items()}
    assert digest(sqlite_client, zipped(files | {"set/labels.csv": CLEAN})) == clean


@pytest.mark.parametrize("fault", WRONG)
def test_bad_labels_name_the_cause_and_leave_no_mapper(sqlite_client, fault):
    csv, message = WRONG[fault]
    mapper = new_mapper(sqlite_client)
    with pytest.raises(BadLabels, match=message):
        mapper.train(images(), csv.encode(), crop="aligned")
    with pytest.raises(NotFound):
        mapper.info()


def test_another_encoding_is_named(sqlite_client):
    csv = CLEAN.replace(",p1,", ",José,").encode("cp1252")
    with pytest.raises(BadLabels, match=r"Row 5 .*UTF-8") as refusal:
        new_mapper(sqlite_client).train(images(), csv, crop="aligned")
    assert refusal.value.extra["row"] == 5
