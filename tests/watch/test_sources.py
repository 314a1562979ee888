"""`watch` on files, standard input and MJPEG."""

import json
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler

import cv2
import pytest

from facespan.models.files import LIVENESS
from facespan.watch.sources import Source
from testkit.cameras import scenes
from testkit.cameras.peers import WebServer
from testkit.cameras.scenes import grid, live, shot
from testkit.cameras.watcher import shell, watching
from testkit.live import Server, new_gallery, wait_for


def test_a_file_and_standard_input_are_watched_to_their_ends(gallery, facespan, tmp_path):
    file = scenes.write(tmp_path / "a:b.mp4", shot(1), shot(1, live("0004", 2)), shot(0.5))
    piped = scenes.write(tmp_path / "piped.ts", shot(1, grid("bbaf2n")))
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1)
    words = [file.name, "-", "--camera", "yard", "--camera", "hall", "-g", gallery.name]
    with piped.open("rb") as stdin:
        out = facespan("watch", *words, "--start", start.isoformat(), "--json", stdin=stdin).stdout
    events = [json.loads(line) for line in out.splitlines()]
    named = {
        each["data"]["camera"]: each["data"] for each in events if each["type"] == "visit.named"
    }
    assert (named["yard"]["subject"], named["hall"]["subject"]) == ("ada", "bob")
    yard, hall = gallery.visits.find()
    assert (yard.started_at - start).total_seconds() == pytest.approx(1, abs=0.25)
    assert (yard.ended_at - start).total_seconds() == pytest.approx(2, abs=0.25)
    assert not hall.ongoing


def test_people_walking_past_give_a_visit_each(sqlite_client, facespan, data, models):
    gallery = new_gallery(sqlite_client)
    facespan("watch", data / "video" / "walk_past.mp4", "--camera", "hall", "-g", gallery.name)
    visits = list(gallery.visits.find())
    assert len(visits) == len({visit.visitor for visit in visits}) == 3
    assert all(visit.liveness.verdict != "spoof" for visit in visits)


def test_an_ignored_part_of_one_camera_gives_no_visit(gallery, facespan, recording):
    cameras = "--camera", "hall", "--camera", "yard"
    ignored = "--ignore", "hall=0,0,640,480", "--ignore", "hall=2000,0,1,1"
    facespan("watch", recording, recording, *cameras, *ignored, "-g", gallery.name)
    seen = sorted((visit.camera, visit.subject) for visit in gallery.visits.find())
    assert seen == [("hall", "bob"), ("yard", "ada"), ("yard", "bob")]


def test_a_source_that_fails_does_not_stop_the_others(gallery, facespan, recording):
    words = __file__, recording, "--camera", "broken", "--camera", "hall", "-g", gallery.name
    assert "Cannot read 'broken'" in facespan("watch", *words, code=2).stderr
    assert sorted(visit.subject for visit in gallery.visits.find()) == ["ada", "bob"]


def test_an_mjpeg_camera_is_watched(gallery, facespan):
    jpegs = [cv2.imencode(".jpg", each[..., ::-1])[1] for each in scenes.frames_of(live("0005", 2))]

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for jpeg in jpegs[:20]:
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {jpeg.size}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg.tobytes() + b"\r\n")
                time.sleep(1 / scenes.RATE)

    with (
        WebServer(Camera) as camera,
        watching(facespan, camera.url, "-g", gallery.name) as (_, log),
    ):
        # The stream ends every two seconds, and the visit goes on.
        wait_for(lambda: log.read_text().count("is connected") >= 2)
        wait_for(lambda: "cy is here" in log.read_text())
    assert [(visit.subject, visit.ongoing) for visit in gallery.visits.find()] == [("cy", False)]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["rtsp:/admin:hunter2@127.0.0.1/main"], 2, "not a readable file"),
        (["-", "--mqtt", "mqtt://ha:hunter2/x@127.0.0.1"], 2, "must look like mqtt://"),
        (["-", "--webhook", "127.0.0.1/hunter2"], 2, "must look like https://"),
        (["-", "--gallery", "missing"], 5, "missing"),
        (["-", "--ignore", "0,0,0,10"], 2, "pixels with a size"),
        (["-", "--ignore", "yard=0,0,10,10"], 2, "'camera=0,0,10,10'"),
        (["-", "--webhook", "http://127.0.0.1", "--webhook-events", "named"], 2, "visit.named"),
    ],
)
def test_a_mistake_is_explained_and_shows_no_secret(facespan, models, words, code, message):
    error = facespan("watch", *words, code=code).stderr
    assert message in error
    assert "hunter2" not in error


def test_a_missing_liveness_model_is_reported(tmp_path, data, models):
    (folder := tmp_path / "models").mkdir()
    for file in models.iterdir():
        if file.name != LIVENESS.name:
            (folder / file.name).symlink_to(file)
    with Server(tmp_path / "server", models=folder) as server:
        failed = shell(tmp_path, server)("watch", grid("brbk7n"), code=3)
        assert LIVENESS.name in failed.stderr
        assert not list(server.client.gallery().visits.find())


def test_a_camera_has_its_own_password_or_the_shared_one(monkeypatch):
    monkeypatch.setenv("FACESPAN_CAMERA_PASSWORD", "a/b")
    monkeypatch.setenv("FACESPAN_CAMERA_PASSWORD_FRONT_DOOR", "own")
    assert Source.parse("yard", "rtsp://me@host/x").address == "rtsp://me:a%2Fb@host/x"
    assert Source.parse("front door", "RTSP://me@host").address == "rtsp://me:own@host"
    for url in ("rtsp://me:typed@host/x", "http://host/a@b"):
        assert Source.parse("yard", url).address == url
        assert url not in repr(Source.parse("yard", url))
    assert Source.parse("desk", "0").is_live
