"""For docs/reference/sets.md: a heap of photos through `group` and `enroll`."""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from benchmarks.harness import table
from facespan.client.files import entries
from facespan.errors import MixedPeople
from testkit import datasets
from testkit.live import Server

IN_HEAP = 4
MIDDLE = 125  # Of an LFW photo, where its named person is.


def facespan(server: Server, *words: object) -> None:
    command = [sys.executable, "-m", "facespan", *map(str, words)]
    done = subprocess.run(command, env=server.env, capture_output=True, text=True)
    if done.returncode > 1:  # 1 only says that someone could not be enrolled.
        raise RuntimeError(done.stderr)


def write_heap(folder: Path) -> dict[str, str]:
    """Shuffled photos of each LFW person, under names that say nothing. Returns who is in each."""
    photos = [photo for own in datasets.lfw_sets().values() for photo in own[:IN_HEAP]]
    random.Random(0).shuffle(photos)
    folder.mkdir()
    for number, photo in enumerate(photos):
        shutil.copyfile(photo, folder / f"{number}.jpg")
    return {f"{number}.jpg": photo.parent.name for number, photo in enumerate(photos)}


def people_in_folders(faces: Path, shown: dict[str, str]) -> dict[str, Counter[str]]:
    """Bystanders have no label, and are not counted."""
    folders: dict[str, Counter[str]] = defaultdict(Counter)
    with faces.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            x, y, width, height = (int(row[name]) for name in ("x", "y", "width", "height"))
            if row["person"] and x < MIDDLE < x + width and y < MIDDLE < y + height:
                folders[row["person"]][shown[row["file"]]] += 1
    return folders


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        Server(folder := Path(name), models=datasets.MODELS) as server,
    ):
        shown = write_heap(folder / "heap")
        facespan(server, "group", folder / "heap", "--out", folder / "people")
        found = [each for each in entries(folder / "people") if each.is_dir()]
        facespan(server, "enroll", folder / "people")
        folders = people_in_folders(folder / "people" / "faces.csv", shown)
        answers: Counter[str] = Counter()
        for person, photos in datasets.lfw_sets().items():
            subject = None
            with suppress(MixedPeople):
                subject = server.client.gallery().identify(photos[IN_HEAP:][:3]).subject
            meant = [name for name, _ in folders.get(subject or "", Counter()).most_common(1)]
            answers["right" if meant == [person] else "wrong" if subject else "none"] += 1
    mixed = sum(len(inside) > 1 for inside in folders.values())
    table(
        f"{len(shown)} photos of {answers.total()} people",
        ["folders", "of labelled people", "with two of them", "then named", "wrongly", "not named"],
        [[len(found), len(folders), mixed, answers["right"], answers["wrong"], answers["none"]]],
    )


if __name__ == "__main__":
    main()
