"""Fit the embedding space's prior: python -m benchmarks.fit_prior"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks import datasets, people
from benchmarks.datasets import People
from benchmarks.embeddings import Embeddings, Photo, Vectors, with_faces
from benchmarks.spoiling import CROPS, SPOILERS, cropped, spoiled
from facespan.decisions import prior
from facespan.decisions.tail import Scores, Tail, to_score
from facespan.models.files import DETECTOR_FINGERPRINT, EMBEDDER_FINGERPRINT
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate, unit

OUTPUT = Path(prior.__file__).with_name("embedding_prior.json")
RANKS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
# The tail is read off at these shares, and continued with the slope between the last two.
SHARES = (0.5, 0.3, 0.1, 0.03, 0.01, 0.001)
DRAWS = 10
SETS_A_SIDE = 60
POOR_SHARE = 0.01
POWERS = np.arange(101) / 10
# The data sets share some celebrities. Two different people next to never reach this cosine.
SAME_PERSON = 0.54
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


def fit_poor_power(kinds: list[list[Vectors]], centre: float, tail: Tail) -> float:
    """The least widening that keeps poor photos to POOR_SHARE, on average over their kinds."""

    def passing(sets: list[Vectors]) -> list[float]:
        faces = [span(vector[None], 1) for own in sets for vector in own]
        owners = np.repeat(np.arange(len(sets)), [len(own) for own in sets])
        qualities = np.array([face.quality for face in faces])
        ratios = scores(faces, faces) / (centre + tail.excess(POOR_SHARE))
        widenings = (
            replace(tail, poor_power=power).widening(qualities[:, None], qualities)
            for power in POWERS
        )
        return [(ratios > widening)[owners[:, None] != owners].mean() for widening in widenings]

    return float(POWERS[np.mean([passing(sets) for sets in kinds], axis=0) <= POOR_SHARE][0])


def untested(fitted: Mapping[str, Vectors], tested: Vectors) -> list[str]:
    """The people who are not also among those tested, under another name."""
    alike = portraits(list(fitted.values())) @ tested.T > SAME_PERSON
    return [name for name, row in zip(fitted, alike, strict=True) if not row.any()]


def portraits(sets: Sequence[Vectors]) -> Vectors:
    return unit(np.stack([own.sum(axis=0) for own in sets])).astype(np.float32)


def main() -> None:
    detected, aligned, rng = Embeddings(), Embeddings("aligned"), np.random.default_rng(0)
    tested = (datasets.lfw_sets(), people.lfw_singles(fitted=False), people.cfp(fitted=False)[0])
    tested_faces = portraits([own for each in tested for own in detected.of_people(each)])

    def kept(photos: People) -> People:
        return {name: photos[name] for name in untested(detected.by_name(photos), tested_faces)}

    def embedded(photos: Mapping[str, Sequence[Photo]], by: Embeddings = detected) -> list[Vectors]:
        return [with_faces(own) for own in by.of_people(photos) if own.any()]

    lfw, cfp = kept(people.lfw_singles(fitted=True)), kept(people.cfp(fitted=True)[0])
    singles, frontals = embedded(lfw), embedded(cfp)
    profiles = embedded({name: people.cfp(fitted=True)[1][name] for name in cfp})
    centres = fit_centres(np.concatenate(singles), rng)
    tail = fit_tail([strangers(sets, 1, rng) for sets in (singles, frontals)], centres[0, 0])

    half = {name: photos[0] for name, photos in list(lfw.items())[::2]}
    poor = {
        "detect": [profiles]
        + [embedded({n: [spoiled(p, how)] for n, p in half.items()}) for how in SPOILERS],
        "aligned": [embedded({name: photos[:3] for name, photos in cfp.items()}, aligned)]
        + [embedded({n: [cropped(p, box)] for n, p in half.items()}, aligned) for box in CROPS],
    }
    powers = {crop: fit_poor_power(kinds, centres[0, 0], tail) for crop, kinds in poor.items()}
    fitted = prior.Prior(
        ranks=RANKS,
        centres=centres.round(DIGITS).tolist(),
        tail=tail,
        averaging_gain=round(fit_averaging_gain(frontals, rng), DIGITS),
    )
    document = {
        "made_with": {"detector": DETECTOR_FINGERPRINT, "embedder": EMBEDDER_FINGERPRINT},
        "prior": asdict(fitted),
        "poor_powers": powers,
    }
    OUTPUT.write_text(json.dumps(document) + "\n")
    print(f"Wrote {OUTPUT.name} from {len(lfw)} LFW and {len(cfp)} CFP people. Powers: {powers}")


if __name__ == "__main__":
    main()
