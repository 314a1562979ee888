"""Visits and `watch`. It needs mediamtx and mosquitto.

`python -m benchmarks.speed.cameras --day` adds the memory over a day of video, which takes minutes.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

import av
import cv2
import numpy as np
import psutil
import sqlalchemy as sa

from benchmarks.harness import heading, row
from benchmarks.speed import timing
from benchmarks.speed.report import amount
from facespan.client import Gallery
from facespan.settings import Settings
from facespan.store.connecting import connect
from facespan.store.visits.tables import visits
from testkit.cameras import peers, scenes
from testkit.cameras.watcher import household, shell, wait_for_connection, watching
from testkit.datasets import MODELS
from testkit.live import Postgres, Server, new_gallery
from testkit.vectors import lines, person

CAMERA_RATE, CAMERA_BITS = 25, 4_000_000
NOISE_LEVELS = 4
SUBJECTS = 1000
DECODE = """
import av, sys
with av.open(sys.argv[1], container_options={"rtsp_transport": "tcp"}) as container:
    for frame in container.decode(video=0): pass
"""

Figure = tuple[str, str]


def time_to_name(server: Server, gallery: Gallery, folder: Path) -> Iterator[Figure]:
    """From when the camera takes the first frame with the face, to when the name arrives."""
    with ExitStack() as stack:
        site = peers.Site(stack, folder)
        words = *site.words, "--gallery", gallery.name
        wait_for_connection(stack.enter_context(watching(shell(folder, server), *words))[1])
        appeared = []
        for clip in [scenes.live("0004", 2), scenes.grid("bbaf2n"), scenes.live("0005", 2)] * 2:
            site.camera.show(scenes.shot(0.1, clip))
            appeared.append(time.monotonic())
            site.camera.show(scenes.shot(1.4, clip, start=0.1))
            site.camera.show(scenes.shot(0.7))
        site.wait_until_ended(len(appeared))
    for title, receiver in (("MQTT", site.mqtt), ("the webhook", site.webhook)):
        named = [event["arrived"] for event in receiver.events if event["type"] == "visit.named"]
        delays = [end - start for start, end in zip(appeared, named, strict=True)]
        spread = f"{amount(statistics.median(delays))}, at most {amount(max(delays))}"
        yield f"from the face appearing to its name at {title}", spread


def _write_empty_scene(path: Path) -> Path:
    """Two seconds of a still, textured 1080p scene with sensor noise, at a camera's bit rate."""
    random = np.random.default_rng(0)
    room = cv2.resize(random.integers(40, 216, (27, 48, 3), np.uint8), (1920, 1080))
    with av.open(path, "w") as container:
        stream = scenes.h264_stream(container, (1920, 1080), CAMERA_RATE)
        stream.options |= {"preset": "veryfast", "g": str(2 * CAMERA_RATE)}
        stream.bit_rate = CAMERA_BITS
        for index in range(2 * CAMERA_RATE):
            noise = NOISE_LEVELS * random.standard_normal((1080, 1920, 1), np.float32)
            scenes.encode(container, stream, (room + noise).astype(np.uint8), index)
        container.mux(stream.encode(None))
    return path


def _publish_in_a_loop(file: Path, url: str, stopped: threading.Event) -> None:
    options = {"rtsp_transport": "tcp"}
    with av.open(file) as source, av.open(url, "w", "rtsp", container_options=options) as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = [(bytes(each), each.is_keyframe) for each in source.demux() if each.size]
        started = time.monotonic()
        for index, (content, is_keyframe) in enumerate(cycle(packets)):
            if stopped.wait(started + index / CAMERA_RATE - time.monotonic()):
                return
            packet = av.Packet(content)
            packet.stream, packet.is_keyframe = stream, is_keyframe
            packet.time_base = 1 / source.streams.video[0].average_rate
            packet.pts = packet.dts = index
            output.mux(packet)


def empty_scene(server: Server, folder: Path, seconds: float = 15) -> Iterator[Figure]:
    """The processor time of `watch`, and of a bare decoder that reads the same stream meanwhile."""
    file, stopped = _write_empty_scene(folder / "empty.mp4"), threading.Event()
    with ExitStack() as stack:
        url = peers.rtsp_url(stack.enter_context(peers.rtsp_server(folder)), with_password=True)
        publisher = threading.Thread(target=_publish_in_a_loop, args=(file, url, stopped))
        publisher.start()
        stack.callback(publisher.join)
        stack.callback(stopped.set)
        watch, log = stack.enter_context(watching(shell(folder, server), url))
        wait_for_connection(log)
        decoder = stack.enter_context(subprocess.Popen([sys.executable, "-c", DECODE, url]))
        stack.callback(decoder.kill)
        time.sleep(4)
        processes = [psutil.Process(each.pid) for each in (watch, decoder)]
        before = np.array([sum(each.cpu_times()[:2]) for each in processes])
        time.sleep(seconds)
        ours, bare = ([sum(each.cpu_times()[:2]) for each in processes] - before) / seconds
    yield "an empty 1080p camera, as a share of one core", f"{ours:.1%}"
    yield "the same, against only decoding it", f"{ours / bare:.2f} times"
    yield "such cameras on two cores", f"{2 / ours:.0f}"


def _copy_visit(settings: Settings, count: int) -> None:
    """Make `count` visits of the only one, over six days, 20 cameras and all subjects."""
    start = sa.select(sa.literal(1, sa.BigInteger).label("n")).cte(recursive=True)
    numbers = start.union_all(sa.select(start.c.n + 1).where(start.c.n < count - 1))
    n = numbers.c.n
    earlier = visits.c.started_at - (count - n) * (6 * 86_400 * 10**6 // count)
    is_unknown = n % 7 == 0
    changes = {
        "id": "visit-00" + sa.cast(n, sa.Text),
        "visitor": "visitor-" + sa.cast(n, sa.Text),
        "camera": "camera " + sa.cast(n % 20, sa.Text),
        "subject_id": sa.case((is_unknown, None), else_=visits.c.subject_id + n % SUBJECTS),
        "decision": sa.case((is_unknown, "unknown"), else_="match"),
        "verdict": sa.case((n % 7000 == 0, "spoof"), else_="live"),
        **dict.fromkeys(["started_at", "ended_at", "seen_at", "revision"], earlier),
    }
    columns = {each.name: each for each in visits.c if each.name != "number"} | changes
    copies = sa.select(*columns.values()).join_from(visits, numbers, sa.true())
    with closing(connect(settings)) as database, database.write() as connection:
        connection.execute(sa.insert(visits).from_select(list(columns), copies))
        if settings.database_url:  # As autovacuum would have done during those days.
            connection.execute(sa.text("ANALYZE"))


def listing(folder: Path, name: str, database_url: str | None, count: int) -> Iterator[Figure]:
    with Server(folder, database_url=database_url) as server:
        gallery = new_gallery(server.client, space="vectors", dimension=128)
        gallery.import_(lines({f"s{n}": person(n, dimension=128) for n in range(SUBJECTS)}))
        gallery.visits.post("camera 0", person(0, draw=1, dimension=128))
    _copy_visit(Settings(data=server.data, database_url=database_url), count)
    with server:
        gallery = server.client.gallery(gallery.name)
        filters = {
            "no filter": {},
            "camera": {"camera": "camera 3"},
            "subject": {"subject": "s500"},
            "subject and camera": {"subject": "s500", "camera": "camera 3"},
            "prints": {"liveness": "spoof"},
            "unknown and camera": {"decision": "unknown", "camera": "camera 3"},
            "filters that nothing meets": {"decision": "unknown", "camera": "none"},
            "days ago": {"after": f"{time.time_ns() // 1000 - 5 * 86_400 * 10**6}_0"},
        }
        seconds = {
            title: timing.latency(
                server.port,
                [
                    [
                        timing.Call.of(
                            server.client.http, "GET", f"{gallery.path}/visits", params=each
                        )
                    ]
                ],
            )
            for title, each in filters.items()
        }
        slowest = max(seconds, key=seconds.__getitem__)
        times = f"{amount(seconds['no filter'])}; by {slowest}, {amount(seconds[slowest])}"
        yield f"a page of 100 among {count:,} visits, {name}", times


def memory_over_a_day(server: Server, gallery: Gallery, folder: Path) -> Iterator[Figure]:
    """A day at 5 frames a second through a pipe, with a visitor every five minutes."""
    frames = [cv2.resize(each, (320, 240)) for each in scenes.frames_of(scenes.live("0004", 2))]
    with av.open(folder / "minutes.ts", "w") as container:
        stream = scenes.h264_stream(container, (320, 240), 5)
        for index, frame in enumerate(frames[:16:2] + [np.full_like(frames[0], 128)] * 1492):
            scenes.encode(container, stream, frame, index)
    minutes, hourly = (folder / "minutes.ts").read_bytes(), []
    words = "watch", "-", "--camera", "day", "--gallery", gallery.name
    with shell(folder, server).start(
        *words, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as watch:
        for _ in range(24):
            watch.stdin.buffer.write(minutes * 12)
            hourly.append(psutil.Process(watch.pid).memory_info().rss)
        watch.communicate()
    count = len(list(gallery.visits.find(camera="day")))
    first, last = amount(hourly[0], "MB"), amount(hourly[-1], "MB")
    yield f"memory after an hour, and after a day with {count} visits", f"{first}; {last}"


def figures(folder: Path, day: bool) -> Iterator[Figure]:
    with Server(folder / "server", models=MODELS) as server:
        gallery = household(server.client)
        frames = scenes.jpegs(scenes.live("0004", 2), 8)
        post = timing.median(lambda _: gallery.visits.post("door", frames))
        yield "posting a visit of 8 webcam frames", amount(post)
        yield from time_to_name(server, gallery, folder)
        yield from empty_scene(server, folder)
        if day:
            yield from memory_over_a_day(server, gallery, folder)
    yield from listing(folder / "sqlite", "SQLite", None, 1_000_000)
    with Postgres() as cluster:
        yield from listing(folder / "postgres", "Postgres", cluster.new_database(), 1_000_000)


def print_table(folder: Path, _seed: int = 0, day: bool = False) -> None:
    heading("cameras", "measured")
    for figure in figures(folder, day):
        row(*figure)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed.cameras", description=__doc__)
    parser.add_argument("--day", action="store_true")
    with tempfile.TemporaryDirectory() as name:
        print_table(Path(name), day=parser.parse_args().day)
