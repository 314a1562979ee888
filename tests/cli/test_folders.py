"""Every command that walks a folder reports a subfolder that it cannot read, and uses the rest."""

import os
import shutil

import pytest

from testkit.files import people
from testkit.live import new_gallery
from testkit.shell import write_person
from tests.conftest import require


@pytest.fixture
def lock(facespan):
    """Makes a folder that commands cannot read. Root first gives up its power to read anything."""
    if os.geteuid() == 0:
        require(shutil.which("setpriv"), "setpriv")
        without = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
        facespan.command = [*without, *facespan.command]
    locked = []

    def make(folder, mode=0o000):
        locked.append(write_person(folder, 9, count=1))
        folder.chmod(mode)

    yield make
    for folder in locked:
        folder.chmod(0o700)


def test_enroll_and_identify_use_the_rest(facespan, gallery, lock, tmp_path):
    ada = write_person(tmp_path / "photos" / "Ada", 1)
    lock(ada / "private")
    lock(ada / "only listed", 0o400)
    lock(tmp_path / "photos" / "Bo")
    answer = facespan.json("enroll", "photos", "-g", gallery.name)
    assert [(each["file"], each["reason"]) for each in answer["skipped"]] == [
        ("photos/Ada/only listed/0.png", "Permission denied."),
        ("photos/Ada/private", "Permission denied."),
        ("photos/Bo", "Permission denied."),
    ]
    assert gallery.subject("Ada").samples == 4

    (tmp_path / "staff.csv").write_text("file,subject\nAda/0.png,Ada")
    said = facespan("enroll", "photos", "--roster", "staff.csv", "-g", gallery.name).stdout
    assert "1 there already" in said
    assert "photos/Bo Permission denied." in " ".join(said.split())

    verified = facespan("verify", "Ada", "photos/Ada", "-g", gallery.name, "--max-angle", "0.1")
    assert "Skipped 'photos/Ada/private': Permission denied." in verified.stderr
    assert "photos/Bo: Permission denied." in facespan("identify", "photos/Bo", code=2).stderr


def test_group_uses_the_rest(facespan, sqlite_client, lock, data, models, tmp_path):
    lock(tmp_path / "heap" / "private")
    shutil.copy(people(data, 1)[0][0], tmp_path / "heap")
    answer = facespan.json("group", "heap", "--out", "out", "-g", new_gallery(sqlite_client).name)
    assert len(answer["people"]) == 1
    assert answer["skipped"] == [
        {"file": "heap/private", "status": "unreadable", "reason": "Permission denied."}
    ]
