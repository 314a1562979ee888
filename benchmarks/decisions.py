"""Subjects missed and strangers named, over HTTP and from photos.

python -m benchmarks.decisions [PART]...

The parts are headlines, ordinary, poor, disguises, one-poor-probe, webcam, spaces, pixels,
duplicates and second-model.
"""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle, islice, product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import serving, table
from facespan.client import Client, Gallery
from facespan.errors import MixedPeople, NothingUsable
from facespan.schemas.candidates import Candidate
from facespan.schemas.matching import Identification
from testkit import datasets, people
from testkit.added_model import add_second_model
from testkit.embeddings import SECOND_MODEL, Embeddings
from testkit.live import Server, new_gallery
from testkit.spoiling import POOR_PROBES, SPOILERS, spoiled

Sets = Mapping[str, Sequence[Any]]
"""Each person's photos or clips."""
Trials = list[tuple[Sets, Sets]]
"""For each gallery, the sets to enroll and the probes."""

LOOSE_RATE = 0.01
STRANGER_SHARES = 4
HEADER = [
    *("data", "subjects", "photos", "probes", "missed", "at 1%"),
    *("strangers' probes", "named", "at 1%"),
]


@dataclass
class Counts:
    """For each probe, whether it went wrong at the default rate, and at the loose one."""

    missed: list[tuple[bool, bool]] = field(default_factory=list)
    named: list[tuple[bool, bool]] = field(default_factory=list)

    def add_subject(self, person: str, answer: Identification | None) -> None:
        self.missed.append(tuple(name != person for name in _names(answer)))

    def add_stranger(self, answer: Identification | None) -> None:
        self.named.append(tuple(name is not None for name in _names(answer)))

    def cells(self, label: str, subjects: Sets, size: int) -> list[object]:
        return [
            *(label, len(subjects), f"{len(next(iter(subjects.values())))} : {size}"),
            *(len(self.missed), *np.mean(self.missed, axis=0)),
            *(len(self.named), *np.sum(self.named, axis=0)),
        ]


def _names(answer: Identification | None) -> tuple[str | None, str | None]:
    """Who is named at the default rate, and who would be at the loose one."""
    if answer is None:
        return None, None
    loose = (c.subject for c in answer.candidates if _chance(c) <= LOOSE_RATE)
    return answer.subject, next(loose, None)


def _chance(candidate: Candidate) -> float:
    return 1 if candidate.false_match_chance is None else candidate.false_match_chance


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


@contextmanager
def left_out(gallery: Gallery, person: str) -> Iterator[None]:
    lines = b"".join(gallery.export()).splitlines()
    own = next(line for line in lines if json.loads(line).get("subject") == person)
    gallery.erase_subject(person)
    yield
    gallery.import_(own, bring_back=[person])


def measure(
    counts: Counts, gallery: Gallery, subjects: Sets, probes: Sets, size: int, each: int = 1
) -> Counts:
    """Send `each` probes of every person, as overlapping windows of `size` of their photos.

    Where strangers are few, each subject is also left out in turn, and tried as one.
    """
    stored = {subject.subject for subject in gallery.subjects()}
    are_few = 2 * len(probes.keys() - subjects.keys()) < len(probes)
    for person, photos in probes.items():
        starts = range(min(each, len(photos)))
        sets = [[photos[(start + step) % len(photos)] for step in range(size)] for start in starts]
        for probe in sets:
            if person in subjects:
                counts.add_subject(person, identified(gallery, probe))
            else:
                counts.add_stranger(identified(gallery, probe))
        if are_few and person in stored:
            with left_out(gallery, person):
                for probe in sets:
                    counts.add_stranger(identified(gallery, probe))
    return counts


def split(photos: Sets, count: int, size: int, draw: int = 0) -> tuple[Sets, Sets]:
    """`size` random photos of `count` people to enroll, and everyone's other photos."""
    rng = np.random.default_rng(draw)
    shuffled = {name: [own[i] for i in rng.permutation(len(own))] for name, own in photos.items()}
    chosen = islice(cycle(shuffled.items()), draw * count, (draw + 1) * count)
    subjects = {name: own[:size] for name, own in chosen}
    return subjects, {name: own[size:] for name, own in shuffled.items()}


def splits(photos: Sets, count: int, size: int, draws: int = 1) -> list[tuple[Sets, Sets]]:
    """Galleries of different people. Each is tried by a different share of the strangers."""
    trials = []
    for draw in range(draws):
        subjects, probes = split(photos, count, size, draw)
        tried = {*subjects, *list(probes)[draw % STRANGER_SHARES :: min(draws, STRANGER_SHARES)]}
        trials.append((subjects, {name: own for name, own in probes.items() if name in tried}))
    return trials


def among_singles(subjects: Sets, probes: Sets, count: int, strangers: bool = False) -> Trials:
    """With people of one LFW photo added up to the count. The rest of them may be `strangers`."""
    singles = iter(people.lfw_strangers().items())
    subjects = {**subjects, **dict(islice(singles, count - len(subjects)))}
    return [(subjects, {**probes, **dict(singles if strangers else ())})]


def row(
    client: Client, label: str, trials: Trials, size: int, each: int = 1, **settings: Any
) -> list[object]:
    counts = Counts()
    for subjects, probes in trials:
        measure(counts, enrolled(client, subjects, **settings), subjects, probes, size, each)
    return counts.cells(label, subjects, size)


def spoiled_lfw(how: str) -> Sets:
    return {name: [spoiled(p, how) for p in own[:7]] for name, own in datasets.lfw_sets().items()}


def headlines(client: Client) -> Iterator[list[object]]:
    (frontals, profiles), lfw = people.cfp(fitted=False), datasets.lfw_sets()
    yield row(client, "CFP, profile probes", [(split(frontals, 125, 5)[0], profiles)], 3, each=4)
    yield row(client, "LFW", among_singles(*split(lfw, 122, 1), 450, strangers=True), 1, each=4)
    yield row(client, "LFW", among_singles(*split(lfw, 122, 4), 1000, strangers=True), 1, each=3)
    yield row(client, "LFW", among_singles(*split(lfw, 122, 4), 1000), 3)


def ordinary(client: Client) -> Iterator[list[object]]:
    lfw, yale, pie = datasets.lfw_sets(), datasets.yale(), datasets.pie_people("lights_off")
    yield row(client, "LFW", splits(lfw, 10, 4, draws=8), 1, each=3)
    yield row(client, "LFW", splits(lfw, 100, 4), 1, each=3)
    yield row(client, "LFW, full rank", splits(lfw, 30, 4, draws=2), 3, rank="full")
    yield row(client, "Yale", splits(yale, 3, 4, draws=12), 1, each=4)
    yield row(client, "Yale", splits(yale, 10, 1, draws=8), 1, each=4)
    yield row(client, "Yale", splits(yale, 20, 10, draws=2), 1, each=8)
    yield row(client, "Yale", splits(yale, 20, 10, draws=2), 3, each=4)
    yield row(client, "PIE", splits(pie, 3, 4, draws=12), 1, each=2)
    yield row(client, "PIE", splits(pie, 30, 4, draws=2), 3, each=2)
    yield row(client, "Pointing'04", splits(datasets.pointing(), 4, 10, draws=4), 1, each=12)
    yield row(client, "LFW, 17-pixel faces", splits(spoiled_lfw("tiny"), 30, 3, draws=4), 1, 2)


def poor(client: Client) -> Iterator[list[object]]:
    for how in SPOILERS:
        yield row(client, how, splits(spoiled_lfw(how), 20, 4, draws=4), 3)
    sunglasses = spoiled_lfw("small, sunglasses")
    yield row(client, "small, sunglasses", splits(sunglasses, 1, 4, draws=8), 3)
    yield row(client, "small, sunglasses", splits(sunglasses, 4, 4, draws=8), 3)
    mixed = among_singles(*split(sunglasses, 122, 4), 1000)
    yield row(client, "small, sunglasses, among clean faces", mixed, 3)


def disguises(client: Client) -> Iterator[list[object]]:
    """Where a minority of the subjects wear sunglasses, and where all five wear real ones."""
    singles = iter(people.lfw_strangers().items())

    def in_sunglasses(photos: Iterable[tuple[str, Sequence[Path]]]) -> Sets:
        return {name: [spoiled(photo, "sunglasses") for photo in own] for name, own in photos}

    subjects = {**in_sunglasses(islice(singles, 150)), **dict(islice(singles, 850))}
    gallery, counts = enrolled(client, subjects), Counts()
    for own in in_sunglasses([*singles, *datasets.lfw_sets().items()]).values():
        for photo in own:
            counts.add_stranger(identified(gallery, [photo]))
    named = np.sum(counts.named, axis=0)
    yield ["sunglasses, on 150 subjects", 1000, "1 : 1", 0, "", "", len(counts.named), *named]
    for size in (1, 3):
        trials = [split(datasets.real_sunglasses(), 5, 4, draw) for draw in range(4)]
        yield row(client, "real sunglasses", trials, size, each=12)


def one_poor_probe(client: Client) -> Iterator[list[object]]:
    """Against one clean photo of each of 300 people."""
    lfw = datasets.lfw_sets()
    subjects = among_singles({name: own[:1] for name, own in lfw.items()}, {}, 300)[0][0]
    gallery = enrolled(client, subjects)
    for how in POOR_PROBES:
        counts = Counts()
        for name, own in lfw.items():
            for photo in own[1:5]:
                counts.add_subject(name, identified(gallery, [spoiled(photo, how)]))
        yield [how, len(counts.missed), *np.mean(counts.missed, axis=0)]


def webcam(client: Client) -> Iterator[list[object]]:
    """Each person's first clip is enrolled, and their others are the probes."""
    clips = datasets.webcam_clips()
    for count in (20, 1000):
        first = {name: own[:1] for name, own in clips.items()}
        subjects = among_singles(first, {}, count)[0][0]
        gallery, counts = enrolled(client, subjects), Counts()
        for person, own in clips.items():
            for clip in own[1:]:
                counts.add_subject(person, identified(gallery, [clip]))
            with left_out(gallery, person):
                for clip in own:
                    counts.add_stranger(identified(gallery, [clip]))
        yield counts.cells("webcam clips, among LFW photos", subjects, 1)


def spaces(client: Client) -> Iterator[list[object]]:
    pixels = {"space": "pixels", "crop": "aligned"}
    yale, pie = datasets.yale(), datasets.pie_people("lights_off")
    yield row(client, "`pixels`, Yale", splits(yale, 15, 10), 10, each=4, **pixels)
    yield row(client, "`pixels`, Yale", splits(yale, 15, 1, draws=2), 1, each=8, **pixels)
    yield row(client, "`pixels`, PIE", splits(pie, 30, 10), 3, each=3, **pixels)
    lfw = datasets.lfw_sets()
    yield row(client, "`invariant`, LFW", splits(lfw, 15, 4, draws=4), 1, each=3, space="invariant")
    vectors = {name: list(own) for name, own in Embeddings().by_name(lfw).items()}
    trials = splits(vectors, 15, 4, draws=4)
    yield row(client, "`vectors`, LFW's embeddings", trials, 3, space="vectors", dimension=128)


def second_model() -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder:
        models = add_second_model(Path(folder) / "models")
        with Server(Path(folder), models=models) as server:
            for label, photos, count, draws in (
                ("LFW", datasets.lfw_sets(), 100, 1),
                ("small, sunglasses", spoiled_lfw("small, sunglasses"), 20, 4),
            ):
                trials = splits(photos, count, 4, draws)
                yield row(server.client, f"{label}, MobileFaceNet", trials, 3, model=SECOND_MODEL)


def compare_in_pixels(client: Client) -> Iterator[list[object]]:
    """On people that the pixels' spread was not chosen on."""
    yale, pie = datasets.yale(), datasets.pie_people("lights_off")
    for label, photos, first, size in (("Yale", yale, 24, 10), ("PIE", pie, 54, 6)):
        tested, same, other = dict(islice(photos.items(), first, None)), [], []
        for draw in range(5):
            left, right = split(tested, len(tested), size, draw)
            for a, b in product(left, right):
                answer = client.compare(left[a], right[b][:size], space="pixels", crop="aligned")
                (same if a == b else other).append(answer.decision == "match")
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
        gallery = enrolled(client, {**subjects, **added})
        counts = measure(Counts(), gallery, subjects, probes, 1, each=6)
        yield [label, len(counts.missed), sum(missed for missed, _ in counts.missed)]


def main() -> None:
    pairs = ["data", "photos", "genuine pairs", "missed", "impostor pairs", "matched"]
    with serving() as client:
        parts = {
            "headlines": (HEADER, headlines(client)),
            "ordinary": (HEADER, ordinary(client)),
            "poor": (HEADER, poor(client)),
            "disguises": (HEADER, disguises(client)),
            "one-poor-probe": (["probe", *HEADER[3:6]], one_poor_probe(client)),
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
