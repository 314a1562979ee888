"""Fit the embedding space's prior: python -m benchmarks.fit_prior [DATA_FOLDER]"""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from benchmarks import datasets, people
from benchmarks.datasets import DATA
from benchmarks.embeddings import Embeddings, Photo, Vectors, with_faces
from facespan.subspace import prior
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate
from facespan.subspace.tail import Scores, Tail, to_score
from facespan.vision.models import DETECTOR_FINGERPRINT, EMBEDDER_FINGERPRINT

OUTPUT = Path(prior.__file__).with_name("embedding_prior.json")
RANKS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
# The tail is read off at these shares, and continued with the slope between the last two.
SHARES = (0.5, 0.3, 0.1, 0.03, 0.01, 0.001)
DRAWS = 10
SETS_A_SIDE = 60
# LFW photos shrunk to these sides have faces of 12 to 22 pixels.
TINY_SIDES = (28, 36, 48)
DIGITS = 4


def span(vectors: Vectors, rank: int) -> Subspace:
    return estimate(SampleSet.of(vectors), BasisRule(rank, by_quality=True))


def scores(lefts: list[Subspace], rights: list[Subspace]) -> Scores:
    panel = Panel([right.basis for right in rights])
    return to_score(panel.minimal_angles([left.basis for left in lefts]))


def strangers(sets: list[Vectors], size: int, rng: np.random.Generator) -> Scores:
    """Scores between different people, each a rank-1 basis of `size` random photos."""
    found = []
    for _ in range(DRAWS):
        sides = [[span(rng.permutation(own)[:size], 1) for own in sets] for _ in range(2)]
        found.append(scores(*sides)[~np.eye(len(sets), dtype=bool)])
    return np.concatenate(found)


def fit_centres(singles: Vectors, rng: np.random.Generator) -> Scores:
    """Few people have 32 photos, so sets mix people. Those come closer than one person's."""
    left, right = (
        [
            [span(rng.choice(half, rank, replace=False), rank) for _ in range(SETS_A_SIDE)]
            for rank in RANKS
        ]
        for half in np.array_split(singles, 2)
    )
    centres = np.array([[scores(a, b).mean() for b in right] for a in left])
    return np.asarray((centres + centres.T) / 2)


def fit_tail(populations: list[Scores], centre: float) -> Tail:
    """At each share, the worst of the populations."""
    quantiles = [np.quantile(population, 1 - np.array(SHARES)) for population in populations]
    excesses = np.max(quantiles, axis=0) - centre
    scale = (excesses[-1] - excesses[-2]) / np.log(SHARES[-2] / SHARES[-1])
    return Tail(SHARES, tuple(excesses.round(DIGITS)), round(scale, DIGITS))


def fit_averaging_gain(sets: list[Vectors], rng: np.random.Generator) -> float:
    size = min(map(len, sets))
    single, averaged = (np.quantile(strangers(sets, n, rng), 0.99) for n in (1, size))
    return float((averaged / single - 1) / (2 * prior.averaging(span(sets[0][:size], 1))))


def fit_poor_gain(sets: list[Vectors], centre: float, tail: Tail) -> float:
    """How far poor photos pass the good ones' rarest fitted score, for the quality they lack."""
    faces = [span(vector[None], 1) for own in sets for vector in own]
    owners = np.repeat(np.arange(len(sets)), [len(own) for own in sets])
    rare = np.quantile(scores(faces, faces)[owners[:, None] != owners], 1 - SHARES[-1])
    qualities = np.array([face.quality for face in faces])
    lack = replace(tail, poor_gain=1).widening(qualities[:, None], qualities).mean() - 1
    return float((rare / (centre + tail.excess(SHARES[-1])) - 1) / lack)


def tiny(photo: Path, side: int) -> bytes:
    with Image.open(photo) as image:
        return datasets.png(np.asarray(image.convert("L").resize((side, side)).resize(image.size)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=DATA)
    data = parser.parse_args().data
    embeddings, rng = Embeddings(), np.random.default_rng(0)

    def embedded(photos: Mapping[str, Sequence[Photo]]) -> list[Vectors]:
        return [with_faces(own) for own in embeddings.of_people(photos) if own.any()]

    lfw = people.lfw_singles(data, fitted=True)
    singles = embedded({photo.name: [photo] for photo in lfw})
    frontals, profiles = map(embedded, people.cfp(data, fitted=True))
    shrunk = embedded({p.name: [tiny(p, side)] for p, side in zip(lfw, cycle(TINY_SIDES))})
    pie = datasets.pie_frontal(data)["lights_off"]
    harsh = embedded({str(i): [*map(datasets.png, own[i % 3 :: 3])] for i, own in enumerate(pie)})

    centres = fit_centres(np.concatenate(singles), rng)
    tail = fit_tail([strangers(sets, 1, rng) for sets in (singles, frontals)], centres[0, 0])
    # The median, since the worst kind of poor photo would set a bar that the others never reach.
    poor_gain = median(fit_poor_gain(s, centres[0, 0], tail) for s in (profiles, shrunk, harsh))
    fitted = prior.Prior(
        ranks=RANKS,
        centres=centres.round(DIGITS).tolist(),
        tail=replace(tail, poor_gain=round(poor_gain, DIGITS)),
        averaging_gain=round(fit_averaging_gain(frontals, rng), DIGITS),
    )
    made_with = {"detector": DETECTOR_FINGERPRINT, "embedder": EMBEDDER_FINGERPRINT}
    OUTPUT.write_text(json.dumps({"made_with": made_with, "prior": asdict(fitted)}) + "\n")
    print(f"Wrote {OUTPUT.name} from {len(singles) + len(frontals) + len(harsh)} people.")


if __name__ == "__main__":
    main()
