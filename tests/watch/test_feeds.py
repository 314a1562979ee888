"""Each kind of live source is read, and each of its faults is reported and recovered from."""

import socket
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from itertools import islice
from types import SimpleNamespace

import av
import numpy as np
import pytest

from facespan.errors import Unreadable
from facespan.watch import health, live, rtsp, web
from facespan.watch.backlog import Backlog
from facespan.watch.camera import Camera
from facespan.watch.feed import Feed
from facespan.watch.losses import Losses
from facespan.watch.sources import Source
from facespan.watch.timeline import Timeline
from testkit.cameras import peers, scenes
from testkit.cameras.web import SHA_CHALLENGE, WebCamera
from testkit.live import wait_for
from tests.conftest import require

EMPTY = [np.full((48, 64, 3), scenes.GREY, np.uint8)]


class Eyes:
    """In place of a tracker."""

    next_time = 0

    def __init__(self):
        self.times, self.errors = [], []

    def update(self, time, _picture):
        if self.errors:
            raise self.errors.pop()
        self.times.append(time)
        return []

    def finish(self):
        return []


@contextmanager
def following(url):
    """Yields the eyes, and the camera's states as they change."""
    eyes, states, stopped = Eyes(), [], threading.Event()
    losses = Losses()
    camera = Camera(Source.parse("door", url), lambda **_: eyes, Backlog(losses), losses, stopped)
    monitor = partial(camera.health.monitor, lambda event: states.append(event.data))
    threads = [threading.Thread(target=task) for task in (partial(camera.run, None), monitor)]
    for thread in threads:
        thread.start()
    try:
        yield eyes, states
    finally:
        stopped.set()
        for thread in threads:
            thread.join()


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(health, "FAILED_SECONDS", 0)
    monkeypatch.setattr(health, "CHECK_SECONDS", 0.02)


def wait_until(states, status, reason=""):
    wait_for(lambda: states and states[-1].status == status and reason in (states[-1].reason or ""))


@pytest.mark.parametrize("path", ["snapshot", "live.mp4", "live.m3u8"])
def test_a_camera_that_fails_is_offline_until_it_is_back(path):
    with WebCamera(EMPTY, segment_seconds=1) as camera, following(f"{camera.url}/{path}") as seen:
        eyes, states = seen
        wait_for(lambda: len(eyes.times) > 2)
        wait_until(states, "online")
        camera.status = 503
        wait_until(states, "offline")
        camera.mend()
        wait_until(states, "online")
    assert states[-1].reason == "It is no longer watched."


def test_video_that_stalls_while_the_sound_goes_on_is_offline(monkeypatch):
    with WebCamera(EMPTY) as camera, following(f"{camera.url}/live.ts") as (_, states):
        wait_until(states, "online")
        monkeypatch.setattr(live, "STALL_SECONDS", 0.5)
        camera.stall()
        wait_until(states, "offline", "no pictures")
        camera.mend()


def test_an_unexpected_error_is_reported_without_its_words_and_recovered_from():
    with WebCamera(EMPTY) as camera, following(f"{camera.url}/snapshot") as (eyes, states):
        eyes.errors.append(KeyError("hunter2"))
        wait_for(lambda: [state.status for state in states][-2:] == ["offline", "online"])
    assert states[-3].reason.startswith("Unexpected KeyError in test_feeds.py")


def test_a_camera_that_forbids_access_is_not_asked_again_at_once():
    with WebCamera(EMPTY) as camera:
        camera.status = 403
        with pytest.raises(Unreadable, match="forbids") as refusal:
            first_frames(f"{camera.url}/snapshot")
    assert (refusal.value.cause, camera.requests) == ("refused", 1)


def first_frames(url, count=1, certificate=None, timeline=None):
    with Source.parse("door", url, certificate).open() as feed:
        frames = live.LiveReader(feed, timeline or Timeline()).frames(lambda: 0)
        times = [frame and frame[0] for frame in islice(frames, count)]
        frames.close()
    return times


def test_a_segment_is_spread_over_its_seconds_and_is_read_once(monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(live, "STALE_SECONDS", 60)
    with WebCamera(EMPTY) as camera:
        camera.stall()
        url, timeline = f"{camera.url}/live.m3u8", Timeline()
        times = [time for time in first_frames(url, 60, timeline=timeline) if time]
        assert len(times) > 50
        assert np.median(np.diff(times)) == pytest.approx(1 / scenes.RATE, rel=0.05)
        assert not any(first_frames(url, timeline=timeline))


def test_a_file_behind_a_url_is_a_recording(tmp_path):
    class Ranges(SimpleHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("range", "bytes=0-")[6:-1])
            self.send_response(206 if start else 200)
            self.send_header("accept-ranges", "bytes")
            self.send_header("content-length", len(content) - start)
            self.end_headers()
            self.connection.send(content[start:])

    noise = np.random.default_rng(0).integers(256, size=(3, 480, 1280, 3), dtype=np.uint8)
    content = scenes.write(tmp_path / "index_last.mp4", noise // 8).read_bytes()
    with peers.WebServer(Ranges) as server, Source.parse("door", server.url).open() as feed:
        assert feed.kind == "recording"
        assert len(list(feed.container.decode(feed.stream))) == 3


def test_a_video_that_states_its_length_is_a_recording_however_it_is_served(tmp_path):
    class NoLength(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.connection.sendall(content)

    content = scenes.write(
        tmp_path / "clip.mkv", np.zeros((3, 480, 1280, 3), np.uint8)
    ).read_bytes()
    with peers.WebServer(NoLength) as server, Source.parse("door", server.url).open() as feed:
        assert feed.kind == "recording"


def test_https_is_verified_and_takes_a_sha_256_digest(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESPAN_CAMERA_PASSWORD", peers.PASSWORD)
    tls, other = peers.self_signed(tmp_path), peers.self_signed(tmp_path, "other")
    with WebCamera(EMPTY, segment_seconds=1, tls=tls, needs_sha_digest=True) as camera:
        url = camera.url.replace("//", "//admin@")
        for certificate in (None, other[0]):
            with pytest.raises(Unreadable, match=r"not trusted.* --certificate"):
                first_frames(f"{url}/snapshot", certificate=certificate)
        for path in ("snapshot", "live.m3u8"):
            assert any(first_frames(f"{url}/{path}", 5, tls[0]))
        with pytest.raises(Unreadable, match="refused the user or password"):
            first_frames(f"{url}/snapshot".replace("admin", "admin:wrong"), certificate=tls[0])


def test_rtsps_is_verified(tmp_path):
    require(peers.mediamtx_program(), "mediamtx, from conda-forge")
    tls = peers.self_signed(tmp_path)
    with peers.rtsp_server(tmp_path, tls) as server:
        url = peers.rtsp_url(server, with_password=True).replace("rtsp", "rtsps")
        with pytest.raises(Unreadable, match=r"not trusted.* --certificate"):
            first_frames(url)
        with pytest.raises(Unreadable, match="404"):  # The server answers, and has no stream yet.
            first_frames(url, certificate=tls[0])


def test_a_digest_that_ffmpeg_lacks_is_not_called_a_wrong_password():
    def refuse(connection):
        with connection:
            while request := connection.recv(4096).decode():
                number = request.partition("CSeq: ")[2].split()[0]
                head = f"RTSP/1.0 401 Unauthorized\r\nCSeq: {number}\r\n"
                connection.sendall(f"{head}WWW-Authenticate: {SHA_CHALLENGE}\r\n\r\n".encode())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        connections = range(1 + rtsp.HAS_ONLY_MD5)
        camera = threading.Thread(
            target=lambda: [refuse(listener.accept()[0]) for _ in connections]
        )
        camera.start()
        with pytest.raises(Unreadable, match="SHA-256" if rtsp.HAS_ONLY_MD5 else "password"):
            first_frames(f"rtsp://admin:right@127.0.0.1:{listener.getsockname()[1]}/main")
        camera.join()


def test_a_device_that_has_no_frame_yet_is_asked_again(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "STALE_SECONDS", 60)
    with av.open(scenes.write(tmp_path / "device.ts", scenes.shot(0.5))) as file:
        packets = list(file.demux())

        def demux():
            yield packets.pop(0)
            if packets:
                raise av.BlockingIOError(11, "Resource temporarily unavailable")

        device = SimpleNamespace(demux=demux, format=file.format)
        reader = live.LiveReader(Feed(device, file.streams.video[0], "stream"), Timeline())
        assert len(list(filter(None, reader.frames(lambda: 0)))) == 5
