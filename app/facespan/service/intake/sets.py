"""From a set's inputs to the samples of one person: no repeats, and no one else's face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.duplicates import first_occurrences
from facespan.decisions.screening import screen
from facespan.errors import MixedPeople, NothingUsable
from facespan.schemas.sets import InputReport, SetOptions, Status
from facespan.service.context import Service
from facespan.service.intake.extraction import extract_samples
from facespan.service.intake.face_choice import choose_faces
from facespan.service.intake.inputs import Inputs, ProcessedInput, Sample, as_set
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.subspace.basis import UNKNOWN_QUALITY, SampleSet, Subspace, estimate

# Vectors closer than this, in radians, differ only by rounding. A network's output also varies
# from one processor to another, so its card has a larger tolerance.
SAME_VECTOR = 1e-5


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
    samples = screen_samples(space, inputs)
    with stage("basis"):
        subspace = estimate(as_set(samples), space.rule)
    if all(sample.quality == UNKNOWN_QUALITY for sample in samples):
        subspace = replace(subspace, quality=UNKNOWN_QUALITY)
    return Probe(subspace, samples, inputs)


def read_probe(
    service: Service, space: Space, inputs: Inputs
) -> tuple[Subspace, list[InputReport]]:
    probe = build_probe(service, space, inputs)
    return probe.subspace, probe.reports


def as_probe(samples: SampleSet, space: Space, inputs: Inputs) -> Subspace:
    """A caller can give vectors any length, so theirs must not pass for the quality of a photo."""
    probe = estimate(samples, space.rule)
    return replace(probe, quality=UNKNOWN_QUALITY) if inputs.vectors else probe


def select_samples(
    space: Space,
    inputs: Sequence[ProcessedInput],
    known: SampleSet | None = None,
    force: bool = False,
) -> SampleSet:
    kept = as_set(screen_samples(space, inputs, known, force=force))
    return replace(kept, vectors=kept.vectors.reshape(-1, space.dimension))


def screen_samples(
    space: Space,
    inputs: Sequence[ProcessedInput],
    known: SampleSet | None = None,
    *,
    force: bool = False,
) -> list[Sample]:
    """The samples worth keeping. Each input's status says what became of it.

    `known` holds the samples that the subject has already. The result is empty only if all that
    was usable repeats them.
    """
    usable = [sample.vector is not None for sample in _in_use(inputs)]
    _keep(inputs, np.array(usable), "no_face", "The face is blank.")
    if not any(usable):
        raise nothing_usable(inputs)

    # Repeats go first, so that five copies of a stranger are no majority.
    if not _drop_repeats(space, inputs, known):
        return []
    if force or not space.can_group_faces:
        return _in_use(inputs)

    try:
        same_person = screen(as_set(_in_use(inputs)), known)
    except MixedPeople as error:
        raise MixedPeople(error.detail, inputs=_reports(inputs)) from None
    others = "the subject's enrolled faces" if known else "the others"
    _keep(inputs, same_person, "other_person", f"This face does not agree with {others}.")
    if not same_person.any() and not any(item.status == "duplicate" for item in inputs):
        raise nothing_usable(inputs)
    return _in_use(inputs)


def _drop_repeats(space: Space, inputs: Sequence[ProcessedInput], known: SampleSet | None) -> bool:
    """Leave out the images that the set or the subject has already. Returns whether any is new."""
    samples = _in_use(inputs)
    stored = known.vectors if known else np.empty((0, space.dimension), np.float32)
    tolerance = space.card.same_image_angle if space.card else SAME_VECTOR
    firsts = first_occurrences(as_set(samples).vectors, stored, tolerance)
    by_index = {item.index: item for item in inputs}
    for sample, first in zip(samples, firsts.tolist(), strict=True):
        if first < len(stored):
            by_index[sample.index].repeats.setdefault(first, sample)
    new = firsts == len(stored) + np.arange(len(samples))
    _keep(inputs, new, "duplicate", "This image is in the set already.")
    return bool(new.any())


def nothing_usable(inputs: Sequence[ProcessedInput]) -> NothingUsable:
    causes = list(dict.fromkeys(item.detail or "" for item in inputs))
    return NothingUsable(" ".join(causes[:3]), inputs=_reports(inputs))


def _reports(inputs: Sequence[ProcessedInput]) -> list[dict[str, object]]:
    return [item.report().model_dump() for item in inputs]


def _in_use(inputs: Sequence[ProcessedInput]) -> list[Sample]:
    return [sample for item in inputs if item.status == "used" for sample in item.samples]


def _keep(
    inputs: Sequence[ProcessedInput], flags: NDArray[np.bool_], status: Status, why: str
) -> None:
    """Apply one flag for each sample in use. An input that would lose them all is rejected."""
    remaining = iter(flags.tolist())
    for item in [each for each in inputs if each.status == "used"]:
        if kept := [sample for sample in item.samples if next(remaining)]:
            item.samples = kept
        else:
            item.reject(status, why)
