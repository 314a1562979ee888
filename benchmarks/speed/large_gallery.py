"""Identify among 100,000 subjects as a user gets it: the default gallery, and a key of its own."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import orjson

from benchmarks.scan_galleries import Gallery, embedding_gallery
from benchmarks.speed.peers import faiss_seconds
from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, Wire, apart, busy_and_idle, once
from testkit.datasets import MODELS
from testkit.live import Server

SUBJECTS, TOP_K = 100_000, 10

_line = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def races(shared: Path, _seed: int) -> Iterator[Race]:
    gallery, secret = _imported(shared)
    server = Server(shared, models=MODELS)
    restart = once(server.start)
    try:
        path = f"{server.client.gallery().path}/identify?top_k={TOP_K}"
        post = partial(Call.of, server.client.http, "POST", path)
        key, wire = {"authorization": f"Bearer {secret}"}, Wire(server.port)
        calls = [post(content=_line({"vectors": p}), headers=key) for p in gallery.probe_photos]
        restart += once(lambda: wire.send(calls[0]))
        busy, idle = busy_and_idle(wire.send, calls)
    finally:
        server.stop()
    theirs = apart(faiss_seconds, gallery.photos, gallery.probe_photos, TOP_K)
    yield Race(f"identify among {SUBJECTS:,}", busy, {"FAISS": theirs[0]})
    yield Race("the same after an idle moment", idle, {"FAISS": theirs[1]})
    yield Race("restart to first answer", restart)


@cache
def _imported(folder: Path) -> tuple[Gallery, str]:
    """The gallery and a key. The import takes most of a minute, so the runs share it."""
    gallery = embedding_gallery(SUBJECTS, (1,))
    subjects = ({"subject": str(n), "vectors": rows} for n, rows in enumerate(gallery.photos))
    with Server(folder, models=MODELS) as server:
        server.client.gallery().import_(map(_line, subjects))
        return gallery, server.client.create_key("door", ["match"]).key
