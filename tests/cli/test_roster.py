import shutil

import pytest

from facespan import synthetic
from testkit.live import new_gallery

CLEAN = "file,subject,department\n1.png,Ada O'Neil,Sales\n2.png,José,IT\n3.png,José,\n"
SAME = {
    "as Excel saves it": "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "as it is typed": "Staff\n\n" + CLEAN.replace("file,subject,d", "File , SUBJECT, D"),
    "with other paths": CLEAN.replace("1.png", "C:\\HR\\1.PNG").replace("2.png", "2"),
}


@pytest.fixture
def enroll(facespan, gallery, tmp_path):
    folder = tmp_path / "staff"
    folder.mkdir()
    photos = [synthetic.photo(1), *synthetic.photos(2, 2, 0)]
    for number, photo in enumerate(photos, 1):
        (folder / f"{number}.png").write_bytes(photo)

    def run(roster, code=0):
        (folder / "staff.csv").write_bytes(roster.encode())
        words = "enroll", "staff", "--roster", "staff/staff.csv", "-g", gallery.name
        return facespan(*words, code=code)

    return run


def stored(gallery):
    return {each.subject: (each.samples, each.metadata) for each in gallery.subjects()}


@pytest.mark.parametrize("form", SAME)
def test_a_roster_as_people_save_it_is_enrolled_with_its_metadata(enroll, gallery, form):
    assert "3 files added, 0 there already, 0 skipped" in enroll(SAME[form]).stdout
    assert stored(gallery) == {
        "Ada O'Neil": (1, {"department": "Sales"}),
        "José": (2, {"department": "IT"}),
    }


def test_a_second_run_adds_what_is_new_and_updates_only_its_own_columns(enroll, gallery):
    enroll(CLEAN.replace("3.png,José,\n", ""))
    gallery.set_metadata("José", {"department": "IT", "note": "by the guard"})
    said = enroll(CLEAN.replace("IT", "Legal").replace("Sales", "")).stdout
    assert "1 file added, 2 there already" in said
    assert "Updated the metadata of 2 subjects." in said
    assert stored(gallery) == {
        "Ada O'Neil": (1, {}),
        "José": (2, {"department": "Legal", "note": "by the guard"}),
    }


def test_rows_without_a_file_and_files_without_a_row_are_reported(enroll, gallery):
    said = enroll("file,subject\n1.png,Ada\n9.png,Bo\n,Cy\n2.png,Di\n2.png,Ed\n", code=1).stdout
    lines = [" ".join(line.split()) for line in said.splitlines()]
    assert "3 Bo 9.png No such file." in lines
    assert "4 Cy It names no file." in lines
    assert "6 Ed 2.png Rows 5, 6 give this file to different people." in lines
    assert "staff/3.png The roster has no row for it." in lines
    assert stored(gallery) == {"Ada": (1, {})}


def test_namesakes_stop_it_before_anyone_is_enrolled(enroll, gallery):
    said = enroll(CLEAN.replace("José,\n", "José,Legal\n"), code=2).stderr
    assert "Row 4 of the roster: 'José' has the department 'Legal', and 'IT' in row 3." in said
    assert stored(gallery) == {}


def test_badge_photos_are_enrolled_and_one_face_under_two_names_is_reported(
    facespan, sqlite_client, data, models, tmp_path
):
    photos = sorted((data / "lfw" / "singles").iterdir())[1:100:5]
    twice = sorted((data / "lfw" / "sets" / "Ali_Naimi").iterdir())[:2]
    rows = ["file,subject,department"]
    for number, photo in enumerate([*photos, *twice]):
        shutil.copy(photo, tmp_path)
        rows.append(f"{photo.name},Person {number},Floor {number % 3}")
    (tmp_path / "staff.csv").write_text("\n".join(rows))
    gallery = new_gallery(sqlite_client)
    said = facespan("enroll", ".", "--roster", "staff.csv", "-g", gallery.name).stdout
    assert said.splitlines() == [
        "Enrolled 22 subjects: 22 files added, 0 there already, 0 skipped.",
        "Person 20 and Person 21 seem to be the same person.",
    ]
    assert gallery.identify(photos[4]).candidates[0].metadata == {"department": "Floor 1"}
