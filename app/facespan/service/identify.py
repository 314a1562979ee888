"""One against many: rank a gallery's subjects for a probe, and decide."""

import numpy as np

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
from facespan.service.reading import Inputs, read
from facespan.service.sets import nothing_usable, read_probe
from facespan.service.stages import stage
from facespan.spaces.space import Space
from facespan.store import galleries, subjects
from facespan.store.galleries import Gallery
from facespan.subspace.basis import SampleSet, Subspace, estimate
from facespan.subspace.calibration import MIN_SUBJECTS, near_tie
from facespan.subspace.grouping import group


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
    if not space.knows_people:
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
    labels = group(everyone.vectors, scenes)
    people = []
    for label in dict.fromkeys(labels.tolist()):
        own = np.flatnonzero(labels == label)
        ranking = _rank(service, gallery, space, estimate(everyone.take(own), space.rule), options)
        people.append(Person(**dict(ranking), sightings=[sightings[face] for face in own]))
    return Crowd(people=people, inputs=[reading.report() for reading in readings])


def candidates(
    service: Service, gallery: Gallery, space: Space, probe: Subspace, options: IdentifyOptions
) -> list[Candidate]:
    """The nearest `top_k` subjects, and always a runner-up to judge the first against."""
    while True:
        with stage("scan"):
            hits = service.indexes.nearest(gallery, probe.basis, max(options.top_k, 2))
        with service.database.read() as connection:
            found = subjects.by_id(connection, [hit.subject_id for hit in hits])
            now = gallery if len(found) == len(hits) else galleries.again(connection, gallery)
        if now.version == gallery.version:
            break
        gallery = now  # Someone was erased since the scan, which would leave the ranking short.
    nearest = [found[hit.subject_id] for hit in hits]
    thresholds = service.thresholds.between(
        probe,
        [subject.subspace for subject in nearest],
        options,
        space,
        gallery,
        searched=max(gallery.subjects, len(hits)),
    )
    return [
        Candidate(
            subject=subject.name,
            angle=hit.angle,
            threshold=thresholds[place] if thresholds else None,
            metadata=subject.metadata,
        )
        for place, (hit, subject) in enumerate(zip(hits, nearest, strict=True))
    ]


def passes(candidate: Candidate) -> bool:
    return candidate.threshold is not None and candidate.angle <= candidate.threshold


def _rank(
    service: Service, gallery: Gallery, space: Space, probe: Subspace, options: IdentifyOptions
) -> Ranking:
    nearest = candidates(service, gallery, space, probe, options)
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
