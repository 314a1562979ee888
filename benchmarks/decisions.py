"""How often strangers and enrolled people are named, through the API, and what a wrong photo does.

python -m benchmarks.decisions [lfw] [others] [spaces] [wrong-photo]
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks import datasets, people
from benchmarks.embeddings import Embeddings, Photo
from benchmarks.harness import serving, table
from benchmarks.spoiling import spoiled
from facespan.client import Client, Gallery
from facespan.errors import MixedPeople, NothingUsable
from tests.conftest import new_gallery
from tests.service.vectors import lines

Sets = Mapping[str, Sequence[Any]]
"""Each person's photos, or their vectors."""

RATES = (0.01, 0.001)
# A gallery is drawn anew after this many strangers, and probed by as many of its own people.
STRANGERS_A_DRAW, GENUINE_A_DRAW = 50, 20


@dataclass(frozen=True)
class Population:
    enrolled: Sets
    """Vectors stand in for photos here, which saves time and stores the same samples."""
    probes: Sets
    """The same photos in the same order, or different ones."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    filler: Sets = field(default_factory=dict)
    """Makes up the count once two thirds of the people are enrolled."""


@dataclass
class Named:
    """For each probe and each of RATES: was a stranger named, or an enrolled person rightly?"""

    strangers: list[list[bool]] = field(default_factory=list)
    genuine: list[list[bool]] = field(default_factory=list)


def named(gallery: Gallery, probe: Sequence[Any], rate: float | None) -> str | None:
    """A refused probe names no one."""
    with suppress(MixedPeople, NothingUsable):
        return gallery.identify(probe, top_k=1, false_match_rate=rate).subject
    return None


def measure(
    client: Client, population: Population, subjects: int, sizes: tuple[int, int], strangers: int
) -> Named:
    """`sizes` are the photos in an enrolled set and in a probe, which never share one."""
    rng, result = np.random.default_rng(0), Named()
    while len(result.strangers) < strangers:
        order = rng.permutation(list(population.enrolled)).tolist()
        inside = order[: min(subjects, 2 * len(order) // 3)]
        gallery = new_gallery(client, **population.settings)
        if filler := list(population.filler.items())[: subjects - len(inside)]:
            gallery.import_(lines(dict(filler)))
        probes = {}
        for name in order:
            own, others = population.enrolled[name], population.probes[name]
            places = rng.permutation(len(own))
            if name in inside:
                with suppress(MixedPeople, NothingUsable):
                    gallery.enroll(name, [own[place] for place in places[: sizes[0]]])
            places = places if len(others) == len(own) else rng.permutation(len(others))
            probes[name] = [others[place] for place in places[-sizes[1] :]]
        for name in order[len(inside) :][:STRANGERS_A_DRAW]:
            result.strangers.append([bool(each) for each in _at_each_rate(gallery, probes[name])])
        for name in inside[:GENUINE_A_DRAW]:
            result.genuine.append([each == name for each in _at_each_rate(gallery, probes[name])])
        gallery.erase()
    return result


def _at_each_rate(gallery: Gallery, probe: Sequence[Any]) -> Iterator[str | None]:
    """Whoever is unknown at one rate is not sent again at a stricter one."""
    subject: str | None = "anyone"
    for rate in RATES:
        yield (subject := subject and named(gallery, probe, rate))


def wrong_photo(client: Client, sets: Sets, draws: int) -> tuple[float, float]:
    """Three photos of a subject and one of a stranger are enrolled, for half of the people.

    Returns how often the stranger's other photos then pass for the subject, even at a rate of 1%,
    and the share of the subjects' own photos that were dropped.
    """
    rng, passed, dropped = np.random.default_rng(0), [], []
    for _ in range(draws):
        gallery = new_gallery(client)
        pairs = rng.permutation(list(sets))[: len(sets) // 2 * 2].reshape(-1, 2).tolist()
        for subject, stranger in pairs:
            own, other = (
                [sets[name][place] for place in rng.permutation(len(sets[name]))]
                for name in (subject, stranger)
            )
            try:
                reports = gallery.enroll(subject, [*own[:3], other[0]]).inputs
            except MixedPeople:
                dropped += [True] * 3
                continue
            dropped += [report.status == "other_person" for report in reports[:3]]
            passed.append(False)
            with suppress(MixedPeople):
                answer = gallery.verify(subject, other[1:4], false_match_rate=RATES[0])
                passed[-1] = answer.decision == "match"
    return float(np.mean(passed)), float(np.mean(dropped))


Case = tuple[str, Population, int, tuple[int, int]]


def of_photos(photos: Mapping[str, Sequence[Photo]], **more: Any) -> Population:
    return Population(Embeddings(more.get("crop", "detect")).by_name(photos), photos, more)


def thinned(photos: Sets, step: int) -> Sets:
    return {name: own[number % step :: step] for number, (name, own) in enumerate(photos.items())}


def lfw_cases() -> Iterator[Case]:
    photos, embeddings = datasets.lfw_sets(), Embeddings()
    filler = embeddings.by_name(people.lfw_singles(fitted=False))
    lfw = Population(embeddings.by_name(photos), photos, filler=filler)
    for subjects in (10, 100, 1000):
        yield from (("LFW", lfw, subjects, (4, size)) for size in (1, 3))


def other_cases() -> Iterator[Case]:
    yale = of_photos(thinned(datasets.yale(), 3))
    yield from (("Yale", yale, 3, (4, 1)), ("Yale", yale, 10, (1, 1)))
    yield from (("Yale", yale, 20, (10, 1)), ("Yale", yale, 20, (10, 3)))
    pie = of_photos(thinned(datasets.pie_people("lights_off"), 3))
    yield from (("PIE", pie, 3, (4, 1)), ("PIE", pie, 30, (4, 3)))
    yield "Pointing'04", of_photos(thinned(datasets.pointing(), 3)), 4, (10, 1)
    frontals, profiles = people.cfp(fitted=False)
    yield "CFP, profile probes", Population(Embeddings().by_name(frontals), profiles), 100, (5, 3)
    lfw = datasets.lfw_sets()
    yield "LFW, full rank", of_photos(lfw, rank="full"), 30, (4, 3)
    tiny = {name: [spoiled(photo, "tiny") for photo in own[:4]] for name, own in lfw.items()}
    yield "LFW, 17-pixel faces", of_photos(tiny), 30, (3, 1)
    yield (
        "Yale, `crop: aligned`",
        of_photos(thinned(datasets.yale(), 10), crop="aligned"),
        3,
        (4, 1),
    )


def space_cases() -> Iterator[Case]:
    yale, pie = datasets.yale(), datasets.pie_people("lights_off")
    pixels = {"space": "pixels", "crop": "aligned"}
    yield "`pixels`, Yale", Population(yale, yale, pixels), 15, (10, 10)
    yield "`pixels`, Yale", Population(yale, yale, pixels), 15, (1, 1)
    yield "`pixels`, PIE", Population(pie, pie, pixels), 30, (10, 3)
    lfw = datasets.lfw_sets()
    yield "`invariant`, LFW", Population(lfw, lfw, {"space": "invariant"}), 15, (4, 1)
    vectors = Embeddings().by_name(lfw)
    settings = {"space": "vectors", "dimension": 128}
    yield "`vectors`, LFW embeddings", Population(vectors, vectors, settings), 15, (4, 3)


def report(client: Client, cases: Iterator[Case], strangers: int) -> None:
    def row(label: str, population: Population, subjects: int, sizes: tuple[int, int]) -> list[Any]:
        found = measure(client, population, subjects, sizes, strangers)
        shares = [*np.mean(found.strangers, axis=0), *np.mean(found.genuine, axis=0)]
        return [label, subjects, "{} : {}".format(*sizes), *shares]

    named_at = [f"{who} at {rate:.1%}" for who in ("strangers", "enrolled") for rate in RATES]
    header = ["data", "subjects", "photos", *named_at]
    table(f"Probes named, of {strangers} strangers", header, (row(*case) for case in cases))


def report_wrong_photo(client: Client) -> None:
    sets = {
        "LFW": datasets.lfw_sets(),
        "CFP frontal": people.cfp(fitted=False)[0],
        "Yale": thinned(datasets.yale(), 3),
    }
    rows = (
        [label, *wrong_photo(client, Embeddings().by_name(photos), draws=1200 // len(photos))]
        for label, photos in sets.items()
    )
    table("One wrong photo in four", ["data", "stranger passes", "own photos dropped"], rows)


def main() -> None:
    with serving() as client:
        parts = {
            "lfw": lambda: report(client, lfw_cases(), strangers=600),
            "others": lambda: report(client, other_cases(), strangers=200),
            "spaces": lambda: report(client, space_cases(), strangers=200),
            "wrong-photo": lambda: report_wrong_photo(client),
        }
        for name in sys.argv[1:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
