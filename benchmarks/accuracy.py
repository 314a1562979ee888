"""Facespan beside two common ways to score sets, on the same embeddings.

python -m benchmarks.accuracy
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from benchmarks import datasets, people
from benchmarks.decisions import thinned
from benchmarks.embeddings import Embeddings, Vectors, with_faces
from benchmarks.harness import serving, table
from facespan.client import Client
from facespan.decisions.trials import Trial
from facespan.errors import MixedPeople, NothingUsable
from facespan.subspace.angles import Angles
from facespan.subspace.basis import unit
from tests.conftest import new_gallery

Sets = Sequence[Vectors]
Method = Callable[[Sets, Sets], Angles]
"""From enrolled sets and probes to angles (probes, subjects), infinite where one is refused."""

RATE = 0.01
DRAWS = 20


def nearest_pair(enrolled: Sets, probes: Sets) -> Angles:
    photos = unit(np.stack(enrolled))
    return _angles(np.array([(photos @ unit(probe).T).max(axis=(1, 2)) for probe in probes]))


def mean_vector(enrolled: Sets, probes: Sets) -> Angles:
    subjects, means = (unit(unit(np.stack(sets)).sum(axis=1)) for sets in (enrolled, probes))
    return _angles(means @ subjects.T)


def _angles(cosines: Angles) -> Angles:
    return np.arccos(cosines.clip(-1, 1))


def through(client: Client) -> Method:
    def facespan(enrolled: Sets, probes: Sets) -> Angles:
        gallery, angles = new_gallery(client), np.full((len(probes), len(enrolled)), np.inf)
        for number, vectors in enumerate(enrolled):
            with suppress(MixedPeople, NothingUsable):
                gallery.enroll(str(number), vectors)
        for row, probe in zip(angles, probes, strict=True):
            with suppress(MixedPeople, NothingUsable):
                # Only the nearest rival counts, and a subject that is not among these is missed.
                for each in gallery.identify(probe, top_k=2).candidates:
                    row[int(each.subject)] = each.angle
        gallery.erase()
        return angles

    return facespan


def misses(
    methods: Mapping[str, Method],
    enrolled: Sets,
    probes: Sets | None,
    sizes: tuple[int, int],
    draws: int,
) -> dict[str, float]:
    """Each method's misses at the threshold that names 1% of strangers.

    Without `probes`, they are other photos from `enrolled`. Every method gets the same draws.
    """
    rng, tables = np.random.default_rng(0), {name: [] for name in methods}
    for _ in range(draws):
        shuffled = [rng.permutation(own) for own in enrolled]
        others = shuffled if probes is None else [rng.permutation(own) for own in probes]
        sides = [own[: sizes[0]] for own in shuffled], [own[-sizes[1] :] for own in others]
        for name, method in methods.items():
            tables[name].append(method(*sides))
    return {name: Trial.of(np.stack(each)).identifying(RATE)[1] for name, each in tables.items()}


def all_methods(client: Client) -> dict[str, Method]:
    return {"nearest pair": nearest_pair, "mean vector": mean_vector, "Facespan": through(client)}


def main() -> None:
    embed = Embeddings().of_people
    frontals, profiles = embed(datasets.cfp_frontals()), embed(datasets.cfp_profiles())
    unfitted = slice(people.CFP_FITTED, None)
    yale = [with_faces(own) for own in embed(thinned(datasets.yale(), 3))]
    tasks = [
        # Angles do not depend on the prior, so here the people that it was fitted on can count.
        ("CFP, frontal against profile", frontals, profiles, (5, 3)),
        ("the same, without the prior's people", frontals[unfitted], profiles[unfitted], (5, 3)),
        ("CFP, frontal against profile", frontals, profiles, (5, 1)),
        ("LFW", embed(datasets.lfw_sets()), None, (4, 1)),
        ("Yale", yale, None, (4, 1)),
        ("Yale", yale, None, (4, 3)),
    ]
    with serving() as client:
        methods = all_methods(client)
        rows = (
            [label, len(own), f"{k} : {n}", *misses(methods, own, others, (k, n), DRAWS).values()]
            for label, own, others, (k, n) in tasks
        )
        table(
            "Misses where 1% of strangers are named", ["data", "people", "photos", *methods], rows
        )


if __name__ == "__main__":
    main()
