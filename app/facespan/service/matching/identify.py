"""One against many: rank a gallery's subjects for a probe, or for everyone in a crowd."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.calibration import near_tie
from facespan.decisions.cohort import MIN_SUBJECTS
from facespan.decisions.grouping import group
from facespan.errors import Invalid
from facespan.schemas.matching import (
    Crowd,
    Decision,
    Identification,
    IdentifyOptions,
    Person,
    Ranking,
    Sighting,
)
from facespan.schemas.subjects import Candidate
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.reading import read
from facespan.service.intake.sets import as_probe, nothing_usable, read_probe
from facespan.service.matching.candidates import Search, passes
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.store.galleries import Gallery
from facespan.subspace.basis import SampleSet, Subspace

Faces = NDArray[np.intp]
"""The positions of one person's faces among those of a crowd, ascending."""


def identify(
    service: Service, gallery_name: str, inputs: Inputs, options: IdentifyOptions
) -> Identification:
    gallery, space = service.gallery_and_space(gallery_name)
    probe, reports = read_probe(service, space, inputs)
    return Identification(**dict(_rank(service, gallery, space, probe, options)), inputs=reports)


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

    def rank(own: Faces) -> Ranking:
        return _rank(service, gallery, space, as_probe(everyone.take(own), space, inputs), options)

    with stage("group"):
        labels = group(everyone.vectors, scenes)
    people = [
        Person(**dict(ranking), sightings=[sightings[face] for face in own])
        for own, ranking in _rank_each(labels, scenes, rank)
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


def _rank(
    service: Service, gallery: Gallery, space: Space, probe: Subspace, options: IdentifyOptions
) -> Ranking:
    # There is always a runner-up to judge the first against.
    nearest = Search(service, gallery, space, probe, max(options.top_k, 2)).candidates(options)
    decision, reason = _decide(nearest)
    return Ranking(
        decision=decision,
        subject=nearest[0].subject if decision == "match" else None,
        reason=reason,
        candidates=nearest[: options.top_k],
    )


def _decide(nearest: list[Candidate]) -> tuple[Decision, str | None]:
    if not nearest:
        return "unknown", "The gallery has no subjects."
    best = nearest[0]
    if best.threshold is None:
        return "uncalibrated", (
            f"This space learns its threshold from {MIN_SUBJECTS} or more subjects. "
            "Enroll more, or send max_angle."
        )
    if not passes(best):
        return "unknown", "The nearest subject is not near enough."
    if any(passes(rival) and near_tie(best.angle, rival.angle) for rival in nearest[1:2]):
        return "unknown", "Two subjects are about equally near. They may be the same person."
    return "match", None
