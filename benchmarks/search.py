"""What a search finds in an archive, and how often it lists a wrong match, over HTTP.

python -m benchmarks.search

Each photo in turn is the probe, at the default settings. Nobody here is in the model card's fit.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from benchmarks.harness import serving, table
from facespan.client import Client, Vectors
from testkit import datasets, people
from testkit.appearances import appearance_of
from testkit.embeddings import Embeddings, Photo
from testkit.live import new_gallery
from testkit.spoiling import spoiled

People = Mapping[str, Sequence[Photo]]

HEADER = [
    *("archive", "photos", "searches", "like the probe", "profiles"),
    *("profiles, with `possible`", "searches with a wrong match", "strangers in `possible`"),
]


def measure(
    client: Client, embeddings: Embeddings, probed: People, profiles: People | None = None
) -> list[object]:
    """A photo in which no face is found is no probe, and counts as missed."""
    photos = {
        (str(person), kind, str(number)): vector
        for kind, each in {"probed": probed, "profile": profiles}.items()
        if each
        for person, own in enumerate(embeddings.of_people(each))
        for number, vector in enumerate(own)
    }
    qualities = {key: float(np.linalg.norm(vector)) for key, vector in photos.items()}
    archive = new_gallery(client, archive=True)
    archive.add_appearances(
        appearance_of(" ".join(key), photos[key], qualities[key])
        for key in photos
        if qualities[key]
    )
    alike, turned, turned_or_possible, wrong, strangers = [], [], [], [], []
    for probe in (key for key in photos if key[1] == "probed" and qualities[key]):
        answer = archive.search(Vectors([photos[probe]], qualities=[qualities[probe]]))
        matches, possible = (
            {tuple(each.subject.split()) for each in found}
            for found in (answer.matches, answer.possible)
        )
        own = {key for key in photos if key[0] == probe[0]}
        alike += [key in matches for key in own - {probe} if key[1] == "probed"]
        turned += [key in matches for key in own if key[1] == "profile"]
        turned_or_possible += [key in matches | possible for key in own if key[1] == "profile"]
        wrong.append(bool(matches - own))
        strangers.append(len(possible - own))
    shares = [np.mean(each) if each else "" for each in (alike, turned, turned_or_possible)]
    return [len(photos), len(wrong), *shares, sum(wrong), f"{np.mean(strangers):.1f}"]


def rows(client: Client, embeddings: Embeddings) -> Iterator[list[object]]:
    frontals, profiles = people.cfp(fitted=False)
    for count in len(frontals), 15, 5:
        some = (dict(islice(each.items(), count)) for each in (frontals, profiles))
        yield [f"CFP, {count} people", *measure(client, embeddings, *some)]
    lfw = datasets.lfw_sets()
    yield [f"LFW, {len(lfw)} people", *measure(client, embeddings, lfw)]
    for condition in "small, round sunglasses", "blue mask", "blurred":
        poor = {name: [spoiled(photo, condition) for photo in lfw[name]] for name in lfw}
        yield [f"the same, all: {condition}", *measure(client, embeddings, poor)]


if __name__ == "__main__":
    with serving() as served:
        table("Search", HEADER, rows(served, Embeddings()))
