import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from facespan.cli.grouping.heap import Heap, HeapFace
from facespan.cli.grouping.people import find_people
from testkit.files import clip, long_video, opened, people, scene
from testkit.live import new_gallery
from tests.decisions.test_screening import STATISTICS, faces, together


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


@pytest.mark.parametrize("liveness", [False, True])
def test_people_whom_the_gallery_knows_get_their_names_unless_they_are_suspended(
    facespan, sqlite_client, heap, tmp_path, liveness
):
    (folder, (first, second, third)), out = heap, tmp_path / "out"
    gallery = new_gallery(sqlite_client)
    gallery.enroll(".hidden", first[4:7])
    gallery.enroll("person-001", second[4:7])
    gallery.enroll("Banned", third[4:7])
    gallery.suspend("Banned")
    gallery.create(liveness=liveness)
    answer = facespan.json("group", folder, "--out", out, "--gallery", gallery.name)
    found = {each["subject"]: each["folder"] for each in reversed(answer["people"])}
    assert found == {".hidden": "person-002", "person-001": "person-001", None: "person-003"}


@pytest.mark.parametrize(
    ("counts", "folders"), [((4, 2), [[0, 1, 2, 3]]), ((3, 2, 1), [[0, 1, 2], [3, 4]])]
)
def test_a_track_that_changes_person_gives_only_folders_that_enroll_keeps_whole(counts, folders):
    samples = together(*(faces(person, count) for person, count in enumerate(counts)))
    frames = [HeapFace("clip.mp4", None, time, "") for time in range(6)]
    one_track = Heap(frames, replace(samples, sources=np.zeros(6, int)), [])
    assert [each.faces for each in find_people(one_track, STATISTICS, 0.01)] == folders


def test_a_clip_that_ends_early_is_reported(facespan, sqlite_client, heap, tmp_path):
    whole = clip([opened(heap[1][0][0])] * 60, "matroska", g="5")
    (tmp_path / "cut" / "Ada").mkdir(parents=True)
    (tmp_path / "cut" / "Ada" / "a.mkv").write_bytes(whole[: len(whole) // 2])
    gallery = new_gallery(sqlite_client).name
    grouped = facespan("group", "cut", "--out", "out", "-g", gallery).stderr
    enrolled = facespan("enroll", "cut", "-g", gallery).stdout
    assert "cut/Ada/a.mkv: The video's pictures end at" in grouped
    assert "cut/Ada/a.mkv  The video's pictures end at" in enrolled


def test_a_video_that_is_too_long_for_the_server_is_grouped_too(facespan, heap, models, tmp_path):
    folder, (first, second, _) = heap
    shutil.rmtree(folder / "2019")
    long_video(folder / "long.mp4", 660, {30: opened(first[4]), 640: opened(second[4])})
    facespan.env["FACESPAN_MODELS"] = str(models)
    facespan("group", folder, "--out", "out")
    rows = rows_of(tmp_path / "out")
    seen = {(row["person"], float(row["time"]) // 10) for row in rows if row["file"] == "long.mp4"}
    both = [row for row in rows if "both" in row["file"]]
    left, right = (min(both, key=lambda row: abs(int(row["x"]) - x)) for x in (80, 330))
    assert seen == {(right["person"], 3), (left["person"], 64)}
