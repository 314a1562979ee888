"""Strangers named and subjects missed under each condition, beside the best possible.

python -m benchmarks.conditions [sface] [mobilefacenet]

It runs the server's decision code on cached embeddings, which allows a thousand trials a cell.
Sets are not screened. `benchmarks.decisions` measures fewer cases over HTTP.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from typing import Self

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import table
from facespan.decisions import matching
from facespan.decisions.fitting import fit_statistics
from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.matching import ONE_AGAINST_MANY, ONE_AGAINST_ONE, Criterion
from facespan.decisions.scores import CONSIDERED
from facespan.decisions.statistics import ScoreStatistics
from facespan.decisions.trials import Trial, interval
from facespan.models.cards import DEFAULT_MODEL, default_card
from facespan.subspace.angles import Panel
from facespan.subspace.basis import SampleSet, Subspace, estimate, unit
from testkit import datasets, people
from testkit.embeddings import SECOND_MODEL, Embeddings, Vectors, embedder, with_faces
from testkit.spoiling import POOR_PROBES, SPOILERS, spoiled

RATES = (ONE_AGAINST_MANY, 0.01)
# Galleries are drawn until a cell has this many strangers, and a gallery is tried by at most so
# many, so that a small one's luck does not decide the cell.
STRANGERS, STRANGERS_A_GALLERY = 1000, 125
# The cell in which misses are counted gets more, since the best threshold rests on its nearest few.
STRANGERS_FOR_BEST = 3000
DRAWS = 24
# The data sets share some celebrities. Two different people next to never reach this cosine.
SAME_PERSON = 0.54


@dataclass(frozen=True)
class Draw:
    """One enrolled set and one probe of each person."""

    enrolled: list[Subspace]
    probes: list[Subspace]
    people: Sequence[int]


def subspace(statistics: ScoreStatistics, vectors: Vectors) -> Subspace:
    return estimate(SampleSet.of(vectors, np.linalg.norm(vectors, axis=1)), statistics.rule())


def draw(
    statistics: ScoreStatistics,
    enrolled: Sequence[Vectors],
    probes: Sequence[Vectors],
    sizes: tuple[int, int],
    seed: int,
) -> Draw:
    """Lists of equal length are of the same photos, and no photo is used on both sides."""
    rng, lefts, rights, found = np.random.default_rng(seed), [], [], []
    for person, (own, other) in enumerate(zip(enrolled, probes, strict=True)):
        order = rng.permutation(len(own))
        left = with_faces(own[order[: sizes[0]]])
        order = order if len(other) == len(own) else rng.permutation(len(other))
        right = with_faces(other[order[-sizes[1] :]])
        if len(left) and len(right):
            lefts.append(subspace(statistics, left))
            rights.append(subspace(statistics, right))
            found.append(person)
    return Draw(lefts, rights, found)


def angles_between(probes: Sequence[Subspace], subjects: Sequence[Subspace]) -> NDArray[np.float64]:
    return Panel([each.basis for each in subjects]).minimal_angles([each.basis for each in probes])


def compare(statistics: ScoreStatistics, draws: Sequence[Draw]) -> tuple[float, float]:
    """The shares of impostor pairs that match and of genuine pairs that do not, by default."""
    model, matched, missed = ImpostorModel(statistics), [], []
    for each in draws:
        angles = angles_between(each.probes, each.enrolled)
        passes = np.zeros(angles.shape, bool)
        for row, probe in enumerate(each.probes):
            pairs = matching.compare(model, probe, each.enrolled, angles[row])
            passes[row, pairs.decide(Criterion(ONE_AGAINST_ONE)).passing] = True
        own = np.eye(len(passes), dtype=bool)
        matched.append(passes[~own])
        missed.append(~passes[own])
    return np.concatenate(matched).mean(), np.concatenate(missed).mean()


def search(
    model: ImpostorModel,
    probe: Subspace,
    gallery: Sequence[Subspace],
    angles: NDArray[np.float64],
    ranked: NDArray[np.intp],
) -> list[list[int]]:
    """At each rate, the subjects that match, of those that are `ranked` by their angles."""
    nearest = ranked[:CONSIDERED]
    pairs = matching.compare(model, probe, [gallery[place] for place in nearest], angles[nearest])
    found = pairs.as_search(len(ranked))
    return [nearest[found.decide(Criterion(rate)).matches].tolist() for rate in RATES]


@dataclass
class Strangers:
    """Tries by strangers. The same two look-alikes meet in many, so errors are not independent."""

    tries: int = 0
    named: Counter[frozenset[int]] = field(default_factory=Counter)
    """How often at the default rate, by the pair of people."""
    loosely: int = 0

    def add(self, stranger: int, found: Sequence[Sequence[int]]) -> None:
        """`found` has the people that match at each rate."""
        self.tries += 1
        self.named.update(frozenset((stranger, person)) for person in found[0][:1])
        self.loosely += bool(found[1])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.tries + other.tries, self.named + other.named, self.loosely + other.loosely
        )

    def interval(self) -> tuple[float, float]:
        """Each pair counts as one error, among as many times fewer tries."""
        repeats = self.named.total() / len(self.named) if self.named else 1
        return interval(self.named.total() / self.tries, round(self.tries / repeats))

    def __str__(self) -> str:
        """The percentage named, the pairs, a ! if surely too many, and the percentage at 1%."""
        mark = "!" * (self.interval()[0] > ONE_AGAINST_MANY)
        named, loosely = (100 * each / self.tries for each in (self.named.total(), self.loosely))
        return f"{named:.2f} ({len(self.named)}){mark} / {loosely:.1f}"


def identify(
    statistics: ScoreStatistics,
    draws: Sequence[Draw],
    count: int,
    others: Sequence[Subspace] = (),
    tries: int = STRANGERS,
) -> tuple[Strangers, NDArray[np.float64], float | None]:
    """The strangers named, the shares of subjects missed at each rate, and the least missed at the
    default rate by one threshold that is chosen afterwards.

    The gallery has `count` people of the draw, and the `others`. A subject's probe is also tried
    as a stranger among the rest.
    """
    rng, strangers, missed, own_angles, rival_angles = (
        np.random.default_rng(0),
        Strangers(),
        [],
        [],
        [],
    )
    for each in cycle(draws):
        if strangers.tries >= tries:
            break
        order = rng.permutation(len(each.probes))[:STRANGERS_A_GALLERY]
        gallery = [each.enrolled[place] for place in order[:count]] + list(others)
        who = np.r_[np.take(each.people, order[:count]), -1 - np.arange(len(others))]
        model = ImpostorModel(statistics, (gallery[i] for i in rng.permutation(len(gallery))))
        probes = [each.probes[place] for place in order]
        for own, angles in enumerate(angles_between(probes, gallery)):
            ranked = np.argsort(angles)
            rivals = ranked[(ranked != own) | (own >= count)]
            if len(rivals):
                found = search(model, probes[own], gallery, angles, rivals)
                strangers.add(each.people[order[own]], [who[names].tolist() for names in found])
                rival_angles.append(angles[rivals[0]])
            if own < count:
                found = search(model, probes[own], gallery, angles, ranked)
                missed.append([names != [own] for names in found])
                own_angles.append(angles[own] if ranked[0] == own else np.inf)
    nearest = np.sort(rival_angles)
    best = Trial(np.array(own_angles), nearest, nearest).verifying(ONE_AGAINST_MANY)
    return strangers, np.mean(missed, axis=0), best and best[1]


@cache
def vectors_of(name: str, model: str) -> list[Vectors]:
    """Each person's vectors in a data set, or in LFW spoiled in the way of this name."""
    if name in SPOILERS:
        lfw = datasets.lfw_sets().items()
        photos = {person: [spoiled(photo, name) for photo in own[:7]] for person, own in lfw}
    else:
        photos = {
            "LFW": datasets.lfw_sets,
            "LFW singles": lambda: people.lfw_singles(fitted=False),
            "CFP frontal": lambda: people.cfp(fitted=False)[0],
            "CFP profile": lambda: people.cfp(fitted=False)[1],
            "Yale": lambda: people.thinned(datasets.yale(), 3),
            "PIE": lambda: people.thinned(datasets.pie_people("lights_off"), 3),
            "Pointing'04": lambda: people.thinned(datasets.pointing(), 3),
            "real sunglasses": datasets.real_sunglasses,
            "webcam": lambda: datasets.webcam_frames(12),
        }[name]()
    return Embeddings(model=model).of_people(photos)


def mean_faces(sets: Sequence[Vectors]) -> Vectors:
    return unit(np.stack([own.sum(axis=0) for own in sets])).astype(np.float32)


def distinct_singles() -> NDArray[np.intp]:
    """The places of the LFW singles who have a face and are not also listed elsewhere."""
    singles, *others = (
        mean_faces(vectors_of(name, DEFAULT_MODEL))
        for name in ("LFW singles", "LFW", "CFP frontal")
    )
    is_known = (singles @ np.vstack(others).T > SAME_PERSON).any(axis=1)
    is_known |= np.isin(list(people.lfw_singles(fitted=False)), list(people.LFW_REPEATED))
    return np.flatnonzero(singles.any(axis=1) & ~is_known)


@cache
def statistics_of(model: str) -> ScoreStatistics:
    """The second model's are fitted on a small folder, as a user's would be."""
    if model == DEFAULT_MODEL:
        return default_card().scores
    embeddings, network = Embeddings(), embedder(model)
    folder = [own[:3] for own in people.cfp(fitted=True)[0].values()][:60]
    chips = [np.array([face.chip for face in embeddings.faces(own) if face]) for own in folder]
    return fit_statistics(chips, lambda batch: network.embed(list(batch)))


@cache
def singles_of(model: str) -> dict[str, Subspace]:
    """The distinct LFW singles, by name."""
    names, vectors = list(people.lfw_singles(fitted=False)), vectors_of("LFW singles", model)
    return {names[at]: subspace(statistics_of(model), vectors[at]) for at in distinct_singles()}


CONDITIONS = [
    *(("LFW", "LFW", sizes) for sizes in ((1, 1), (4, 3))),
    ("CFP frontal", "CFP frontal", (1, 1)),
    *(("CFP frontal", "CFP profile", sizes) for sizes in ((5, 3), (5, 1))),
    ("CFP profile", "CFP profile", (2, 2)),
    *(("Yale", "Yale", sizes) for sizes in ((1, 1), (10, 1))),
    ("PIE", "PIE", (4, 3)),
    ("Pointing'04", "Pointing'04", (10, 1)),
    ("webcam", "webcam", (6, 6)),
    *((how, how, (4, 3)) for how in SPOILERS),
    *((how, how, (1, 1)) for how in ("sunglasses", "small, round sunglasses", "blue mask")),
    *(("real sunglasses", "real sunglasses", sizes) for sizes in ((4, 1), (4, 3))),
]


def rows(model: str) -> Iterator[list[object]]:
    statistics = statistics_of(model)
    singles = list(singles_of(model).values())
    for left, right, sizes in CONDITIONS:
        sides = vectors_of(left, model), vectors_of(right, model)
        draws = [draw(statistics, *sides, sizes, seed) for seed in range(DRAWS)]
        count = min(STRANGERS_A_GALLERY, *(len(each.probes) for each in draws))
        galleries = [
            (1, []),
            (4, []),
            (4, singles[:16]),
            (count, [], STRANGERS_FOR_BEST),
            (count, singles[: 1000 - count]),
        ]
        results = [identify(statistics, draws, *gallery) for gallery in galleries]
        matched, _ = compare(statistics, draws[::3])
        _, missed, best = results[3]
        cells = [strangers for strangers, _, _ in results]
        together = sum(cells, Strangers())
        yield [
            *(left if left == right else f"{left} : {right}", count, "{} : {}".format(*sizes)),
            f"{100 * matched:.3f}",
            *(*cells, together, _range(together)),
            *(missed[0], best),
        ]


def poor_probes(model: str) -> Iterator[list[object]]:
    """One spoiled photo against one clean photo of each of 300 people."""
    statistics, clean = statistics_of(model), [own[:7] for own in vectors_of("LFW", model)]
    others = list(singles_of(model).values())[: 300 - len(clean)]
    for how in POOR_PROBES:
        draws = [draw(statistics, clean, vectors_of(how, model), (1, 1), n) for n in range(DRAWS)]
        named, missed, best = identify(statistics, draws, len(clean), others, STRANGERS_FOR_BEST)
        yield [how, named, *missed, best]


def by_gender(model: str) -> Iterator[list[object]]:
    """Each LFW single is a stranger among all others of their gender."""
    statistics, genders = statistics_of(model), datasets.lfw_genders()
    for gender in ("female", "male"):
        sets = [
            each
            for name, each in singles_of(model).items()
            if genders.get(name.rsplit("_", 1)[0]) == gender
        ]
        impostors, strangers = ImpostorModel(statistics, sets), Strangers()
        for own, angles in enumerate(angles_between(sets, sets)):
            strangers.add(own, search(impostors, sets[own], sets, angles, np.argsort(angles)[1:]))
        matched, _ = compare(statistics, [Draw(sets, sets, range(len(sets)))])
        yield [gender, len(sets), strangers, _range(strangers), f"{100 * matched:.4f}"]


def _range(strangers: Strangers) -> str:
    return "{:.2f}-{:.2f}".format(*np.multiply(100, strangers.interval()))


def main() -> None:
    galleries = ["1", "4", "4 among 20", "all", "all among 1,000", "together", "95% interval"]
    header = ["data", "people", "photos", "compare", *galleries, "missed", "best"]
    for model in sys.argv[1:] or (DEFAULT_MODEL, SECOND_MODEL):
        title = f"{model}: strangers named in % (distinct pairs), by default / at a rate of 1%"
        table(title, header, rows(model))
        table(model, ["probe", "strangers named", "missed", "at 1%", "best"], poor_probes(model))
        table(model, ["gender", "people", "named", "95% interval", "compare"], by_gender(model))


if __name__ == "__main__":
    main()
