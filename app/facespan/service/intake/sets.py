"""From a set's inputs to the samples of one person: no repeats, and no one else's face."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.duplicates import first_occurrences
from facespan.decisions.screening import (
    PLAUSIBLE,
    by_votes,
    is_majority,
    same_person,
    split_for_storing,
    split_people,
)
from facespan.decisions.statistics import ScoreStatistics
from facespan.detection.tracking import STEP
from facespan.errors import MixedPeople, NothingUsable
from facespan.schemas.sets import InputReport, SetOptions, Status
from facespan.service.context import Service
from facespan.service.intake.bystanders import settle_other_people
from facespan.service.intake.extraction import extract_samples
from facespan.service.intake.face_choice import choose_faces
from facespan.service.intake.inputs import Inputs, ProcessedInput, Sample, as_set, as_tracks
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.subspace.basis import SampleSet, Subspace, estimate

# Vectors closer than this, in radians, differ only by rounding. A network's output also varies
# from one processor to another, so its card has a larger tolerance.
SAME_VECTOR = 1e-5
# A clip's vote is divided in this many parts, so that about equal times in view are a tie.
CLIP_PARTS = 8


@dataclass(frozen=True)
class Probe:
    subspace: Subspace
    samples: list[Sample]
    """Exactly the samples that the subspace was estimated from."""
    inputs: Sequence[ProcessedInput]

    @property
    def reports(self) -> list[InputReport]:
        return [item.report() for item in self.inputs]


def build_probe(
    service: Service, space: Space, inputs: Inputs, options: SetOptions | None = None
) -> Probe:
    return select_probe(service, space, extract_samples(service, space, inputs, options))


def select_probe(service: Service, space: Space, inputs: Sequence[ProcessedInput]) -> Probe:
    """The set of the one person whom these inputs mainly show."""
    choose_faces(service, space, inputs)
    samples = screen_samples(space, inputs, to_store=False)
    with stage("basis"):
        return Probe(estimate(as_set(samples), space.rule), samples, inputs)


def screen_samples(
    space: Space,
    inputs: Sequence[ProcessedInput],
    known: SampleSet | None = None,
    *,
    force: bool = False,
    to_store: bool = True,
) -> list[Sample]:
    """The samples worth keeping. Each input's status says what became of it.

    `known` holds the samples that the subject has already. The result is empty only if all that
    was usable repeats them.
    """
    statistics = space.statistics
    blank = {sample for sample in _in_use(inputs) if sample.vector is None}
    _leave_out(inputs, blank, "no_face", "The face is blank.")
    # Repeats go first, so that five copies of a stranger are no majority.
    _leave_out_repeats(space, inputs, known)
    people = 1
    if statistics and not force and _in_use(inputs):
        if known and len(known.vectors):
            _screen_addition(statistics, inputs, known)
        else:
            people = _screen_set(statistics, inputs, to_store)
    for item in inputs:
        settle_other_people(statistics, item)
    if people > 1:
        raise MixedPeople(
            f"A set must show one person in most of its images, but this one seems to show "
            f"{people} people and none is in the majority.",
            cause="mixed_people",
            inputs=_reports(inputs),
        )
    if not _in_use(inputs) and not any(item.repeats for item in inputs):
        raise nothing_usable(inputs)
    return _in_use(inputs)


def nothing_usable(inputs: Sequence[ProcessedInput]) -> NothingUsable:
    reasons = list(dict.fromkeys(item.detail or "" for item in inputs))
    statuses = {item.status for item in inputs}
    causes = [cause for cause in ("other_person", "ambiguous_face") if cause in statuses]
    extra = {"cause": causes[0]} if causes else {}
    return NothingUsable(" ".join(reasons[:3]), inputs=_reports(inputs), **extra)


def _leave_out_repeats(
    space: Space, inputs: Sequence[ProcessedInput], known: SampleSet | None
) -> None:
    if not (samples := _in_use(inputs)):
        return
    stored = known.vectors if known else np.empty((0, space.dimension), np.float32)
    tolerance = space.card.same_image_angle if space.card else SAME_VECTOR
    firsts = first_occurrences(as_set(samples).vectors, stored, tolerance)
    by_index = {item.index: item for item in inputs}
    for sample, first in zip(samples, firsts.tolist(), strict=True):
        if first < len(stored):
            by_index[sample.index].repeats.setdefault(first, sample)
    repeats = set(compress(samples, firsts != len(stored) + np.arange(len(samples))))
    _leave_out(inputs, repeats, "duplicate", "This image is in the set already.")


def _screen_addition(
    statistics: ScoreStatistics, inputs: Sequence[ProcessedInput], known: SampleSet
) -> None:
    samples = _in_use(inputs)
    strangers = set(compress(samples, ~same_person(statistics, known, as_set(samples))))
    why = "This face is not clearly the person in the subject's enrolled faces."
    _leave_out(inputs, strangers, "other_person", why)


def _screen_set(
    statistics: ScoreStatistics, inputs: Sequence[ProcessedInput], to_store: bool
) -> int:
    """Keep the person who is in the majority. If there is none, returns how many people it saw."""
    samples = _in_use(inputs)
    faces = as_set(samples)
    if to_store:
        people = split_for_storing(statistics, faces)
    else:
        people = split_people(statistics, faces, PLAUSIBLE)
    votes = _votes(samples, faces)
    people = by_votes(people, votes)
    if not is_majority(votes, people == 0):
        _mark_groups(inputs, dict(zip(samples, people.tolist(), strict=True)))
        return int(people.max()) + 1
    why = "This face is not clearly the person in the other images."
    _leave_out(inputs, set(compress(samples, people != 0)), "other_person", why)
    return 1


def _votes(samples: Sequence[Sample], faces: SampleSet) -> NDArray[np.float64]:
    """Each source has one vote. The tracks of a clip divide it by their time in view."""
    spans = [sample.face.track if sample.face else None for sample in samples]
    if not any(spans):
        return faces.shares()
    sources, within_track = [sample.source for sample in samples], as_tracks(samples).shares()
    seconds = np.array([span.end - span.start + STEP if span else STEP for span in spans])
    of_source = seconds / np.bincount(sources, seconds * within_track)[sources]
    votes = np.maximum(np.round(CLIP_PARTS * of_source), 1) * within_track
    return np.asarray(votes / np.bincount(sources, votes)[sources])


def _mark_groups(inputs: Sequence[ProcessedInput], people: dict[Sample, int]) -> None:
    """Reject every input, and note which person it mainly shows."""
    for item in inputs:
        if item.status == "used":
            item.group = int(np.bincount([people[sample] for sample in item.samples]).argmax())
            item.others += [sample for sample in item.samples if people[sample] != item.group]
            item.samples = [sample for sample in item.samples if people[sample] == item.group]
            item.reject("mixed_people", "The set shows several people, and none in most images.")


def _reports(inputs: Sequence[ProcessedInput]) -> list[dict[str, object]]:
    return [item.report().model_dump() for item in inputs]


def _in_use(inputs: Sequence[ProcessedInput]) -> list[Sample]:
    return [sample for item in inputs if item.status == "used" for sample in item.samples]


def _leave_out(
    inputs: Sequence[ProcessedInput], samples: Collection[Sample], status: Status, why: str
) -> None:
    """An input that would lose all its samples keeps them, and is rejected."""
    for item in inputs:
        if item.status != "used":
            continue
        if kept := [sample for sample in item.samples if sample not in samples]:
            if status == "other_person":
                item.others += [sample for sample in item.samples if sample in samples]
            item.samples = kept
        else:
            item.reject(status, why)
