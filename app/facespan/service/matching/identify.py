"""One against many: rank a gallery's subjects for a probe, or for everyone in a crowd."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.grouping import group
from facespan.decisions.naming import CONSIDERED, best_matches
from facespan.errors import Invalid
from facespan.schemas.candidates import Candidate
from facespan.schemas.matching import (
    Cause,
    Crowd,
    Identification,
    IdentifyOptions,
    Person,
    Ranking,
)
from facespan.schemas.sets import Sighting
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.reading import read
from facespan.service.intake.sets import Probe, as_probe, build_probe, nothing_usable
from facespan.service.matching.candidates import Search
from facespan.service.matching.liveness import apply_liveness, check_liveness, faces_shown
from facespan.service.matching.outcomes import outcome, why_too_far
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.rebuilt import retry_after_rebuild
from facespan.spaces.space import Space
from facespan.store.galleries import Gallery
from facespan.subspace.basis import SampleSet, Subspace

# The most subjects that are listed as tied.
MAX_TIED = 100

Faces = NDArray[np.intp]
"""The positions of one person's faces among those of a crowd, ascending."""


@retry_after_rebuild
def identify(
    service: Service, gallery_name: str, inputs: Inputs, options: IdentifyOptions
) -> Identification:
    gallery, space = service.gallery_and_space(gallery_name)
    probe = build_probe(service, space, inputs, options)
    return identify_probe(service, gallery, space, probe, options)


def identify_probe(
    service: Service, gallery: Gallery, space: Space, probe: Probe, options: IdentifyOptions
) -> Identification:
    ranking = rank(service, gallery, space, probe.subspace, options)
    liveness = check_liveness(service, gallery, options.liveness, faces_shown(probe))
    return apply_liveness(Identification(**dict(ranking), inputs=probe.reports), liveness)


def identify_all(
    service: Service, gallery_name: str, inputs: Inputs, options: IdentifyOptions
) -> Crowd:
    """Group all faces into people, in the order in which they appear, and identify each."""
    gallery, space = service.gallery_and_space(gallery_name)
    if not space.can_group_faces:
        raise Invalid(
            f"Only the space embedding can tell people apart face by face, and this gallery is in "
            f"{space.settings.space}. Send each person's set to identify."
        )
    readings = read(service, space, inputs, everyone=True)
    faces = [(reading, sample) for reading in readings for sample in reading.samples]
    if not faces:
        raise nothing_usable(readings)
    faces.sort(key=lambda face: (face[0].index, face[1].time or 0))
    sightings = [
        Sighting(
            index=reading.index,
            name=reading.name,
            box=sample.face.box if sample.face else None,
            time=sample.time,
        )
        for reading, sample in faces
    ]
    everyone = SampleSet(
        np.array([sample.vector for _, sample in faces]),
        np.array([reading.index for reading, _ in faces]),
    )
    scenes = np.unique([(s.index, s.time or 0) for s in sightings], axis=0, return_inverse=True)[1]

    def rank_faces(own: Faces) -> Ranking:
        return rank(service, gallery, space, as_probe(everyone.take(own), space, inputs), options)

    with stage("group"):
        labels = group(everyone.vectors, scenes)
    people = [
        Person(**dict(ranking), sightings=[sightings[face] for face in own])
        for own, ranking in _rank_each(labels, scenes, rank_faces)
    ]
    return Crowd(people=people, inputs=[reading.report() for reading in readings])


def _rank_each(
    labels: NDArray[np.intp], scenes: NDArray[np.intp], rank: Callable[[Faces], Ranking]
) -> list[tuple[Faces, Ranking]]:
    """Groups that match the same subject are one person, unless they are seen side by side."""
    people: list[tuple[Faces, Ranking]] = []
    places: dict[str, int] = {}
    for own in np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1]):
        ranking = rank(own)
        place = places.setdefault(ranking.subject, len(people)) if ranking.subject else len(people)
        if place < len(people) and not np.isin(scenes[own], scenes[people[place][0]]).any():
            joined = np.union1d(own, people[place][0])
            people[place] = joined, rank(joined)
        else:
            people.append((own, ranking))
    return people


def rank(
    service: Service, gallery: Gallery, space: Space, probe: Subspace, options: IdentifyOptions
) -> Ranking:
    """Rank the gallery's subjects for a probe, and decide."""
    for considered in (CONSIDERED, MAX_TIED):
        search = Search(service, gallery, space, probe, max(options.top_k, considered))
        nearest = search.candidates(options)
        matches = _best_matches(nearest[:considered])
        if len(matches) < considered:
            break

    cause: Cause | None
    if matches:
        cause = "tie" if len(matches) > 1 else None
    elif not nearest:
        cause = "empty_gallery"
    elif nearest[0].threshold is None:
        cause = "too_few_subjects"
    else:
        cause = why_too_far(
            space, probe, search.subjects[0].subspace, nearest[0].threshold, options
        )
    best = matches[0] if matches else 0
    chance = nearest[best].false_match_chance if nearest else None
    return Ranking(
        **dict(outcome(cause, chance, rate_in_force(options.false_match_rate, gallery), options)),
        subject=None if cause else nearest[best].subject,
        tied=[nearest[place].subject for place in matches if cause],
        candidates=nearest[: max(options.top_k, best + 1)],
    )


def _best_matches(nearest: list[Candidate]) -> list[int]:
    thresholds = [each.threshold for each in nearest if each.threshold is not None]
    return best_matches([each.angle for each in nearest], thresholds) if thresholds else []
