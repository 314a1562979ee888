"""How well prints are told from live faces: the table of docs/cameras.md.

The cuts are fitted on the first half of the webcam people. Only the others, and GRID, are a test.
"""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.harness import table
from facespan.client import Gallery
from facespan.errors import MixedPeople, NothingUsable
from facespan.models.liveness import LIVE_CUT, SPOOF_CUT
from facespan.schemas.matching import Identification
from facespan.watch.events import Event
from testkit.cameras import scenes
from testkit.cameras.watcher import shell
from testkit.datasets import DATA, MODELS, grid_clips
from testkit.live import Server

WEBCAM = DATA / "webcam"
Clip = tuple[str, Path]
"""A subject's name, and a clip of them or of their print."""


def clips_of(kind: str, people: list[str]) -> list[Clip]:
    return [(name, clip) for name in people for clip in sorted((WEBCAM / kind / name).iterdir())]


def identified(gallery: Gallery, clips: list[Clip]) -> Iterator[Identification]:
    """A clip is refused, and so not named, if it shows the print's holder as clearly."""
    for _, clip in clips:
        with suppress(NothingUsable, MixedPeople):
            yield gallery.identify(clip, liveness=True)


def fit_cuts(gallery: Gallery, people: list[str]) -> tuple[float, float]:
    """The points that divide the gap between prints and live clips into thirds."""
    live, prints = (
        [answer.liveness.score for answer in identified(gallery, clips_of(kind, people))]
        for kind in ("live", "print")
    )
    third = (min(live) - max(prints)) / 3
    return max(prints) + third, min(live) - third


def watched(server: Server, gallery: Gallery, folder: Path, clips: list[Clip]) -> list[set[str]]:
    """The names that `watch` gives out for each clip, at any moment.

    A pipe is used, since only there does `watch` look early, as it does with a camera.
    """
    facespan, seconds = shell(folder, server), 2
    shots = [
        shot for _, clip in clips for shot in (scenes.shot(seconds, clip), scenes.shot(2 * seconds))
    ]
    with scenes.write(folder / "clips.ts", *shots).open("rb") as pipe:
        out = facespan("watch", "-", "-g", gallery.name, "--json", "--start", "today", stdin=pipe)
    names: list[set[str]] = [set() for _ in clips]
    for line in out.stdout.splitlines():
        visit = Event.model_validate_json(line).data
        start = visit.started_at.astimezone()
        midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
        if visit.subject:
            names[int((start - midnight).total_seconds() // (3 * seconds))].add(visit.subject)
    return names


def measure(server: Server, gallery: Gallery, folder: Path, clips: list[Clip]) -> list[object]:
    answers = list(identified(gallery, clips))
    scores = [answer.liveness.score for answer in answers]
    by_watch = watched(server, gallery, folder, clips)
    return [
        len(clips),
        f"{min(scores):.1f} to {max(scores):.1f}",
        sum(answer.subject is not None for answer in answers),
        sum(map(bool, by_watch)),
        sum(bool(names - {name}) for (name, _), names in zip(clips, by_watch, strict=True)),
    ]


def main() -> None:
    people = sorted(path.name for path in (WEBCAM / "live").iterdir())
    fitted, tested = people[: len(people) // 2], people[len(people) // 2 :]
    grid = [(clip.stem, clip) for clip in grid_clips()]
    with tempfile.TemporaryDirectory() as name, Server(Path(name), models=MODELS) as server:
        gallery = server.client.gallery()
        for subject, clip in dict(reversed(clips_of("live", people) + grid)).items():
            gallery.enroll(subject, scenes.jpegs(clip, 3))
        spoof, live = fit_cuts(gallery, fitted)
        print(f"Fitted cuts: {spoof:.1f} and {live:.1f}. In use: {SPOOF_CUT} and {LIVE_CUT}.")
        groups = {
            "live, other people": clips_of("live", tested) + grid,
            "prints, other people": clips_of("print", tested),
            "live, people of the fit": clips_of("live", fitted),
            "prints, people of the fit": clips_of("print", fitted),
        }
        table(
            "Liveness",
            ["clips", "count", "scores", "named with liveness=true", "named by watch", "misnamed"],
            (
                [title, *measure(server, gallery, Path(name), each)]
                for title, each in groups.items()
            ),
        )


if __name__ == "__main__":
    main()
