"""The minimal angle beside other ways to score two sets: python -m benchmarks.accuracy

Every method gets the same mapped embeddings, qualities and draws, no set is screened, and each
method's threshold is chosen afterwards. So this compares the scores alone.
"""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.conditions import angles_between, vectors_of
from benchmarks.harness import table
from facespan.decisions.trials import Trial
from facespan.models.cards import DEFAULT_MODEL, default_card
from facespan.subspace.angles import Angles
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate, unit
from testkit.embeddings import Vectors, with_faces

Sets = Sequence[Vectors]
"""Each row is as long as its face's quality."""
Method = Callable[[Sets, Sets], Angles]
"""From enrolled sets and probes to angles (probes, subjects)."""

RATE = 0.01
DRAWS = 20


def nearest_pair(enrolled: Sets, probes: Sets) -> Angles:
    photos = unit(np.stack(enrolled))
    return _angles(np.array([(photos @ unit(probe).T).max(axis=(1, 2)) for probe in probes]))


def mean_vector(enrolled: Sets, probes: Sets) -> Angles:
    return weighted_mean([*map(unit, enrolled)], [*map(unit, probes)])


def weighted_mean(enrolled: Sets, probes: Sets) -> Angles:
    """Faces weigh by their squared quality, as they do in a basis."""
    subjects, means = (
        unit((sets * np.linalg.norm(sets, axis=2, keepdims=True)).sum(axis=1))
        for sets in (np.stack(enrolled), np.stack(probes))
    )
    return _angles(means @ subjects.T)


def minimal_angle(enrolled: Sets, probes: Sets) -> Angles:
    return angles_between(*([subspace(own) for own in sets] for sets in (probes, enrolled)))


def subspace(vectors: Vectors) -> Subspace:
    qualities = np.linalg.norm(vectors, axis=1)
    return estimate(SampleSet.of(vectors, qualities), BasisRule(by_quality=True))


def mapped(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return default_card().scores.mapper.map(vectors)[0] * lengths


def _angles(cosines: Angles) -> Angles:
    return np.arccos(cosines.clip(-1, 1))


METHODS: dict[str, Method] = {
    "nearest pair": nearest_pair,
    "mean vector": mean_vector,
    "mean weighted by quality": weighted_mean,
    "minimal angle": minimal_angle,
}


def misses(
    enrolled: Sets, probes: Sets | None, sizes: tuple[int, int], draws: int = DRAWS
) -> dict[str, float]:
    """Each method's misses at the threshold that names 1% of strangers.

    Without `probes`, they are other photos from `enrolled`.
    """
    rng, tables = np.random.default_rng(0), {name: [] for name in METHODS}
    enrolled, probes = [*map(mapped, enrolled)], probes and [*map(mapped, probes)]
    for _ in range(draws):
        shuffled = [rng.permutation(with_faces(own)) for own in enrolled]
        others = shuffled if probes is None else [rng.permutation(with_faces(o)) for o in probes]
        sides = [own[: sizes[0]] for own in shuffled], [own[-sizes[1] :] for own in others]
        for name, method in METHODS.items():
            tables[name].append(method(*sides))
    return {name: Trial.of(np.stack(each)).identifying(RATE)[1] for name, each in tables.items()}


def main() -> None:
    frontals, profiles, lfw, yale = (
        vectors_of(name, DEFAULT_MODEL) for name in ("CFP frontal", "CFP profile", "LFW", "Yale")
    )
    tasks = [
        ("CFP, frontal against profile", frontals, profiles, (5, 3)),
        ("CFP, frontal against profile", frontals, profiles, (5, 1)),
        ("LFW", lfw, None, (4, 1)),
        ("Yale", yale, None, (4, 1)),
        ("Yale", yale, None, (4, 3)),
    ]
    rows = (
        [label, len(own), "{} : {}".format(*sizes), *misses(own, others, sizes).values()]
        for label, own, others, sizes in tasks
    )
    table("Misses where 1% of strangers are named", ["data", "people", "photos", *METHODS], rows)


if __name__ == "__main__":
    main()
