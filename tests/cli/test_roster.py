import shutil
from datetime import datetime

import pytest

from facespan import synthetic
from testkit.files import people
from testkit.live import new_gallery
from testkit.shell import Shell
from tests.tabular.workbooks import workbook

CLEAN = "file,subject,department\n1.png,Ada O'Neil,Sales\n2.png,José,IT\n3.png,José,\n"
SAME = {
    "as Excel saves it": "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "as it is typed": "Staff\n\n" + CLEAN.replace("file,subject,d", "File , SUBJECT, D"),
    "with other paths": CLEAN.replace("1.png", "C:\\HR\\1.PNG").replace("2.png", "2"),
    "as Unicode Text": CLEAN.replace(",", "\t").encode("utf-16"),
    "as a workbook": workbook(Staff=[line.split(",") for line in CLEAN.splitlines()]),
}


@pytest.fixture
def enroll(facespan, gallery, tmp_path):
    folder = tmp_path / "staff"
    folder.mkdir()
    photos = [synthetic.photo(1), *synthetic.photos(2, 2, 0)]
    for number, photo in enumerate(photos, 1):
        (folder / f"{number}.png").write_bytes(photo)

    def run(roster, *options, code=0, shell=facespan):
        (folder / "staff.csv").write_bytes(roster.encode() if isinstance(roster, str) else roster)
        words = "enroll", "staff", "--roster", "staff/staff.csv", "-g", gallery.name
        return shell(*words, *options, code=code)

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


def test_a_refusal_shows_the_options_that_read_the_roster(enroll, gallery):
    roster = "Badge id;First Name;Middle;Last Name;Floor\n1;Zoë;;Groß;2\n2;José;M.;Ruiz;3"
    roster = roster.encode("cp1252")
    assert "--encoding cp1252" in enroll(roster, code=2).stderr
    said = enroll(roster, "--encoding", "cp1252", code=2).stderr
    assert "['Badge id', 'First Name', 'Middle', 'Last Name', 'Floor']" in said
    assert "--file-column and --subject-column" in said
    parts = [f"--subject-column={name}" for name in ("first name", "Middle", "Last Name")]
    enroll(roster, "--encoding=cp1252", "--file-column=Badge id", *parts)
    assert stored(gallery) == {"Zoë Groß": (1, {"floor": "2"}), "José M. Ruiz": (1, {"floor": "3"})}


def test_a_number_that_lost_its_zeros_finds_a_file_that_no_other_row_names(
    enroll, gallery, tmp_path
):
    for number in "123":
        (tmp_path / "staff" / f"{number}.png").rename(tmp_path / "staff" / f"00{number}.png")
    said = enroll("file,subject\n1,Ada\n2.png,Bo\n3,Cy\n003,Di\n", code=1).stdout
    assert "4 Cy 3 No such file." in " ".join(said.split())
    assert sorted(stored(gallery)) == ["Ada", "Bo", "Di"]


def test_a_key_that_only_adds_is_refused_for_one_person_and_enrolls_the_others(
    enroll, gallery, sqlite_server, tmp_path
):
    def holder(scope):
        key = sqlite_server.client.create_key("hr", [scope]).key
        return Shell(tmp_path, url=sqlite_server.url, key=key)

    hr = holder("add")
    enroll("file,subject,department\n2.png,José,Legal", shell=hr)
    for expected in ("2 files added, 1 there already", "0 files added, 3 there already"):
        said = enroll(CLEAN, "--jobs=1", code=1, shell=hr).stdout
        assert expected in said
        assert "José The stored metadata or expiry differs" in " ".join(said.split())
        assert stored(gallery) == {
            "Ada O'Neil": (1, {"department": "Sales"}),
            "José": (2, {"department": "Legal"}),
        }
    assert "the scope `add`" in enroll(CLEAN, code=4, shell=holder("match")).stderr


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


def test_a_banned_or_known_face_is_refused_and_the_new_hire_is_enrolled(
    sqlite_server, data, models, tmp_path
):
    gallery = new_gallery(sqlite_server.client)
    banned, known, hire = people(data, 3)
    gallery.enroll("Banned", banned[:3])
    gallery.suspend("Banned")
    gallery.enroll("Known", known[:3])
    rows = {"Alias": banned[3], "Double": known[3], "Hire": hire[0]}
    for photo in rows.values():
        shutil.copy(photo, tmp_path)
    lines = [f"{photo.name},{name}" for name, photo in rows.items()]
    (tmp_path / "staff.csv").write_text("\n".join(["file,subject", *lines]))
    key = sqlite_server.client.create_key("hr", ["add"]).key
    words = "enroll", ".", "--roster", "staff.csv", "-g", gallery.name, "--jobs=1"
    for added in (1, 0):
        answer = Shell(tmp_path, url=sqlite_server.url, key=key).json(*words, code=1)
        alias, double, hired = answer["subjects"]
        assert "subject list --suspended" in alias["error"]
        assert "the name that they are enrolled under" in double["error"]
        assert (hired["error"], hired["added"]) == (None, added)
        assert sorted(stored(gallery)) == ["Banned", "Hire", "Known"]


def expiries(gallery):
    return {each.subject: each.expires_at for each in gallery.subjects()}


def test_a_roster_sets_expiries_but_an_unclear_or_past_one_erases_nobody(enroll, gallery, facespan):
    roster = "file;subject;Expires at\n1;Ada;{}\n2;Bo;{}\n"
    assert "Row 2" in enroll(roster.format("05/06/2090", ""), code=2).stderr
    enroll(roster.format("05/06/2090", "17/05/2090"))
    expected = {"Ada": datetime(2090, 6, 6).astimezone(), "Bo": datetime(2090, 5, 18).astimezone()}
    assert expiries(gallery) == expected
    assert stored(gallery) == {"Ada": (1, {}), "Bo": (1, {})}
    assert "expiry has passed" in enroll(roster.format("2001-05-17", ""), code=1).stdout
    assert expiries(gallery) == expected

    enroll("file,subject,Until\n1,Ada,17 May 2090\n", "--expiry-column", "until")
    facespan("subject", "expire", "Bo", "never", "-g", gallery.name)
    assert expiries(gallery) == {"Ada": expected["Bo"], "Bo": None}
