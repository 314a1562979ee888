"""How often the tracker joins two people in one track, and splits one person over several.

python -m benchmarks.tracking [crowd] [swaps] [stills]
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, permutations, product
from pathlib import Path

import av
import numpy as np

from benchmarks.harness import table
from facespan.detection.boxes import SAME_PLACE
from facespan.detection.faces import Face, FaceFinder
from facespan.detection.tracking import STEP, Track, Tracker
from facespan.media.picture import Picture, Pixels
from facespan.models.files import ModelFiles
from facespan.watch.watching import tracker_factory
from testkit import datasets
from testkit.files import opened
from testkit.tracking import in_place_of, on_a_wall, small_and_dim, tracks_of

# The paths of the faces in portal.mp4, as the corners of lines. They are model-labelled: detections
# were linked by their place alone, and the paths were given to people by their looks.
PORTAL_PEOPLE = Path(__file__).with_name("portal_people.csv")
PORTAL_RATE, LABEL_STEP = 30, 1 / 15
# The tracker searches one frame in six, so each of these first frames gives it other ones.
PORTAL_STARTS = range(6)
# In a swap, each person shows for this many frames at this rate.
SWAP_FRAMES, SWAP_RATE = 20, 10
SMALL_FACE = 40
# So many photos hang on a wall at each of these sizes, in which a face has about half the side.
PICTURES, PICTURE_SIDES, PASSES = 20, (70, 130, 220), 4
# A face below this share of the sitter's height is someone in the background of a webcam clip.
FOREGROUND = 0.7


def crowd(new_tracker: Callable[[], Tracker]) -> None:
    labels = np.loadtxt(PORTAL_PEOPLE, delimiter=",", skiprows=1)
    paths = [labels[labels[:, 0] == path, 1:].T for path in np.unique(labels[:, 0])]
    people = len(np.unique(labels[:, 1]))

    def person(face: Face, offset: float) -> int | None:
        """None for a face on no path, such as a reflection in the glass door."""
        x, y, width, height = face.box
        centre, time = (x + width / 2, y + height / 2), (face.time or 0) + offset
        distances = [
            (math.dist(centre, [np.interp(time, times, axis) for axis in place]), int(who[0]))
            for who, times, *place in paths
            if times[0] - LABEL_STEP <= time <= times[-1] + LABEL_STEP
        ]
        distance, nearest = min(distances, default=(math.inf, None))
        return nearest if distance < SAME_PLACE * height else None

    def counts(start: int) -> list[int]:
        frames = _frames(datasets.DATA / "video/portal.mp4", slice(start, None))
        shown = [
            {person(face, start / PORTAL_RATE) for face in track.faces} - {None}
            for track in tracks_of(new_tracker(), frames, PORTAL_RATE)
        ]
        tracks = Counter(chain(*shown))
        mixed, split = sum(len(own) > 1 for own in shown), sum(n > 1 for n in tracks.values())
        return [people, len(shown), mixed, split, people - len(tracks)]

    header = ("people", "tracks", "tracks with two people's faces", "people split", "people missed")
    totals = np.sum([counts(start) for start in PORTAL_STARTS], axis=0)
    table(f"portal.mp4, {len(PORTAL_STARTS)} runs together", header, [totals.tolist()])


def swaps(new_tracker: Callable[[], Tracker]) -> None:
    finder = FaceFinder(ModelFiles(datasets.MODELS))
    webcam = [_frames(own[0], slice(SWAP_FRAMES)) for own in datasets.webcam_clips().values()]
    # The last two GRID clips show one man.
    grid = [_frames(path, slice(0, 2 * SWAP_FRAMES, 2)) for path in datasets.grid_clips()[:-1]]
    results: dict[str, list[tuple[bool, bool, bool]]] = {}
    for clips in webcam, grid:
        for first, second in permutations(map(list, clips), 2):
            there, own = (finder.find(Picture.of(frame))[0] for frame in (first[-1], second[0]))
            in_place = first + in_place_of(first[-1], there, second, own)
            scale = SMALL_FACE / there.box[3]
            still = first + in_place[SWAP_FRAMES : SWAP_FRAMES + 1] * SWAP_FRAMES
            for name, frames, height in (
                ("one clip after the other", first + second, min(there.box[3], own.box[3])),
                ("another head in the same place and room", in_place, there.box[3]),
                ("the same, and it holds still", still, there.box[3]),
                ("the same, small and dim", small_and_dim(in_place, scale), SMALL_FACE),
            ):
                tracks = tracks_of(new_tracker(), frames, SWAP_RATE)
                near = [track for track in tracks if _height(track) > FOREGROUND * height]
                results.setdefault(name, []).append(_faults(near))
    header = (
        "swap",
        "pairs",
        "a track with faces of both",
        "the second person missed",
        "a person split",
    )
    rows = [(name, len(own), *np.sum(own, axis=0).tolist()) for name, own in results.items()]
    table("One person takes another's place between two frames", header, rows)


def stills(new_tracker: Callable[[], Tracker]) -> None:
    def has_later_track(frames: Iterable[Pixels], after: float) -> bool:
        return any(track.start >= after for track in tracks_of(new_tracker(), frames, SWAP_RATE))

    def is_seen_again(frames: list[Pixels]) -> bool:
        away = [np.zeros_like(frames[0])] * 3 * SWAP_RATE
        tracks = tracks_of(new_tracker(), frames + away + frames, SWAP_RATE)
        tallest, back = max(map(_height, tracks)), len(frames + away) / SWAP_RATE
        return any(
            _height(t) > FOREGROUND * tallest and back <= t.start < back + STEP for t in tracks
        )

    photos = [np.asarray(opened(path)) for path in datasets.lfw_singles()[-PICTURES:]]
    again = [
        has_later_track(on_a_wall(photo, side, PASSES), after=1)
        for photo, side in product(photos, PICTURE_SIDES)
    ]
    print(f"\nOf {len(again)} pictures hidden {PASSES} times, {sum(again)} got a further track.")
    clips = [*chain(*datasets.webcam_clips().values()), *datasets.grid_clips()]
    seen = [is_seen_again(list(_frames(clip, slice(0, 2 * SWAP_FRAMES, 2)))) for clip in clips]
    print(f"Of {len(seen)} people who came back in the same pose, {sum(seen)} were seen at once.")


def _height(track: Track) -> int:
    return max(face.box[3] for face in track.faces)


def _faults(tracks: list[Track]) -> tuple[bool, bool, bool]:
    swap = (SWAP_FRAMES - 0.5) / SWAP_RATE
    mixed = any(len({(face.time or 0) < swap for face in track.faces}) > 1 for track in tracks)
    starts = Counter(track.start < swap for track in tracks)
    return mixed, not starts[False], max(starts.values(), default=0) > 1


def _frames(clip: Path, wanted: slice) -> Iterator[Pixels]:
    with av.open(clip) as container:
        for frame in islice(container.decode(video=0), wanted.start, wanted.stop, wanted.step):
            yield np.asarray(frame.to_ndarray(format="rgb24"), np.uint8)


if __name__ == "__main__":
    parts = {"crowd": crowd, "swaps": swaps, "stills": stills}
    for part in sys.argv[1:] or parts:
        parts[part](tracker_factory(ModelFiles(datasets.MODELS)))
