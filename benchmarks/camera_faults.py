"""One `watch` on a camera of each kind: the visits it finds, and how soon it tells of each fault.

It runs in real time, for about three minutes, and needs mediamtx and mosquitto.
"""

import signal
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import cv2

from benchmarks.harness import heading, row
from facespan.client import Gallery
from testkit.cameras import peers, scenes
from testkit.cameras.watcher import household, shell
from testkit.cameras.web import WebCamera
from testkit.datasets import MODELS
from testkit.live import Server, wait_for

PATHS = {
    "mjpeg": "live.mjpg",
    "snapshot": "snapshot",
    "mp4": "live.mp4",
    "ts_with_sound": "live.ts",
    "hls": "live.m3u8",
}
VISITS, START_SECONDS, LAG_SECONDS = 11, 15, 15


def scene() -> list:
    clips = [scenes.live("0004", 2), scenes.grid("bbaf2n"), scenes.live("0005", 2)]
    shots = [scenes.shot(START_SECONDS)]
    for clip in islice(cycle(clips), VISITS):
        shots += [scenes.shot(1.5, clip), scenes.shot(2.5)]
    return [cv2.resize(frame, None, fx=0.5, fy=0.5) for shot in shots for frame in shot]


def delays(site: peers.Site, gallery: Gallery, status: str, cameras: list[str]) -> dict[str, float]:
    """Seconds until the webhook, the broker and the server all give each camera this status."""
    return seconds_until(
        cameras,
        lambda camera: (
            site.webhook.statuses(camera)[-1:] == [status]
            and at_broker_and_server(site, gallery, camera) == {status}
        ),
    )


def at_broker_and_server(site: peers.Site, gallery: Gallery, camera: str) -> set[str | None]:
    listed = {state.camera: state.status for state in gallery.cameras.list()}
    return {site.mqtt.others.get(f"facespan/{camera}/status"), listed.get(camera)}


def seconds_until(cameras: list[str], is_told: Callable[[str], bool]) -> dict[str, float]:
    started, found = time.monotonic(), {}

    def all_are_told() -> bool:
        time.sleep(0.25)
        for camera in filter(is_told, set(cameras) - set(found)):
            found[camera] = time.monotonic() - started
        return len(found) == len(cameras)

    wait_for(all_are_told)
    return found


def drill(stack: ExitStack, folder: Path) -> None:
    server = stack.enter_context(Server(folder / "server", models=MODELS))
    gallery, site, frames = household(server.client), peers.Site(stack, folder), scene()
    web, deaf = stack.enter_context(WebCamera(frames)), stack.enter_context(socket.socket())
    deaf.bind(("127.0.0.1", 0))
    urls = {"rtsp": site.camera.url} | {name: f"{web.url}/{path}" for name, path in PATHS.items()}
    words = [word for name, url in urls.items() for word in (url, "--camera", name)]
    words += [f"rtsp://127.0.0.1:{deaf.getsockname()[1]}", "--camera", "absent", *site.receivers]
    log = stack.enter_context((folder / "watch.log").open("w"))
    watch = shell(folder, server).start("watch", *words, "-g", gallery.name, stdout=log, stderr=log)
    stack.enter_context(watch)
    stack.callback(watch.kill)
    cameras = list(urls)

    def show(title: str, seconds: dict[str, float]) -> None:
        row(title, *(f"{seconds[each]:.0f} s" if each in seconds else "" for each in cameras))

    absent = delays(site, gallery, "offline", ["absent"])["absent"]
    time.sleep(len(frames) / scenes.RATE + LAG_SECONDS - absent)
    heading("", *cameras)
    found = [list(gallery.visits.find(camera=each)) for each in PATHS]
    named = [f"{len(each)} ({sum(bool(visit.subject) for visit in each)})" for each in found]
    row(f"visits of {VISITS} (named)", "", *named)

    web.stall()
    site.rtsp.signal(signal.SIGSTOP)
    show("offline when the video stalls", delays(site, gallery, "offline", cameras))
    web.mend()
    site.rtsp.signal(signal.SIGCONT)
    show("online when it goes on", delays(site, gallery, "online", cameras))

    web.status = 503
    site.rtsp.kill()
    show("offline when its server fails", delays(site, gallery, "offline", cameras))
    web.mend()
    site.rtsp.start()
    show("online when that is back", delays(site, gallery, "online", cameras))

    watch.kill()
    is_told = lambda camera: at_broker_and_server(site, gallery, camera) == {"offline"}  # noqa: E731
    show("offline when `watch` is killed", seconds_until(cameras, is_told))
    print(f"\nA camera that never connects is offline {absent:.0f} s after the command is given.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        drill(stack, Path(name))
