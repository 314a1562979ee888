"""The labelling errors of a gallery: one person under two names, and samples under a wrong one."""

from facespan.decisions.matching import ONE_AGAINST_MANY, Criterion
from facespan.decisions.mislabels import find_mislabels
from facespan.schemas.evaluation import SuspectedDuplicate, SuspectedMislabel
from facespan.service.evaluation.examined import Examined
from facespan.service.matching.candidates import LOOK_ALIKES, Search
from facespan.service.open_gallery import OpenGallery
from facespan.spaces.space import Space

MAX_SUSPECTS = 100


def suspected_duplicates(
    gallery: OpenGallery, examined: list[Examined], typical: float
) -> list[SuspectedDuplicate]:
    """All pairs of subjects that pass for each other, nearest first.

    In a gallery too small for thresholds, those that are as near as a `typical` match, provided
    that some other subject is not. Otherwise nothing shows that strangers are any farther.
    """
    angles: dict[tuple[str, str], float] = {}
    for subject in (each.subject for each in examined):
        search = Search(gallery, subject.subspace, LOOK_ALIKES + 1)
        nearest = search.decide(Criterion(ONE_AGAINST_MANY))
        separates = any(other.angle > typical for other in nearest.candidates)
        for place, other in enumerate(nearest.candidates):
            passes = place in nearest.decision.passing
            near = separates and other.angle <= typical if other.threshold is None else passes
            if near and other.subject != subject.name:
                first, second = sorted([subject.name, other.subject])
                angles[first, second] = other.angle
    nearest_first = sorted(angles, key=angles.__getitem__)
    return [SuspectedDuplicate(subjects=pair, angle=angles[pair]) for pair in nearest_first]


def suspected_mislabels(space: Space, examined: list[Examined]) -> list[SuspectedMislabel]:
    sets = [each.samples for each in examined]
    suspects = find_mislabels(sets, space.rule, space.statistics)
    return [
        SuspectedMislabel(
            subject=examined[owner].subject.name,
            sample=examined[owner].details[position].id,
            name=examined[owner].details[position].name,
            angle=angle,
            resembles=None if resembles is None else examined[resembles].subject.name,
        )
        for owner, position, angle, resembles in suspects[:MAX_SUSPECTS]
    ]
