"""Measure how well a gallery tells its subjects apart, and find its labelling errors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.trials import Draw, Trial, draw_sets
from facespan.schemas.evaluation import (
    EvaluateOptions,
    Evaluation,
    Needs,
    Plots,
    Spread,
    SuspectedDuplicate,
)
from facespan.service.evaluation.error_rates import ENOUGH_SUBJECTS, error_rates
from facespan.service.evaluation.examined import Examined, examine
from facespan.service.evaluation.plots import box_plot, det_plot
from facespan.service.evaluation.summary import summarise
from facespan.service.evaluation.suspects import (
    MAX_SUSPECTS,
    suspected_duplicates,
    suspected_mislabels,
)
from facespan.service.open_gallery import OpenGallery
from facespan.settings import MIB
from facespan.spaces.space import Space
from facespan.store.subjects import Subject
from facespan.subspace.angles import Angles

# These bound the time of a trial, and its memory to about TRIAL_BYTES.
MAX_IN_TRIAL = 500
MAX_TRIAL_RANKS = 2500
TRIAL_BYTES = 160 * MIB
# The sets of Beveridge et al. separate perfectly from this size on.
LARGEST_DEFAULT_SET = 10
# Suspected duplicates that are nearer than this share of genuine pairs are surely one person.
SURE_DUPLICATE = 0.1


def evaluate(gallery: OpenGallery, options: EvaluateOptions) -> Evaluation:
    space, memory = gallery.space, gallery.service.memory
    rng = np.random.default_rng(options.seed)
    examined = examine(gallery, rng)
    sizes = _set_sizes(examined, options)
    probed, others = _participants(examined, sum(sizes))
    subjects = [each.subject for each in probed + others]
    sets, stored = [each.samples for each in probed], [each.subspace for each in subjects]
    with memory.reserve(min(TRIAL_BYTES, memory.largest_reservation)):
        count, rivals = options.draws if probed else 0, stored[len(probed) : MAX_IN_TRIAL]
        draws = [draw_sets(sets, space.rule, sizes, rng, rivals) for _ in range(count)]
        trial = Trial.of(np.stack([draw.angles for draw in draws])) if draws else None
        if others and len(subjects) > 1:  # Whoever cannot give a probe is still a stranger.
            draws.append(Draw.of(stored[len(probed) :], stored, first=len(probed)))
        mislabels = suspected_mislabels(space, examined)
    typical = float(np.median(trial.matches)) if trial else 0
    duplicates = suspected_duplicates(gallery, examined, typical)
    fewest = (options.enroll_size or 1) + (options.probe_size or 1)
    is_enough = sum(each.sources >= fewest for each in examined) >= ENOUGH_SUBJECTS
    result = Evaluation(
        summary="",
        needs=None if is_enough else Needs(subjects=ENOUGH_SUBJECTS, sources_each=fewest),
        subjects=len(probed),
        examined=len(examined),
        enroll_size=sizes[0],
        probe_size=sizes[1],
        draws=options.draws,
        duplicates=duplicates[:MAX_SUSPECTS],
        mislabels=mislabels,
    )
    if draws:
        people = _people(subjects, duplicates, _surely_one_person(trial, space))
        own, rates, groups = error_rates(gallery, draws, subjects, people, options)
        measured = {"at_own_rate": own, "error_rates": rates, "groups": groups}
        result = result.model_copy(update=measured)
    if trial:
        figures = {
            "match": _spread(trial.matches),
            "non_match": _spread(trial.non_matches),
            "overlaps": trial.overlaps,
            "rank1": trial.rank1,
            "plots": Plots(box=box_plot(trial), det=det_plot(trial)),
        }
        result = result.model_copy(update=figures)
    return result.model_copy(update={"summary": summarise(result)})


def _set_sizes(examined: list[Examined], options: EvaluateOptions) -> tuple[int, int]:
    """Sizes that the caller leaves open are chosen so that most subjects take part."""
    counts = sorted(each.sources for each in examined if each.sources > 1)
    typical = counts[(len(counts) - 1) // 2] if counts else 2
    if len(counts) >= ENOUGH_SUBJECTS:
        typical = min(typical, counts[-ENOUGH_SUBJECTS])

    def bounded(size: int) -> int:
        return min(max(size, 1), LARGEST_DEFAULT_SET)

    enrolled = options.enroll_size or bounded(typical - (options.probe_size or typical // 2))
    return enrolled, options.probe_size or bounded(typical - enrolled)


def _participants(examined: list[Examined], sources: int) -> tuple[list[Examined], list[Examined]]:
    """The subjects with enough sources to give a probe, and those who are only enrolled."""
    able = [each for each in examined if each.sources >= sources][:MAX_IN_TRIAL]
    chosen = able + [each for each in examined if each.sources < sources]
    ranks = np.cumsum([each.subject.subspace.rank for each in chosen])
    chosen = chosen[: max(2, int(np.sum(ranks <= MAX_TRIAL_RANKS)))]
    probed = len(able) if len(able) >= 2 else 0
    return chosen[:probed], chosen[probed:]


def _surely_one_person(trial: Trial | None, space: Space) -> float:
    """The angle that most genuine pairs are within, in the trial or by the model's card."""
    angles = [np.quantile(trial.matches, 1 - SURE_DUPLICATE) if trial else 0]
    if space.card:
        genuine = space.card.scores.genuine
        angles.append(np.arccos(genuine.fidelity**2 - genuine.spread))
    return float(max(angles))


def _people(
    subjects: Sequence[Subject],
    duplicates: Sequence[SuspectedDuplicate],
    farthest: float,
) -> NDArray[np.intp]:
    """A number for each subject, the same for one person. A mere look-alike is a stranger."""
    from scipy.sparse.csgraph import connected_components

    places = {each.name: place for place, each in enumerate(subjects)}
    linked = np.zeros((len(places), len(places)), np.bool_)
    for pair in duplicates:
        first, second = pair.subjects
        if pair.angle <= farthest and first in places and second in places:
            linked[places[first], places[second]] = True
    return np.asarray(connected_components(linked, directed=False)[1], np.intp)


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
