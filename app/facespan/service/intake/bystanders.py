"""Work out which other people each photo or clip of a set clearly shows."""

from collections.abc import Sequence

from facespan.decisions.grouping import group, members
from facespan.decisions.screening import MIRRORED, PLAUSIBLE, same_person
from facespan.decisions.statistics import ScoreStatistics
from facespan.service.intake.inputs import InputFaces, Sample, as_set, as_tracks

# A face with more of its box outside the picture than this is not clearly shown.
MAX_CUT_OFF = 0.2


def clear_faces(samples: Sequence[Sample]) -> list[Sample]:
    """Those that are surely faces, and are not cut off by the edge of the picture."""
    return [
        sample
        for sample in samples
        if sample.face and sample.face.is_clear and sample.face.cut_off <= MAX_CUT_OFF
    ]


def other_people(statistics: ScoreStatistics | None, item: InputFaces) -> Sequence[Sample]:
    """Of `item.others`, the best face of each person who is not the chosen one.

    Without `statistics` faces cannot be compared, so only those seen beside a chosen one count.
    """
    if item.status == "ambiguous_face":
        return item.others
    others = clear_faces(item.others)
    if statistics is None:
        moments = {sample.time for sample in item.samples}
        return [sample for sample in others if sample.time in moments]
    if others and item.samples:
        # A person may leave a clip and come back, but is twice in a photo only beside a mirror.
        rule = MIRRORED if item.samples[0].time is None else PLAUSIBLE
        same = same_person(statistics, as_set(item.samples), as_set(others), rule)
        others = [sample for sample, is_same in zip(others, same, strict=True) if not is_same]
    if len(others) > 1:
        people = group(statistics, as_tracks(others), [sample.time for sample in others])
        others = [
            max((others[face] for face in own), key=lambda sample: sample.quality)
            for own in members(people)
        ]
    return others
