"""Identify photos over HTTP, beside DeepFace and the bare loop."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson
import psutil

from benchmarks.speed import inputs
from benchmarks.speed.peers import DeepFace, photo_loop_seconds, prepare_models
from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, Wire, apart, latency_of_each, under_load
from facespan.client import Gallery
from facespan.client.sets import body
from facespan.errors import NothingUsable
from testkit.datasets import MODELS
from testkit.live import KEY, Server

PEOPLE, CLIENTS, LARGE_PHOTOS = 24, 4, 3
TRANSLATED = "the same through CompreFace's routes"

Sets = Sequence[Sequence[bytes]]


def races(shared: Path, seed: int) -> Iterator[Race]:
    people = {
        name: [photo.read_bytes() for photo in photos]
        for name, photos in list(inputs.people(seed).items())[:PEOPLE]
    }
    folder = Path(tempfile.mkdtemp(dir=shared))
    models = prepare_models(folder)
    with Server(folder, models=MODELS) as server, DeepFace(folder) as deepface:
        gallery, http = server.client.gallery(), server.client.http
        for name, photos in people.items():
            gallery.enroll(name, photos[:2], force=True)
            under_load(deepface.port, deepface.register(name, photos[:2]), 1)

        def identify(photos: Sequence[bytes]) -> Call:
            return Call.of(http, "POST", f"{gallery.path}/identify", **body(files=photos))

        def recognize(photo: bytes) -> Call:
            path, headers = "/api/v1/recognition/recognize", {"x-api-key": KEY}
            return Call.of(http, "POST", path, headers=headers, files={"file": photo})

        def race(task: str, sets: Sets) -> Iterator[Race]:
            answer = orjson.loads(Wire(server.port).send(identify(sets[0])))
            assert answer["candidates"][0]["subject"] == next(iter(people)), answer
            ours = latency_of_each(server.port, [[identify(photos)] for photos in sets])
            theirs = latency_of_each(deepface.port, list(map(deepface.search, sets)))
            if len(sets[0]) > 1:
                bare = apart(photo_loop_seconds, models, sets)
                yield Race(task, ours, {"DeepFace": theirs, "bare loop": bare})
            else:
                yield Race(task, ours, {"DeepFace": theirs})
                calls = [list(map(recognize, photos)) for photos in sets]
                yield Race(TRANSLATED, latency_of_each(server.port, calls), {"DeepFace": theirs})

        for count in 5, 6:
            yield from race(f"{count} photos", [photos[-count:] for photos in people.values()])
        singles = [p for photos in people.values() for p in photos[-5:] if _is_usable(gallery, p)]
        yield from race("1 photo", [[photo] for photo in singles])
        large = [inputs.phone_photo(photos[-1]) for photos in list(people.values())[:LARGE_PHOTOS]]
        yield from race("a 12 MP JPEG", [[photo] for photo in large] * 3)
        yield Race(
            f"{len(singles)} single photos from {CLIENTS} clients",
            under_load(server.port, [identify([photo]) for photo in singles], CLIENTS),
            {"DeepFace": under_load(deepface.port, deepface.search(singles), CLIENTS)},
        )
        memory = {"DeepFace": _resident(deepface.process.pid)}
        yield Race("memory afterwards", _resident(server.process.pid), memory, unit="MB")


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
