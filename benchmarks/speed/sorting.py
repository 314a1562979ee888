"""`group`, `enroll --roster` and `compare --pairs`, against embedding the same photos."""

import random
import shutil
import tracemalloc
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.sorting import facespan, write_heap
from benchmarks.speed.report import Race
from benchmarks.speed.timing import once
from facespan.decisions.grouping import group
from facespan.models.cards import default_card
from facespan.subspace.basis import SampleSet, unit
from testkit import datasets
from testkit.live import Server

FACES, PEOPLE, STAFF = 20_000, 12_000, 150
PAIRED_PHOTOS, COMPARED_ONE_BY_ONE = 110, 50


def races(folder: Path, seed: int) -> Iterator[Race]:
    heap = folder / "heap"
    shown = write_heap(heap)
    with Server(folder, models=datasets.MODELS) as server:
        client, listed = server.client, folder / "pairs.csv"
        client.faces(heap / "0.jpg")
        embedding = once(lambda: client.faces(heap))
        yield Race(
            f"`group` on {len(shown)} LFW photos",
            once(lambda: facespan(server, "group", heap, "--out", folder / "people")),
            {"`client.faces` alone": embedding},
        )
        yield from _many_faces(embedding / len(shown), seed)
        yield _roster(server, folder / "badges", seed)

        pairs = list(combinations(list(shown)[:PAIRED_PHOTOS], 2))
        rows = (f"{left},{right},{shown[left] == shown[right]}\n" for left, right in pairs)
        listed.write_text("".join(["left,right,same\n", *rows]))
        few = pairs[:COMPARED_ONE_BY_ONE]
        each = once(lambda: [client.compare(heap / a, heap / b) for a, b in few]) / len(few)
        yield Race(
            f"`compare --pairs` on {len(pairs):,} pairs of {PAIRED_PHOTOS} photos",
            once(lambda: facespan(server, "compare", "--pairs", listed, "--images", heap)),
            {f"`client.compare`, scaled from {len(few)} pairs": each * len(pairs)},
        )


def _roster(server: Server, badges: Path, seed: int) -> Race:
    badges.mkdir()
    for photo in random.Random(seed).sample(datasets.lfw_singles(), STAFF):
        shutil.copy(photo, badges)
    roster = badges.with_name("staff.csv")
    rows = (f"{photo.name},{photo.stem},Sales\n" for photo in badges.iterdir())
    roster.write_text("".join(["file,subject,department\n", *rows]))
    return Race(
        f"`enroll --roster` of {STAFF} people",
        once(lambda: facespan(server, "enroll", badges, "--roster", roster, "-g", "staff")),
        {"`client.faces` alone": once(lambda: server.client.faces(badges))},
    )


def _many_faces(seconds_per_photo: float, seed: int) -> Iterator[Race]:
    """Made-up faces, most of people seen once, which is the slowest case."""
    rng, card = np.random.default_rng(seed), default_card()
    people = unit(rng.normal(size=(PEOPLE, card.dimension)))[rng.integers(PEOPLE, size=FACES)]
    faces = SampleSet.of(people + 0.6 * unit(rng.normal(size=people.shape)), qualities=1)
    yield Race(
        f"grouping {FACES:,} faces",
        once(lambda: group(card.scores, faces, range(FACES))),
        {"embedding them, scaled from those photos": FACES * seconds_per_photo},
    )
    tracemalloc.start()
    group(card.scores, faces, range(FACES))
    yield Race("its peak memory", tracemalloc.get_traced_memory()[1], unit="MB")
    tracemalloc.stop()
