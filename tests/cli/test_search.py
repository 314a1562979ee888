import base64
import csv
import re
import shutil
import signal
from html.parser import HTMLParser

import pytest

from testkit.files import clip, frames_of, long_video, opened, people
from testkit.live import KEY, new_gallery
from testkit.shell import Shell, read_until

AWKWARD = '=<img src=x onerror="alert(1)">&#1.jpg'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def indexed(sqlite_server, tmp_path_factory, data, models):
    """One person in a photo, a clip and a video that is too long for the server."""
    facespan = Shell(tmp_path_factory.mktemp("search"), url=sqlite_server.url, key=KEY)
    facespan.env["FACESPAN_MODELS"] = str(models)
    (wanted, other), folder = people(data, 2), facespan.folder / "files"
    folder.mkdir()
    shutil.copy(wanted[0], folder / AWKWARD)
    shutil.copy(other[0], folder / "other.jpg")
    (folder / "clip.mp4").write_bytes(clip([opened(other[1])] * 10 + [opened(wanted[1])] * 10))
    long_video(folder / "long.mp4", 660, {100: opened(other[2]), 630: opened(wanted[2])})
    (folder / "cut.mp4").write_bytes((folder / "clip.mp4").read_bytes()[:2000])
    before = {path: path.read_bytes() for path in folder.iterdir()}
    gallery = sqlite_server.client.gallery("recordings")
    result = facespan("index", "files", "-g", gallery.name)
    assert "Read 5 of the 5 files" in result.stdout
    assert f"Skipped {folder / 'cut.mp4'}: " in result.stderr
    assert before == {path: path.read_bytes() for path in folder.iterdir()}
    return facespan, folder, gallery, wanted[4:7]


def test_a_search_gives_files_and_times_as_a_table_json_csv_and_a_page(indexed):
    facespan, folder, gallery, probe = indexed
    outputs = "--csv", "found.csv", "--html", "found.html"
    found = facespan.json("search", *probe, "-g", gallery.name, *outputs)["matches"]
    times = {each["file"]: (each["start"], each["end"]) for each in found}
    assert times == {
        str(folder / AWKWARD): (None, None),
        str(folder / "clip.mp4"): pytest.approx((1, 2), abs=0.5),
        str(folder / "long.mp4"): pytest.approx((630, 633), abs=0.6),
    }
    assert all(len(each["box"]) == 4 for each in found)
    with (facespan.folder / "found.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["result"] == "match"]
    assert [row["file"] for row in rows] == [each["file"] for each in found]

    page = Page(facespan.folder / "found.html")
    assert AWKWARD in page.text
    sources = [attributes["src"].split(",") for tag, attributes in page.tags if tag == "img"]
    assert len(sources) >= len(found) + len(probe)
    assert {(kind, base64.b64decode(text)[:2]) for kind, text in sources} == {
        ("data:image/jpeg;base64", b"\xff\xd8")
    }
    assert "10:30-10:33" in facespan("search", *probe, "-g", gallery.name).stdout


def test_a_bad_file_is_reported_above_the_progress_bar(indexed):
    facespan, folder, gallery, _ = indexed
    with facespan.on_terminal("index", folder, "-g", gallery.name, "--retry") as (_, terminal):
        shown = read_until(terminal, b"Read 1 of")
    assert "Indexing" in shown
    assert "Skipped" in shown


def test_ctrl_c_in_a_long_video_ends_the_command_cleanly(indexed, tmp_path, data):
    facespan = indexed[0]
    frames = frames_of(min((data / "video").glob("grid_*")))
    long_video(tmp_path / "busy.mp4", 660, dict.fromkeys(range(0, 600, 40), frames))
    with facespan.on_terminal("index", tmp_path, "-g", "interrupted") as (process, terminal):
        while not re.search(r"[1-9]\d*%", read_until(terminal, b"%")):
            pass
        process.send_signal(signal.SIGINT)
        read_until(terminal, b"run again")
        assert process.wait() == 130


def test_an_enrolled_person_is_found_confirmed_and_erased(indexed, sqlite_client):
    facespan, folder, original, probe = indexed
    staff, archive = new_gallery(sqlite_client), sqlite_client.gallery("restored")
    staff.enroll("Ada", probe)
    archive.import_(original.export())
    search = "search", "--subject", "Ada", "--subject-gallery", staff.name, "-g", archive.name
    other = next(each.subject for each in archive.subjects() if "other" in each.metadata["file"])
    found = facespan.json(*search, "--confirm", other)["matches"]
    assert [each["file"] for each in found if each["confirmed"]] == [str(folder / "other.jpg")]

    assert "Add --yes" in facespan(*search, "--erase", code=2).stderr
    assert facespan.json(*search, "--erase", "--yes")["erased"] >= 3
    assert facespan.json("index", folder, "-g", archive.name)["added"] == 0
    assert facespan.json(*search, code=1)["matches"] == []
    assert "no archive" in facespan("search", *probe, "-g", staff.name, "--erase", code=2).stderr


def test_visits_are_searched_and_named_at_enrollment(facespan, sqlite_client, data, models):
    (wanted, other), gallery = people(data, 2), new_gallery(sqlite_client, keep_faces=True)
    visit = gallery.visits.post("door", wanted[:2])
    gallery.visits.post("door", other[:2])
    search = "search", *wanted[4:7], "-g", gallery.name, "--visits"
    found = facespan.json(*search, "--html", "visits.html")["matches"]
    assert [each["id"] for each in found] == [visit.id]
    assert "door" in Page(facespan.folder / "visits.html").text

    enrolled = facespan("enroll", "-s", "Ada", *wanted[4:7], "-g", gallery.name, "--name-visits")
    assert "1 earlier visit" in enrolled.stdout
    assert "Ada" in facespan(*search, "--erase", "--yes").stdout
    assert len(list(gallery.visits.find())) == 1
