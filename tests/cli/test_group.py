import csv
import shutil

import pytest

from testkit.files import clip, opened, people, scene
from testkit.live import new_gallery


@pytest.fixture
def heap(tmp_path, data, models):
    """Three people in four, three and two files, with a photo of two of them and a clip."""
    first, second, third = everyone = people(data, 3)
    folder = tmp_path / "heap"
    (folder / "2019").mkdir(parents=True)
    for number, photo in enumerate([first[0], second[0], first[1], third[0], second[1], first[2]]):
        shutil.copy(photo, folder / "2019" / f"{number}.jpg")
    scene((500, 250), (second[2], 0, 0, 250), (first[3], 250, 0, 250)).save(folder / "=both.png")
    (folder / "clip.mp4").write_bytes(clip([opened(third[1])] * 3))
    (folder / "notes.txt").write_text("Not a photo.")
    return folder, everyone


def rows_of(out):
    with (out / "faces.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_heap_is_sorted_and_can_be_enrolled_as_it_is(facespan, sqlite_client, heap, tmp_path):
    (folder, everyone), out = heap, tmp_path / "out"
    gallery = new_gallery(sqlite_client)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    answer = facespan.json("group", folder, "--out", out, "--gallery", gallery.name)
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert [each["status"] for each in answer["skipped"]] == ["unreadable"]
    rows = rows_of(out)
    assert all((out / row["picture"]).is_file() for row in rows)
    files = {row["file"] for row in rows if row["person"] == "person-001"}
    assert files == {"2019/0.jpg", "2019/2.jpg", "2019/5.jpg", "'=both.png"}

    (out / "person-001").rename(out / "Ada")
    facespan("enroll", out, "--gallery", gallery.name)
    names = [gallery.identify(own[4:7]).subject for own in everyone]
    assert names[0] == "Ada"
    assert sorted(names[1:]) == ["person-002", "person-003"]
    assert "not empty" in facespan("group", folder, "--out", out, code=2).stderr


def test_people_whom_the_gallery_knows_get_their_names(facespan, sqlite_client, heap, tmp_path):
    (folder, (first, second, _)), out = heap, tmp_path / "out"
    gallery = new_gallery(sqlite_client)
    gallery.enroll(".hidden", first[4:7])
    gallery.enroll("person-001", second[4:7])
    answer = facespan.json("group", folder, "--out", out, "--gallery", gallery.name)
    found = {each["subject"]: each["folder"] for each in reversed(answer["people"])}
    assert found == {".hidden": "person-002", "person-001": "person-001", None: "person-003"}
