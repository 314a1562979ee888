"""Mappers on the network's vectors, through the API, on people whom no fit has seen.

    python -m benchmarks.rigs [features] [rigs]

`features` compares the default features with the network's own vectors. `rigs` trains a mapper on
the first half of a rig's people, and tests it on the second half.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.harness import serving, table
from facespan.client import Client
from facespan.client.gallery import Gallery
from facespan.client.sets import Vectors
from facespan.invariance.metrics import rank1
from testkit import datasets, people, rigs
from testkit.embeddings import Photo
from testkit.live import new_gallery
from testkit.spoiling import spoiled

RIGS = {"PIE frontal": rigs.pie_frontal, "PIE five cameras": rigs.pie, "Yale": rigs.yale}
SHOTS_EACH, ENROLLED_EACH = 20, 4
LOOSE_RATE = 0.01  # A few hundred strangers cannot show that the default rate is kept.


class Faces(NamedTuple):
    vectors: np.ndarray
    """The network's own."""
    people: np.ndarray
    qualities: np.ndarray

    def take(self, which) -> "Faces":
        return Faces(*(column[which] for column in self))

    def as_set(self) -> Vectors:
        return Vectors(self.vectors, qualities=self.qualities)

    def errors(self, client: Client, **options) -> tuple[float, float]:
        """Of rank-1 with one image enrolled: on these vectors, and on their features."""
        batches = np.array_split(self.vectors, 1 + len(self.vectors) // 500)
        features = [f.vector for each in batches for f in client.features(each, **options).features]
        return tuple(1 - rank1(np.float32(v), self.people) for v in (self.vectors, features))


def embed(client: Client, photos: Sequence[Sequence[Photo]], crop: str = "detect") -> Faces:
    """The most prominent face of each photo that has one."""
    owners = [person for person, own in enumerate(photos) for _ in own]
    found = client.faces([photo for own in photos for photo in own], crop=crop).faces
    first = {each.index: each for each in reversed(found)}
    numbers = np.unique([owners[index] for index in first], return_inverse=True)[1]
    vectors, qualities = zip(*((each.vector, each.quality) for each in first.values()), strict=True)
    return Faces(np.array(vectors), numbers, np.array(qualities))


def _data_sets() -> Iterator[tuple[str, Mapping[str, Sequence[Photo]]]]:
    lfw, (frontals, profiles) = datasets.lfw_sets(), people.cfp(fitted=False)
    yield "LFW", {name: own[:4] for name, own in lfw.items()}
    ways = ("sunglasses", "blue mask", "blurred", "dark")
    yield (
        "LFW: one clean photo, and one each in sunglasses, masked, blurred and dark",
        {name: [own[4], *map(spoiled, own, ways)] for name, own in lfw.items()},
    )
    yield "CFP: 2 frontal, 2 profile", {n: frontals[n][:2] + profiles[n][:2] for n in frontals}
    yield "Yale", people.thinned(datasets.yale(), 5)
    yield "PIE, frontal", people.thinned(datasets.pie_people("lights_off"), 4)
    yield "Pointing'04", people.thinned(datasets.pointing(), 4)
    folders = sorted(each for each in (datasets.DATA / "sunglasses").iterdir() if each.is_dir())
    yield "CMU, half in real sunglasses", {each: sorted(each.glob("*.jpg")) for each in folders}


def default_features(client: Client) -> None:
    def rows() -> Iterator[Sequence[object]]:
        for name, photos in _data_sets():
            faces = embed(client, list(photos.values()))
            named = (f"{1 - each:.2%}" for each in faces.errors(client))
            yield name, faces.people.max() + 1, len(faces.people), *named

    header = ["data", "people", "faces", "the network's vectors", "the default features"]
    table("Named at rank 1, with one image of each person enrolled", header, rows())


def decisions(galleries: Sequence[Gallery], probes: Faces) -> list[str]:
    """Each gallery has every so many of the people. All the others are strangers to it."""
    known, strangers = [], []
    for part, gallery in enumerate(galleries):
        for place, person in enumerate(probes.people):
            answer = gallery.identify(probes.take([place]).as_set())
            if person % len(galleries) == part:
                known.append(answer.subject == str(person))
            else:
                chance = min(each.false_match_chance for each in answer.candidates)
                strangers.append((answer.subject is not None, chance <= LOOSE_RATE))
    named, loosely = np.sum(strangers, axis=0)
    return [f"{1 - np.mean(known):.0%}", f"{named} and {loosely} of {len(strangers)}"]


def rig_row(client: Client, name: str, rig: rigs.Rig, crop: str) -> Sequence[object]:
    fitted, tested = rig[: len(rig) // 2], rig[len(rig) // 2 :]
    mapper = rigs.train(client, name, fitted, crop).wait().mapper
    faces = embed(client, [[shot.file for shot in own] for own in tested], crop)
    raw, mapped = faces.errors(client, mapper=mapper, crop=crop)

    galleries = [new_gallery(client, crop=crop) for _ in range(2)]
    is_probe = np.ones(len(faces.people), bool)
    for person in np.unique(faces.people):
        enrolled = np.flatnonzero(faces.people == person)[:ENROLLED_EACH]
        galleries[person % 2].enroll(str(person), faces.take(enrolled).as_set(), force=True)
        is_probe[enrolled] = False
    before = decisions(galleries, faces.take(is_probe))
    for gallery in galleries:
        gallery.use_mapper(mapper)
    after = decisions(galleries, faces.take(is_probe))
    return name, raw, mapped, f"{1 - mapped / raw:.0%}", *before, *after


def trained_mappers(client: Client) -> None:
    def rows() -> Iterator[Sequence[object]]:
        for name, load in RIGS.items():
            yield rig_row(client, f"{name}, stretched", load(SHOTS_EACH, placed=False), "aligned")
            yield rig_row(client, f"{name}, placed", load(SHOTS_EACH, placed=True), "aligned")
            yield rig_row(client, f"{name}, detected", load(SHOTS_EACH, placed=False), "detect")

    header = ["rig", "rank-1 errors: raw", "mapped", "errors removed"]
    header += [
        f"{when}: {what}" for when in ("before", "after") for what in ("missed", "strangers")
    ]
    table("A mapper for the rig. Strangers are named at the rates 0.1% and 1%", header, rows())


if __name__ == "__main__":
    parts = {"features": default_features, "rigs": trained_mappers}
    with serving() as served:
        for wanted in sys.argv[1:] or parts:
            parts[wanted](served)
