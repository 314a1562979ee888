"""Measure how well a gallery tells its subjects apart, and find what spoils it."""

from dataclasses import dataclass

import numpy as np

from facespan.decisions.mislabels import find_mislabels
from facespan.decisions.trials import run_trial
from facespan.errors import Invalid
from facespan.schemas.evaluation import (
    ErrorRates,
    EvaluateOptions,
    Evaluation,
    OperatingPoint,
    Plots,
    Spread,
    SuspectedDuplicate,
    SuspectedMislabel,
)
from facespan.schemas.matching import IdentifyOptions
from facespan.service.context import Service
from facespan.service.evaluation.plots import box_plot, det_plot
from facespan.service.matching.candidates import LOOK_ALIKES, Search, passes
from facespan.service.matching.thresholds import ONE_AGAINST_MANY
from facespan.spaces.space import Space
from facespan.store import samples, subjects
from facespan.store.galleries import Gallery
from facespan.store.samples import SampleDetail
from facespan.store.subjects import Subject
from facespan.subspace.angles import Angles
from facespan.subspace.basis import SampleSet

# These bound time and memory in any gallery. Past them, a random part stands for the whole.
MAX_EXAMINED = 2000
MAX_SAMPLES_EACH = 256
MAX_HELD_SAMPLES = 20_000
MAX_HELD_VALUES = 2**24  # 64 MiB of samples
MAX_SCANNED_VALUES = 2**34  # a few seconds of scanning for duplicates
MAX_IN_TRIAL = 500
MAX_TRIAL_RANKS = 2500
MAX_SUSPECTS = 100
# The paper's sets separate perfectly from this size on.
LARGEST_DEFAULT_SET = 10


@dataclass(frozen=True)
class Examined:
    subject: Subject
    samples: SampleSet
    details: list[SampleDetail]

    @property
    def sources(self) -> int:
        return len(np.unique(self.samples.sources))


def evaluate(service: Service, gallery_name: str, options: EvaluateOptions) -> Evaluation:
    gallery, space = service.gallery_and_space(gallery_name)
    rng = np.random.default_rng(options.seed)
    examined = _examine(service, gallery, rng)
    sizes = _set_sizes(examined, options)
    entrants = _entrants(examined, sizes)
    trial = run_trial(entrants, space.rule, sizes, options.draws, rng)
    match = _spread(trial.matches)
    return Evaluation(
        subjects=len(entrants),
        examined=len(examined),
        enroll_size=sizes[0],
        probe_size=sizes[1],
        draws=options.draws,
        match=match,
        non_match=_spread(trial.non_matches),
        overlaps=trial.overlaps,
        rank1=trial.rank1,
        error_rates=[
            ErrorRates(
                false_match_rate=rate,
                verify=_point(trial.verifying(rate)),
                identify=_point(trial.identifying(rate)),
            )
            for rate in options.false_match_rate
        ],
        duplicates=_duplicates(service, gallery, space, examined, match.median),
        mislabels=_mislabels(space, examined),
        plots=Plots(box=box_plot(trial), det=det_plot(trial)),
    )


def _examine(service: Service, gallery: Gallery, rng: np.random.Generator) -> list[Examined]:
    with service.database.read() as connection:
        drawn = subjects.random_sample(connection, gallery.id, MAX_EXAMINED)
    examined: list[Examined] = []
    room = min(MAX_HELD_SAMPLES, MAX_HELD_VALUES // gallery.dimension)
    held = scanned = 0
    for subject_id, _ in drawn:
        # A snapshot each, since an erasure has to wait for an open one.
        with service.database.snapshot() as connection:
            subject = subjects.by_id(connection, [subject_id]).get(subject_id)
            if subject is None:
                continue
            stored = samples.of_subject(connection, subject_id)
        kept = rng.permutation(len(stored))[:MAX_SAMPLES_EACH]
        details = [stored.details[position] for position in kept.tolist()]
        examined.append(Examined(subject, stored.as_set().take(kept), details))
        held += len(kept)
        scanned += gallery.subjects * subject.subspace.basis.size
        if held > room or scanned > MAX_SCANNED_VALUES:
            break
    return examined


def _set_sizes(examined: list[Examined], options: EvaluateOptions) -> tuple[int, int]:
    """What the caller leaves open is chosen so that most subjects, and at least two, take part."""
    counts = sorted(each.sources for each in examined if each.sources > 1)
    typical = counts[(len(counts) - 1) // 2] if counts else 2

    def affordable(size: int) -> int:
        return min(max(size, 1), LARGEST_DEFAULT_SET)

    enrolled = options.enroll_size or affordable(typical - (options.probe_size or typical // 2))
    return enrolled, options.probe_size or affordable(typical - enrolled)


def _entrants(examined: list[Examined], sizes: tuple[int, int]) -> list[SampleSet]:
    able = [each for each in examined if each.sources >= sum(sizes)][:MAX_IN_TRIAL]
    if len(able) < 2:
        raise Invalid(
            f"Evaluating sets of {sizes[0]} against {sizes[1]} needs two subjects with at least "
            f"{sum(sizes)} images or clips each, and found {len(able)}. Enroll more, or ask for "
            "a smaller enroll_size or probe_size."
        )
    ranks = np.cumsum([each.subject.subspace.rank for each in able])
    return [each.samples for each in able[: max(2, int(np.sum(ranks <= MAX_TRIAL_RANKS)))]]


def _duplicates(
    service: Service, gallery: Gallery, space: Space, examined: list[Examined], typical: float
) -> list[SuspectedDuplicate]:
    """Subjects that identify as another. Uncalibrated, those as near as a `typical` match."""
    options = IdentifyOptions(false_match_rate=ONE_AGAINST_MANY)
    angles: dict[tuple[str, str], float] = {}
    for subject in (each.subject for each in examined):
        search = Search(service, gallery, space, subject.subspace, LOOK_ALIKES + 1)
        for other in search.candidates(options):
            near = other.angle <= typical if other.threshold is None else passes(other)
            if near and other.subject != subject.name:
                first, second = sorted([subject.name, other.subject])
                angles[first, second] = other.angle
    nearest = sorted(angles, key=angles.__getitem__)[:MAX_SUSPECTS]
    return [SuspectedDuplicate(subjects=pair, angle=angles[pair]) for pair in nearest]


def _mislabels(space: Space, examined: list[Examined]) -> list[SuspectedMislabel]:
    sets = [each.samples for each in examined]
    return [
        SuspectedMislabel(
            subject=examined[owner].subject.name,
            sample=examined[owner].details[position].id,
            name=examined[owner].details[position].name,
            angle=angle,
            resembles=None if resembles is None else examined[resembles].subject.name,
        )
        for owner, position, angle, resembles in find_mislabels(
            sets, space.rule, can_group_faces=space.can_group_faces
        )[:MAX_SUSPECTS]
    ]


def _spread(angles: Angles) -> Spread:
    low, lower, median, upper, high = np.quantile(angles, (0, 0.25, 0.5, 0.75, 1))
    return Spread(
        count=len(angles),
        minimum=low,
        lower_quartile=lower,
        median=median,
        upper_quartile=upper,
        maximum=high,
    )


def _point(point: tuple[float, float] | None) -> OperatingPoint | None:
    return OperatingPoint(threshold=point[0], miss_rate=point[1]) if point else None
