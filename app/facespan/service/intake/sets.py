"""From readings to the set of one person: no repeats, and no one else's face."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.duplicates import is_new
from facespan.decisions.screening import screen
from facespan.errors import MixedPeople, NothingUsable
from facespan.schemas.sets import InputReport, Status
from facespan.service.context import Service
from facespan.service.intake.face_choice import choose_faces
from facespan.service.intake.inputs import Inputs, Reading
from facespan.service.intake.reading import read
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.subspace.basis import UNKNOWN_QUALITY, SampleSet, Subspace, estimate

# Vectors closer than this, in radians, are the same image. The network's output moves by up to
# 0.08 from one CPU to another; elsewhere only rounding does.
SAME_EMBEDDING = 0.1
SAME_VECTOR = 1e-5


def read_probe(
    service: Service, space: Space, inputs: Inputs
) -> tuple[Subspace, list[InputReport]]:
    readings = read(service, space, inputs)
    choose_faces(service, space, readings)
    samples = select_samples(space, readings)
    with stage("basis"):
        return as_probe(samples, space, inputs), [reading.report() for reading in readings]


def as_probe(samples: SampleSet, space: Space, inputs: Inputs) -> Subspace:
    """A caller can give vectors any length, so theirs must not pass for the quality of a photo."""
    probe = estimate(samples, space.rule)
    return replace(probe, quality=UNKNOWN_QUALITY) if inputs.vectors else probe


def select_samples(
    space: Space, readings: Sequence[Reading], known: SampleSet | None = None, force: bool = False
) -> SampleSet:
    """The samples worth keeping, with each one's input as its source.

    The result is empty only if all that was usable repeats what is `known`.
    """
    usable = [sample.vector is not None for each in readings for sample in each.samples]
    _keep(readings, np.array(usable), "no_face", "The face is blank.")
    if not any(usable):
        raise nothing_usable(readings)

    # Repeats go first, so that five copies of a stranger are no majority.
    tolerance = SAME_EMBEDDING if space.can_group_faces else SAME_VECTOR
    samples = _samples(readings)
    new = is_new(samples.vectors, known.vectors if known else None, tolerance)
    _keep(readings, new, "duplicate", "This image is in the set already.")
    samples = samples.take(new)
    if force or not space.can_group_faces or not new.any():
        return samples

    try:
        same_person = screen(samples, known)
    except MixedPeople as error:
        raise MixedPeople(error.detail, inputs=_reports(readings)) from None
    others = "the subject's enrolled faces" if known else "the others"
    _keep(readings, same_person, "other_person", f"This face does not agree with {others}.")
    if not same_person.any() and not any(each.status == "duplicate" for each in readings):
        raise nothing_usable(readings)
    return samples.take(same_person)


def nothing_usable(readings: Sequence[Reading]) -> NothingUsable:
    causes = list(dict.fromkeys(reading.detail or "" for reading in readings))
    return NothingUsable(" ".join(causes[:3]), inputs=_reports(readings))


def _reports(readings: Sequence[Reading]) -> list[dict[str, object]]:
    return [reading.report().model_dump() for reading in readings]


def _samples(readings: Sequence[Reading]) -> SampleSet:
    used = [(sample.vector, each.index) for each in _used(readings) for sample in each.samples]
    vectors, sources = zip(*used, strict=True)
    return SampleSet(np.array(vectors, np.float32), np.array(sources))


def _used(readings: Sequence[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.status == "used"]


def _keep(readings: Sequence[Reading], flags: NDArray[np.bool_], status: Status, why: str) -> None:
    """Apply one flag for each sample in use. An input that would lose them all is refused."""
    remaining = iter(flags.tolist())
    for reading in _used(readings):
        if kept := [sample for sample in reading.samples if next(remaining)]:
            reading.samples = kept
        else:
            reading.refuse(status, why)
