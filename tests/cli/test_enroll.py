import os
import shutil

import pytest

from facespan import synthetic
from testkit.live import KEY, Server, new_gallery
from testkit.shell import Shell, read_until, write_person


def samples(gallery):
    return {each.subject: each.samples for each in gallery.subjects()}


def test_a_folder_is_enrolled_without_its_clutter_and_only_once(facespan, gallery, tmp_path):
    photos = tmp_path / "photos"
    write_person(photos / "Ada", 1)
    write_person(photos / "Ada" / "2019", 1, seed=1)
    write_person(photos / "Jose\u0301", 2)
    (photos / "Ada" / "0.png").rename(photos / "Ada" / "IMG.JPG")
    (photos / "empty").mkdir()
    for name in ".DS_Store", "Ada/Thumbs.db", "Ada/._1.png", "Ada/notes.txt", "loose.png":
        (photos / name).write_text("no image")
    (photos / "Ada" / "gone.png").symlink_to("nowhere")

    facespan("enroll", photos / "Ada", photos / "empty", "-g", gallery.name, code=2)
    first = facespan("enroll", "photos", "-g", gallery.name).stdout
    assert "Enrolled 2 subjects: 12 files added, 0 there already, 3 skipped." in first
    assert "photos/Ada/notes.txt  The file is not an image" in first
    again = facespan.json("enroll", "photos", "-g", gallery.name)
    assert [(e["added"], e["already_enrolled"]) for e in again["subjects"]] == [(0, 8), (0, 4)]
    assert [each["file"] for each in again["skipped"]] == ["photos/loose.png"]
    assert samples(gallery) == {"Ada": 8, "José": 4}


def test_one_persons_failure_stops_no_one_else(facespan, gallery, tmp_path):
    for name in "Ada", "two\nlines", os.fsdecode(b"caf\xe9"):
        write_person(tmp_path / "photos" / name, 1)
    (tmp_path / "photos" / "Papers").mkdir()
    (tmp_path / "photos" / "Papers" / "a.pdf").write_text("%PDF")
    outcomes = facespan.json("enroll", "photos", "-g", gallery.name, code=1)["subjects"]
    failed = {each["subject"] for each in outcomes if each["error"]}
    assert failed == {"Papers", "two\nlines", "caf?"}
    assert samples(gallery) == {"Ada": 4}


def test_one_subject_is_enrolled_from_files_into_a_new_gallery(facespan, sqlite_client, tmp_path):
    files = sorted(write_person(tmp_path / "a", 1).iterdir())
    where = ["-g", tmp_path.name, "--space", "pixels", "--crop", "aligned"]
    assert "--subject" in facespan("enroll", "a", *where, code=2).stderr
    assert "typo.png" in facespan("enroll", "-s", "Ada", *files, "typo.png", *where, code=2).stderr
    assert "Created the gallery" in facespan("enroll", "-s", "Ada", *files, *where).stderr
    assert samples(sqlite_client.gallery(tmp_path.name)) == {"Ada": 4}
    other_space = facespan("enroll", "-s", "Bo", "a", *where[:2], "--space", "embedding", code=2)
    assert "cannot change" in other_space.stderr


@pytest.fixture(scope="module")
def small_server(tmp_path_factory):
    limits = {"max_files": 4, "max_request_bytes": 60_000, "max_image_megapixels": 0.1}
    folder = tmp_path_factory.mktemp("small")
    with Server(folder, max_samples=12, models=folder, **limits) as server:
        yield server


def test_what_passes_the_servers_limits_is_split_or_skipped(small_server, tmp_path):
    gallery = new_gallery(small_server.client, space="pixels", crop="aligned")
    folder = write_person(tmp_path / "photos" / "Ada", 1, count=11)
    (folder / "heavy.mp4").write_bytes(bytes(5_000_000))
    (folder / "wide.pgm").write_bytes(b"P5 1000 1000 255\n")
    write_person(tmp_path / "photos" / "Bo", 2, count=14)
    facespan = Shell(tmp_path, url=small_server.url, key=KEY)
    ada, bo = facespan.json("enroll", "photos", "-g", gallery.name, code=1)["subjects"]
    assert (ada["added"], ada["error"]) == (11, None)
    assert {(each["file"], each["status"]) for each in ada["skipped"]} == {
        ("photos/Ada/heavy.mp4", "too_large"),
        ("photos/Ada/wide.pgm", "too_large"),
    }
    assert "FACESPAN_MAX_SAMPLES" in bo["error"]
    assert samples(gallery) == {"Ada": 11, "Bo": bo["added"]}


def test_missing_models_are_said_once_and_not_for_each_person(small_server, tmp_path):
    for person in range(3):
        write_person(tmp_path / "photos" / str(person), person)
    errors = Shell(tmp_path, url=small_server.url, key=KEY)("enroll", "photos", code=3).stderr
    assert errors.count("facespan models download") == 1


def test_a_wrong_photo_and_a_twice_enrolled_person_are_reported(
    facespan, sqlite_client, data, models, tmp_path
):
    one, other = sorted((data / "lfw" / "sets").iterdir())[:2]
    photos = sorted(one.iterdir())
    for name, files in {"Ada": [*photos[:4], min(other.iterdir())], "Bo": photos[4:]}.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        for file in files:
            shutil.copy(file, tmp_path / "photos" / name)
    name = new_gallery(sqlite_client).name
    summary, _, skipped, twins = facespan(
        "enroll", "photos", "-g", name, "-j", 1
    ).stdout.splitlines()
    assert summary.endswith("1 skipped.")
    assert skipped.startswith(f"photos/Ada/{other.name}")
    assert twins == "Ada and Bo seem to be the same person."


def test_a_terminal_gets_a_progress_bar(facespan, gallery, tmp_path):
    (tmp_path / "face.png").write_bytes(synthetic.photo(1))
    with facespan.on_terminal("enroll", "-s", "Ada", "face.png", "-g", gallery.name) as (_, screen):
        assert "100%" in read_until(screen, b"Enrolled 1 subject")
