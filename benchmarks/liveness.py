"""How well pictures are told from live faces: the tables of docs/reference/liveness.md.

The cuts are chosen on the first half of the webcam people and on GRID.
"""

import secrets
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from benchmarks.harness import heading, row, table
from facespan.client import Gallery
from facespan.detection.tracking import Tracker
from facespan.errors import MixedPeople, NothingUsable
from facespan.media.picture import Picture
from facespan.models.files import ModelFiles
from facespan.schemas.visits import Visit
from facespan.watch.backlog import Backlog
from facespan.watch.events import Event
from facespan.watch.losses import Losses
from facespan.watch.reporting import Reporter
from facespan.watch.sender import Sender
from facespan.watch.watching import tracker_factory
from testkit import liveness
from testkit.cameras import scenes
from testkit.cameras.watcher import shell
from testkit.datasets import DATA, MODELS, cfp_frontals, grid_clips, lfw_sets, lfw_singles
from testkit.live import Server
from testkit.shell import Shell

WEBCAM = DATA / "webcam"
VERDICTS = ("live", "unsure", "spoof")
CONDITIONS = {
    "as recorded": liveness.as_recorded,
    "sideways": liveness.sideways,
    "infrared": liveness.infrared,
    "near": liveness.near,
}
FILES_AT_ONCE = 12
SINGLE_PHOTOS = 500

Clip = tuple[str, Path]
"""A subject's name, and a clip of them or of their print."""


def clips_of(kind: str, people: list[str]) -> list[Clip]:
    return [(name, clip) for name in people for clip in sorted((WEBCAM / kind / name).iterdir())]


def watched(facespan: Shell, gallery: Gallery, files: Sequence[Path]) -> Iterator[list[Visit]]:
    """The visits that `facespan watch FILE` records for each file."""
    for start in range(0, len(files), FILES_AT_ONCE):
        batch = files[start : start + FILES_AT_ONCE]
        facespan("watch", *batch, *(f"--camera={file.stem}" for file in batch))
        yield from (list(gallery.visits.find(camera=file.stem)) for file in batch)


def first_named(gallery: Gallery, tracker: Tracker, frames: liveness.Frames) -> float | None:
    """The second at which a camera's early reports first get a name. None of them is skipped."""
    reporter, events = Reporter(secrets.token_hex(4), time.time, early=True), list[Event]()
    for index, pixels in enumerate(frames):
        second, picture, losses = index / scenes.RATE, Picture.of(pixels), Losses()
        backlog = Backlog(losses)
        for report in reporter.update(second, picture, tracker.update(second, picture)):
            backlog.put(report)
        backlog.close()
        if len(backlog):
            Sender(gallery.visits, {}, backlog, losses, events.append, wait_for_models=False).run()
        if any(event.data.subject for event in events):
            return second
    return None


def cameras(facespan: Shell, gallery: Gallery, people: list[str]) -> None:
    fitted, tested = people[: len(people) // 2], people[len(people) // 2 :]
    grid = [(clip.stem, clip) for clip in grid_clips()]
    live = {"others": clips_of("live", tested), "fit": clips_of("live", fitted) + grid}
    prints = {"others": clips_of("print", tested), "fit": clips_of("print", fitted)}
    new_tracker = tracker_factory(ModelFiles(MODELS))

    def measure(
        title: str, condition: Callable[[Path], liveness.Frames], clips: list[Clip]
    ) -> None:
        files, seconds = [], []
        for number, (_, clip) in enumerate(clips):
            frames = condition(clip)
            files.append(liveness.write(facespan.folder / f"{title} {number}.mp4", frames))
            seconds.append(first_named(gallery, new_tracker(fixed_camera=True), frames))
        counts = Counter(
            early=sum(each is not None for each in seconds),
            soon=sum(each is not None and each <= 0.5 for each in seconds),
        )
        for (name, _), visits in zip(clips, watched(facespan, gallery, files), strict=True):
            own = [visit for visit in visits if name in (visit.subject, visit.resembles)]
            counts.update({visit.liveness.verdict for visit in own})
            counts["named"] += any(visit.subject == name for visit in visits)
            counts["misnamed"] += any(visit.subject not in (None, name) for visit in visits)
        columns = (*VERDICTS, "named", "misnamed", "early", "soon")
        row(title, str(len(clips)), *(str(counts[column]) for column in columns))

    heading("clips", "count", *VERDICTS, "named", "misnamed", "named early", "within 0.5 s")
    for half in ("others", "fit"):
        for name, condition in CONDITIONS.items():
            measure(f"{half}, live, {name}", condition, live[half])
            measure(f"{half}, print, {name}", condition, prints[half])
        measure(f"{half}, on the wall", liveness.on_the_wall, live[half])


def other_footage(facespan: Shell, gallery: Gallery) -> None:
    """Everyone in it is live."""
    videos = [DATA / "video" / "portal.mp4", DATA / "video" / "walk_past.mp4"]
    verdicts = {
        video.name: [visit.liveness.verdict for visit in visits]
        for video, visits in zip(videos, watched(facespan, gallery, videos), strict=True)
    }
    photos: dict[str, Sequence[Path | list[Path]]] = {
        "LFW, one photo": lfw_singles()[:SINGLE_PHOTOS],
        "LFW, 7 or 8 photos": list(lfw_sets().values()),
        "CFP, one tight crop": [each[0] for each in cfp_frontals().values()],
        "badges": sorted((DATA / "roster" / "badges").iterdir()),
    }
    for title, sets in photos.items():
        verdicts[title] = []
        for each in sets:
            with suppress(NothingUsable, MixedPeople):
                verdicts[title].append(gallery.identify(each, liveness=True).liveness.verdict)
    rows = ([title, len(all_), *map(all_.count, VERDICTS)] for title, all_ in verdicts.items())
    table("Other live faces", ["input", "sets", *VERDICTS], rows)


def main() -> None:
    people = sorted(path.name for path in (WEBCAM / "live").iterdir())
    grid = [(clip.stem, clip) for clip in grid_clips()]
    with tempfile.TemporaryDirectory() as name, Server(Path(name), models=MODELS) as server:
        facespan, gallery = shell(Path(name), server), server.client.gallery()
        for subject, clip in dict(reversed(clips_of("live", people) + grid)).items():
            gallery.enroll(subject, scenes.jpegs(clip, 3))
        other_footage(facespan, gallery)
        cameras(facespan, gallery, people)


if __name__ == "__main__":
    main()
