"""Screen the faces of a set, and say what became of each input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from facespan.decisions.screening import Tracks, screen
from facespan.detection.tracking import STEP
from facespan.errors import MixedPeople
from facespan.service.intake.bystanders import other_people
from facespan.service.intake.inputs import (
    InputFaces,
    Sample,
    as_set,
    as_tracks,
    in_use,
    nothing_usable,
)
from facespan.spaces.space import Space
from facespan.store.samples import Samples


@dataclass(frozen=True)
class ScreenedSet:
    inputs: Sequence[InputFaces]
    repeats: dict[Sample, int]
    """The samples that the subject has already, each with the position of the known one."""

    @property
    def samples(self) -> list[Sample]:
        """Those of the one person. There are none only if all that was usable repeats."""
        return in_use(self.inputs)


def screen_inputs(
    space: Space,
    inputs: Sequence[InputFaces],
    known: Samples | None = None,
    *,
    to_store: bool = False,
    force: bool = False,
    crops: bool = False,
) -> ScreenedSet:
    """Leave out repeats and, unless by `force`, other people. `crops` go into a refusal."""
    inputs = [item.without_blanks() for item in inputs]
    if not (samples := in_use(inputs)):
        raise nothing_usable(_with_other_people(space, inputs), crops)
    result = screen(
        None if force else space.statistics,
        as_set(samples),
        space.same_image_angle,
        known=known.as_set() if known else None,
        trusted=known.trusted() if known else None,
        tracks=_tracks(samples),
        to_store=to_store,
    )
    repeats = set(compress(samples, result.is_repeat))
    inputs = [
        each.without(repeats, "duplicate", "This image is in the set already.") for each in inputs
    ]
    if result.is_mixed:
        people = dict(zip(samples, result.people.tolist(), strict=True))
        inputs = _with_other_people(space, [_as_mixed(item, people) for item in inputs])
        raise MixedPeople(
            f"A set must show one person in most of its images, but this one seems to show "
            f"{result.people.max() + 1} people and none is in the majority.",
            cause="mixed_people",
            inputs=[item.report(crops).model_dump() for item in inputs],
        )
    strangers = set(compress(samples, result.people != 0))
    rest = "subject's enrolled faces" if known else "other images"
    why = f"This face is not clearly the person in the {rest}."
    inputs = [item.without(strangers, "other_person", why) for item in inputs]
    inputs = _with_other_people(space, inputs)
    if not (result.is_kept.any() or result.repeated):
        raise nothing_usable(inputs, crops)
    return ScreenedSet(inputs, {samples[new]: old for new, old in result.repeated.items()})


def _tracks(samples: Sequence[Sample]) -> Tracks | None:
    spans = [sample.face.track if sample.face else None for sample in samples]
    if not any(spans):
        return None
    seconds = np.array([span.end - span.start + STEP if span else STEP for span in spans])
    return Tracks(as_tracks(samples).sources.astype(np.intp), seconds)


def _as_mixed(item: InputFaces, people: dict[Sample, int]) -> InputFaces:
    """The input rejected, with the number of the person whom it mainly shows."""
    if item.status != "used":
        return item
    main = int(np.bincount([people[sample] for sample in item.samples]).argmax())
    item = replace(
        item.keeping({each for each in item.samples if people[each] == main}), group=main
    )
    return item.rejected("mixed_people", "The set shows several people, and none in most images.")


def _with_other_people(space: Space, inputs: Sequence[InputFaces]) -> list[InputFaces]:
    return [
        replace(item, others=other_people(space.statistics, item)) if item.others else item
        for item in inputs
    ]
