"""Find and name everyone in a video, beside a loop over OpenCV's own classes."""

import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.speed import inputs
from benchmarks.speed.peers import prepare_models, video_loop_seconds
from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, Wire, apart, once
from facespan.client.sets import body
from testkit.cameras.watcher import shell
from testkit.datasets import DATA, MODELS
from testkit.live import Server


def races(shared: Path, seed: int) -> Iterator[Race]:
    folder, visitors = Path(tempfile.mkdtemp(dir=shared)), inputs.visitors(seed)
    models, names = prepare_models(folder), {clip.parent.name for clip in visitors}
    with Server(folder, models=MODELS) as server:
        gallery = server.client.gallery()
        for clip in visitors:
            gallery.enroll(clip.parent.name, clip)

        def watch(video: Path) -> None:
            """With a new camera each time, or nothing would be recorded."""
            shell(folder, server)("watch", video, "--camera", secrets.token_hex(4))

        def race(name: str, video: Path, shown: set[str]) -> Iterator[Race]:
            path, answers = f"{gallery.path}/identify-all", []
            call = Call.of(server.client.http, "POST", path, **body(files=video))
            upload = once(lambda: answers.append(Wire(server.port).send(call)))
            assert shown <= {each["subject"] for each in orjson.loads(answers[0])["people"]}
            bare = {"bare loop": apart(video_loop_seconds, models, video)}
            yield Race(f"identify-all, {name}", upload, bare)
            yield Race(f"`watch`, {name}", once(lambda: watch(video)), bare)

        watch(visitors[0])  # The server loads its liveness model.
        yield from race("the minute of 720p", inputs.camera_minute(seed), names)
        yield from race("walk_past.mp4", DATA / "video/walk_past.mp4", set())
