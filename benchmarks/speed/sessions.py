"""Time each frame of capture sessions over HTTP, one frame to a request."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, Wire
from facespan.schemas.sessions import Purpose
from testkit.datasets import MODELS
from testkit.live import Server
from testkit.sessions.people import PEOPLE, Turner


def races(folder: Path) -> Iterator[Race]:
    with Server(folder, models=MODELS) as server:
        _frame_seconds(server, "warm-up", "enroll", Turner(PEOPLE[0], 1))
        for series, purpose in enumerate(("enroll", "verify"), 1):
            runs = [_frame_seconds(server, str(n), purpose, Turner(n, series)) for n in PEOPLE]
            passed = [seconds for seconds in runs if seconds]
            frames = [each for seconds in passed for each in seconds[:-1]]
            task = f"a frame of {len(passed)} sessions that {purpose}"
            yield Race(f"{task}, median", statistics.median(frames))
            yield Race(f"{task}, 95th percentile", statistics.quantiles(frames, n=20)[-1])
            yield Race("its last frame, which decides", statistics.median(s[-1] for s in passed))


def _frame_seconds(server: Server, subject: str, purpose: Purpose, person: Turner) -> list[float]:
    """Empty unless the session passes."""
    sessions, wire = server.client.gallery().sessions, Wire(server.port)
    session = sessions.open(subject, purpose)
    headers = {"authorization": f"Bearer {session.token}"}
    seconds, step = [], "front"
    while step:
        files = {"files": person.frame(step)}
        call = Call.of(
            server.client.http, "POST", "/v1/session/frames", headers=headers, files=files
        )
        start = time.perf_counter()
        answer = wire.send(call)
        seconds.append(time.perf_counter() - start)
        step = orjson.loads(answer)["step"]
    return seconds if sessions.get(session.id).status == "passed" else []
