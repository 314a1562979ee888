"""Subjects missed and strangers named, over HTTP and from photos.

python -m benchmarks.decisions [PART]...

The parts are headlines, poor, webcam, spaces, pixels, duplicates and second-model.
"""

import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, permutations
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import datasets, people
from benchmarks.embeddings import SECOND_MODEL
from benchmarks.harness import serving, table
from benchmarks.spoiling import spoiled
from facespan.client import Client, Gallery
from facespan.errors import MixedPeople, NothingUsable
from facespan.schemas.matching import Identification
from tests.conftest import new_gallery
from tests.live import Server
from tests.models.added import add_second_model

Sets = Mapping[str, Sequence[Any]]
"""Each person's photos or clips."""

DEFAULT_RATE, LOOSE_RATE = 0.001, 0.01
HEADER = [
    *("data", "subjects", "photos", "probes", "missed", "at 1%"),
    *("stranger trials", "named", "at 1%"),
]


@dataclass
class Counts:
    """For each trial, whether it went wrong at the default rate, and at the loose one."""

    missed: list[tuple[bool, bool]] = field(default_factory=list)
    named: list[tuple[bool, bool]] = field(default_factory=list)

    def add(self, person: str, enrolled: bool, answer: Identification | None) -> None:
        """A probe is its subject's trial, and also a stranger's among all the other subjects."""
        candidates = answer.candidates if answer else []
        chances = {each.subject: each.false_match_chance or 0 for each in candidates}
        if enrolled:
            loose = next((name for name, chance in chances.items() if chance <= LOOSE_RATE), None)
            self.missed.append((not answer or answer.subject != person, loose != person))
        nearest = min((chance for name, chance in chances.items() if name != person), default=1)
        self.named.append((nearest <= DEFAULT_RATE, nearest <= LOOSE_RATE))


def identified(gallery: Gallery, probe: Sequence[Any]) -> Identification | None:
    """A refused probe names no one."""
    with suppress(MixedPeople, NothingUsable):
        return gallery.identify(probe)
    return None


def enrolled(client: Client, subjects: Sets, **settings: Any) -> Gallery:
    gallery = new_gallery(client, **settings)
    for name, photos in subjects.items():
        with suppress(MixedPeople, NothingUsable):
            gallery.enroll(name, photos)
    return gallery


def measure(gallery: Gallery, subjects: Sets, probes: Sets, size: int, each: int = 1) -> Counts:
    """Send `each` probes of every person, as overlapping windows of `size` of their photos."""
    counts = Counts()
    for person, photos in probes.items():
        for start in range(each):
            probe = [photos[(start + step) % len(photos)] for step in range(size)]
            counts.add(person, person in subjects, identified(gallery, probe))
    return counts


def split(photos: Sets, count: int, size: int) -> tuple[Sets, Sets]:
    """`size` random photos of `count` people to enroll, and everyone's other photos."""
    rng = np.random.default_rng(0)
    shuffled = {name: [own[i] for i in rng.permutation(len(own))] for name, own in photos.items()}
    subjects = {name: own[:size] for name, own in islice(shuffled.items(), count)}
    return subjects, {name: own[size:] for name, own in shuffled.items()}


def filled(subjects: Sets, count: int) -> Sets:
    """With people of one LFW photo added, up to the count."""
    singles = people.lfw_singles(fitted=False).items()
    return {**subjects, **dict(islice(singles, count - len(subjects)))}


def row(
    client: Client, label: str, subjects: Sets, probes: Sets, size: int, each: int = 1, **more: Any
) -> list[object]:
    counts = measure(enrolled(client, subjects, **more), subjects, probes, size, each)
    return [
        *(label, len(subjects), f"{len(next(iter(subjects.values())))} : {size}"),
        *(len(counts.missed), *np.mean(counts.missed, axis=0)),
        *(len(counts.named), *np.sum(counts.named, axis=0)),
    ]


def spoiled_lfw(how: str) -> Sets:
    return {name: [spoiled(p, how) for p in own[:7]] for name, own in datasets.lfw_sets().items()}


def headlines(client: Client) -> Iterator[list[object]]:
    frontals, profiles = people.cfp(fitted=False)
    yield row(client, "CFP, profile probes", split(frontals, 125, 5)[0], profiles, 3, each=4)
    subjects, probes = split(datasets.lfw_sets(), 122, 1)
    yield row(client, "LFW", filled(subjects, 450), probes, 1, each=4)
    subjects, probes = split(datasets.lfw_sets(), 122, 4)
    yield row(client, "LFW", filled(subjects, 1000), probes, 1, each=2)


def poor(client: Client) -> Iterator[list[object]]:
    sunglasses = spoiled_lfw("small, sunglasses")
    yield row(client, "small, sunglasses", *split(sunglasses, 20, 4), 3)
    yield row(client, "small, sunglasses", *split(sunglasses, 4, 4), 3)


def webcam(client: Client) -> Iterator[list[object]]:
    clips = datasets.webcam_clips()
    names = sorted(clips, key=lambda name: len(clips[name]))
    for half in (names[::2], names[1::2]):
        subjects = filled({name: clips[name][:1] for name in half}, 20)
        probes = {
            name: later
            for name, own in clips.items()
            if (later := (own[1:] if name in half else own))
        }
        yield row(client, "webcam clips among LFW", subjects, probes, 1)


def spaces(client: Client) -> Iterator[list[object]]:
    pixels = {"space": "pixels", "crop": "aligned"}
    yale, pie = datasets.yale(), datasets.pie_people("lights_off")
    yield row(client, "`pixels`, Yale", *split(yale, 15, 10), 10, each=4, **pixels)
    yield row(client, "`pixels`, Yale", *split(yale, 15, 1), 1, each=8, **pixels)
    yield row(client, "`pixels`, PIE", *split(pie, 30, 10), 3, each=3, **pixels)
    lfw = split(datasets.lfw_sets(), 15, 4)
    yield row(client, "`invariant`, LFW", *lfw, 1, space="invariant")


def second_model() -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder:
        models = add_second_model(Path(folder) / "models")
        with Server(Path(folder), models=models) as server:
            lfw = split(datasets.lfw_sets(), 100, 4)
            yield row(server.client, "LFW, MobileFaceNet", *lfw, 3, model=SECOND_MODEL)


def compare_in_pixels(client: Client) -> Iterator[list[object]]:
    """On people that the pixels' spread was not chosen on."""
    yale, pie = datasets.yale(), datasets.pie_people("lights_off")
    for label, photos, first, size in (("Yale", yale, 24, 10), ("PIE", pie, 54, 6)):
        left, right = split(dict(islice(photos.items(), first, None)), len(photos), size)

        def matches(pairs: Any, left: Sets = left, right: Sets = right, size: int = size) -> Any:
            options = {"space": "pixels", "crop": "aligned"}
            answers = (client.compare(left[a], right[b][:size], **options) for a, b in pairs)
            return [answer.decision == "match" for answer in answers]

        same, other = matches(zip(left, left, strict=True)), matches(permutations(left, 2))
        yield [label, f"{size} : {size}", len(same), same.count(False), len(other), sum(other)]


def duplicates(client: Client) -> Iterator[list[object]]:
    """How many probes of five people are named, before and after others' duplicates are added."""
    lfw = datasets.lfw_sets()
    subjects, probes = split(lfw, 5, 1)
    probes = {name: probes[name] for name in subjects}
    other = list(lfw.values())[-1]
    for label, added in {
        "none": {},
        "one person under three names": {f"name {n}": other[2 * n : 2 * n + 2] for n in range(3)},
        "one placeholder under 16 names": {f"new {n}": other[:1] for n in range(16)},
    }.items():
        counts = measure(enrolled(client, {**subjects, **added}), subjects, probes, 1, each=6)
        yield [label, len(counts.missed), sum(missed for missed, _ in counts.missed)]


def main() -> None:
    pairs = ["data", "photos", "genuine pairs", "missed", "impostor pairs", "matched"]
    with serving() as client:
        parts = {
            "headlines": (HEADER, headlines(client)),
            "poor": (HEADER, poor(client)),
            "webcam": (HEADER, webcam(client)),
            "spaces": (HEADER, spaces(client)),
            "pixels": (pairs, compare_in_pixels(client)),
            "duplicates": (["duplicates", "probes", "missed"], duplicates(client)),
            "second-model": (HEADER, second_model()),
        }
        for name in sys.argv[1:] or parts:
            table(name, *parts[name])


if __name__ == "__main__":
    main()
