"""Choose the one face that counts in a photo with several."""

from collections.abc import Sequence

import numpy as np

from facespan.decisions.grouping import group
from facespan.decisions.screening import agrees, pick_face
from facespan.detection.faces import is_dominant
from facespan.service.context import Service
from facespan.service.intake.extraction import encode_samples
from facespan.service.intake.inputs import ProcessedInput
from facespan.spaces.space import Space, Vector
from facespan.subspace.basis import SampleSet


def choose_faces(
    service: Service,
    space: Space,
    inputs: Sequence[ProcessedInput],
    known: SampleSet | Vector | None = None,
) -> None:
    """Keep the face that agrees with the rest of the set, or else the clearly dominant one.

    `known` holds the samples that the subject has already.
    """
    known = known.vectors if isinstance(known, SampleSet) else known
    crowded = [each for each in inputs if len(each.samples) > 1 and not each.is_clip]
    if not crowded:
        return
    choices = _by_agreement(service, space, inputs, crowded, known) if space.can_group_faces else {}
    for item in crowded:
        choice = choices.get(item.index, 0 if _has_dominant(item) else None)
        item.others = [each for place, each in enumerate(item.samples) if place != choice]
        item.samples = [] if choice is None else [item.samples[choice]]
        if choice is None:
            item.reject(
                "ambiguous_face",
                f"None of the {item.faces} faces stands out. Crop the photo, or send it with "
                "one that shows the person alone.",
            )


def _by_agreement(
    service: Service,
    space: Space,
    inputs: Sequence[ProcessedInput],
    crowded: Sequence[ProcessedInput],
    known: Vector | None,
) -> dict[int, int]:
    """The position of the agreeing face, by input, for those photos that have one."""
    anchors = [
        (item.index, vector)
        for item in inputs
        if item.is_clip or _has_dominant(item)
        for vector in _vectors(item)[: None if item.is_clip else 1]
    ] + [(-1, vector) for vector in (() if known is None else known)]
    owners = np.array([index for index, _ in anchors])
    vectors = np.array([vector for _, vector in anchors], np.float32).reshape(-1, space.dimension)

    def others(item: ProcessedInput) -> Vector:
        return np.asarray(vectors[owners != item.index])

    # Most extra faces are bystanders, and encoding them would be most of the request's time.
    doubtful = [
        item
        for item in crowded
        if not _has_dominant(item)
        or (len(others(item)) and not agrees(_vectors(item)[0], others(item)))
    ]
    encode_samples(service, space, doubtful)
    if not anchors:
        return _most_present(doubtful)
    picks = {
        each.index: pick_face(np.array(_vectors(each)), others(each))
        for each in doubtful
        if len(others(each))
    }
    return {index: pick for index, pick in picks.items() if pick is not None}


def _most_present(photos: Sequence[ProcessedInput]) -> dict[int, int]:
    """With nothing but group photos, the subject is whoever is in more of them than anyone else."""
    places = [(photo.index, position) for photo in photos for position in range(photo.faces)]
    vectors = np.array([vector for photo in photos for vector in _vectors(photo)])
    people = group(vectors, np.array([index for index, _ in places]))
    presence = np.bincount(people)
    if np.count_nonzero(presence == presence.max()) > 1:
        return {}
    return dict(places[face] for face in np.flatnonzero(people == presence.argmax()))


def _has_dominant(item: ProcessedInput) -> bool:
    faces = [sample.face for sample in item.samples if sample.face]
    return len(faces) < 2 or is_dominant(faces)


def _vectors(item: ProcessedInput) -> list[Vector]:
    return [sample.vector for sample in item.samples if sample.vector is not None]
