"""Identify photos over HTTP, beside DeepFace and the bare loop."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson
import psutil

from benchmarks.speed import inputs
from benchmarks.speed.peers import BareLoop, DeepFace, prepare_models
from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, Wire, in_turns, latency, median, under_load
from facespan.client import Gallery
from facespan.client.sets import body
from facespan.errors import NothingUsable
from testkit.datasets import MODELS
from testkit.live import KEY, Server

PEOPLE, ENROLLED, PROBE, CLIENTS = 24, 2, 5, 4


def races(folder: Path, seed: int) -> Iterator[Race]:
    people = dict(list(inputs.people(seed).items())[:PEOPLE])
    sets = [[photo.read_bytes() for photo in photos[-PROBE:]] for photos in people.values()]
    large = [[inputs.phone_photo(photos[-1])] for photos in list(people.values())[:3]]
    loop = BareLoop(prepare_models(folder))

    with Server(folder, models=MODELS) as server, DeepFace(folder) as deepface:
        gallery = server.client.gallery()
        for name, photos in people.items():
            known = [photo.read_bytes() for photo in photos[:ENROLLED]]
            gallery.enroll(name, known, force=True)
            under_load(deepface.port, deepface.register(name, known), 1)

        def identify(photos: Sequence[bytes]) -> Call:
            path = f"{gallery.path}/identify"
            return Call.of(server.client.http, "POST", path, **body(files=photos))

        def recognize(photo: bytes) -> Call:
            path, headers = "/api/v1/recognition/recognize", {"x-api-key": KEY}
            return Call.of(server.client.http, "POST", path, headers=headers, files={"file": photo})

        def race(task: str, probes: Sequence[Sequence[bytes]]) -> Iterator[Race]:
            answer = orjson.loads(Wire(server.port).send(identify(probes[0])))
            assert answer["candidates"][0]["subject"] == next(iter(people)), answer
            calls, searches = [[identify(p)] for p in probes], [deepface.search(p) for p in probes]
            one_by_one = [list(map(recognize, photos)) for photos in probes]
            ours, translated, theirs, bare = in_turns(
                lambda: latency(server.port, calls),
                lambda: latency(server.port, one_by_one),
                lambda: latency(deepface.port, searches),
                lambda: median(lambda run: [loop.embed(p) for p in probes[run % len(probes)]]),
            )
            yield Race(task, ours, {"DeepFace": theirs, "bare OpenCV loop": bare})
            yield Race("the same through CompreFace's routes", translated, {"DeepFace": theirs})

        yield from race(f"identify {PROBE} LFW photos", sets)
        yield from race("identify a 12 MP JPEG", large)
        singles = [photo for photos in sets for photo in photos if _is_usable(gallery, photo)]
        calls, searches = [identify([photo]) for photo in singles], deepface.search(singles)
        translated_calls = list(map(recognize, singles))
        ours, translated, theirs = in_turns(
            lambda: under_load(server.port, calls, CLIENTS),
            lambda: under_load(server.port, translated_calls, CLIENTS),
            lambda: under_load(deepface.port, searches, CLIENTS),
        )
        task = f"{len(singles)} photos, one a call, from {CLIENTS} clients"
        yield Race(task, ours, {"DeepFace": theirs})
        yield Race("the same through CompreFace's routes", translated, {"DeepFace": theirs})
        yield Race(
            "resident memory after all that",
            _resident(server.process.pid),
            {"DeepFace": _resident(deepface.process.pid)},
            unit="MB",
        )


def _is_usable(gallery: Gallery, photo: bytes) -> bool:
    """A photo of two equally prominent people is refused when it comes alone."""
    try:
        gallery.identify(photo)
    except NothingUsable:
        return False
    return True


def _resident(pid: int) -> float:
    process = psutil.Process(pid)
    return max(each.memory_info().rss for each in [process, *process.children()])
