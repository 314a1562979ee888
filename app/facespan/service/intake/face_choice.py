"""Choose the one face that counts in a photo with several."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from facespan.decisions.grouping import group
from facespan.decisions.screening import MIRRORED, PROVEN, pick_face, same_person
from facespan.decisions.statistics import ScoreStatistics
from facespan.detection.faces import DOMINANCE, is_dominant
from facespan.service.context import Service
from facespan.service.intake.bystanders import clear_faces
from facespan.service.intake.extraction import encode_faces, encode_samples
from facespan.service.intake.inputs import ProcessedInput, Sample, as_set, as_tracks
from facespan.spaces.space import Space
from facespan.subspace.basis import SampleSet

Choices = dict[ProcessedInput, Sample]

# The subject's faces that a photo is compared with, at most. More would not change their mean.
MAX_REFERENCE_FACES = 64
# Stored samples get sources from here downwards, which no input has.
STORED = -1


def choose_faces(
    service: Service, space: Space, inputs: Sequence[ProcessedInput], known: SampleSet | None = None
) -> None:
    """Keep the face that agrees with the rest of the set, or else the clearly dominant one.

    `known` holds the samples that the subject has already.
    """
    crowded = [item for item in inputs if len(item.samples) > 1 and not item.is_clip]
    choices = {item: item.samples[0] for item in crowded if _is_dominant(item.samples)}
    statistics = space.statistics
    if statistics and crowded:
        choices |= _by_agreement(service, space, statistics, inputs, crowded, known)
        choices |= {
            item: item.samples[0]
            for item in crowded
            if item not in choices and _has_dominant_person(statistics, item)
        }
    for item in crowded:
        item.choose(choices.get(item))
        if item not in choices:
            item.reject(
                "ambiguous_face",
                f"None of the {item.faces} faces stands out. Crop the photo, or send it with "
                "one that shows the person alone.",
            )
    if statistics:
        encode_faces(service, space, [each for item in inputs for each in clear_faces(item.others)])


def _by_agreement(
    service: Service,
    space: Space,
    statistics: ScoreStatistics,
    inputs: Sequence[ProcessedInput],
    crowded: Sequence[ProcessedInput],
    known: SampleSet | None,
) -> Choices:
    """The face that agrees with the other inputs, for those photos that have one."""
    reference = _reference_faces(inputs, known)
    if reference is None:
        encode_samples(service, space, crowded)
        return _most_present(statistics, crowded)

    def agreeing(item: ProcessedInput, candidates: Sequence[Sample]) -> Sample | None:
        others = reference.take(reference.sources != item.index)
        pick = pick_face(statistics, as_set(candidates), others) if len(others.vectors) else None
        return None if pick is None else candidates[pick]

    # Most extra faces are small bystanders, and encoding them would be most of the request's time.
    doubtful = [
        item
        for item in crowded
        if not _is_dominant(item.samples)
        or ((reference.sources != item.index).any() and not agreeing(item, item.samples[:1]))
    ]
    encode_samples(service, space, doubtful)
    return {item: sample for item in doubtful if (sample := agreeing(item, item.samples))}


def _reference_faces(inputs: Sequence[ProcessedInput], known: SampleSet | None) -> SampleSet | None:
    """The faces that show who the subject is. The source of each is the index of its input."""
    samples = [
        sample
        for item in inputs
        if item.is_clip or _is_dominant(item.samples)
        for sample in item.samples[: None if item.is_clip else 1]
    ]
    samples = [replace(sample, source=sample.index) for sample in samples]
    if known:
        samples += [
            Sample(STORED, STORED - source, vector=vector, quality=quality)
            for vector, source, quality in zip(
                known.vectors, known.sources, known.qualities, strict=True
            )
        ]
    best = sorted(samples, key=lambda sample: -sample.quality)[:MAX_REFERENCE_FACES]
    return as_set(best) if best else None


def _most_present(statistics: ScoreStatistics, photos: Sequence[ProcessedInput]) -> Choices:
    """With nothing but group photos, the subject is whoever is in more of them than anyone else."""
    faces = [(photo, sample) for photo in photos for sample in photo.samples]
    scenes = [photo.index for photo, _ in faces]
    people = group(statistics, as_tracks([sample for _, sample in faces]), scenes)
    presence = np.bincount(people)
    if np.count_nonzero(presence == presence.max()) > 1:
        return {}
    return dict(faces[face] for face in np.flatnonzero(people == presence.argmax()))


def _has_dominant_person(statistics: ScoreStatistics, item: ProcessedInput) -> bool:
    """Whether the first face stands out together with that person's other faces.

    There are several beside a mirror, and in a clip in which a face jumps too far to be followed.
    """
    first, *rest = item.samples
    rule = MIRRORED if first.time is None else PROVEN
    same = same_person(statistics, as_set([first]), as_set(rest), rule)
    own = sum(each.face.prominence for each in [first, *compress(rest, same)] if each.face)
    return all(own >= DOMINANCE * e.face.prominence for e in compress(rest, ~same) if e.face)


def _is_dominant(samples: Sequence[Sample]) -> bool:
    faces = [sample.face for sample in samples if sample.face]
    return len(faces) < 2 or is_dominant(faces)
