"""Choose the one face that counts in a photo with several."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from facespan.decisions.grouping import group
from facespan.decisions.screening import MIRRORED, PROVEN, pick_face, same_person
from facespan.decisions.statistics import ScoreStatistics
from facespan.detection.faces import DOMINANCE, is_dominant
from facespan.service.intake.extraction import Extractor
from facespan.service.intake.inputs import InputFaces, Sample, as_set, as_tracks
from facespan.subspace.basis import SampleSet

# The subject's faces that a photo is compared with, at most. More would not change their mean.
MAX_REFERENCE_FACES = 64


def choose_faces(
    extractor: Extractor, inputs: Sequence[InputFaces], known: SampleSet | None = None
) -> list[InputFaces]:
    """Keep the face that agrees with the rest of the set, or else the clearly dominant one.

    `known` holds the samples that the subject has already.
    """
    statistics = extractor.space.statistics
    agreeing: dict[int, Sample] = {}
    if statistics and any(map(_is_crowded, inputs)):
        inputs, agreeing = _by_agreement(extractor, statistics, inputs, known)

    def chosen(item: InputFaces) -> InputFaces:
        if item.index in agreeing:
            return item.keeping([agreeing[item.index]])
        if _is_dominant(item.samples) or (statistics and _has_dominant_person(statistics, item)):
            return item.keeping(item.samples[:1])
        return item.keeping([]).rejected(
            "ambiguous_face",
            f"None of the {item.found} faces stands out. Crop the photo, or send it with one that "
            "shows the person alone.",
        )

    return [chosen(item) if _is_crowded(item) else item for item in inputs]


def _by_agreement(
    extractor: Extractor,
    statistics: ScoreStatistics,
    inputs: Sequence[InputFaces],
    known: SampleSet | None,
) -> tuple[list[InputFaces], dict[int, Sample]]:
    """The inputs with more faces encoded and, by index, each face that agrees with the others."""
    reference = _reference_faces(inputs, known)

    def agreeing(item: InputFaces, candidates: Sequence[Sample]) -> Sample | None:
        others = reference.take(reference.sources != item.index)
        pick = pick_face(statistics, as_set(candidates), others) if len(others.vectors) else None
        return None if pick is None else candidates[pick]

    # Most extra faces are small bystanders, and encoding them would be most of the request's time.
    doubtful = [
        item
        for item in filter(_is_crowded, inputs)
        if not _is_dominant(item.samples)
        or ((reference.sources != item.index).any() and not agreeing(item, item.samples[:1]))
    ]
    encoded = extractor.encode(inputs, [sample for item in doubtful for sample in item.samples])
    doubtful = [new for new, old in zip(encoded, inputs, strict=True) if old in doubtful]
    if not len(reference.vectors):
        return encoded, _most_present(statistics, doubtful)
    return encoded, {
        each.index: face for each in doubtful if (face := agreeing(each, each.samples))
    }


def _reference_faces(inputs: Sequence[InputFaces], known: SampleSet | None) -> SampleSet:
    """The faces that show who the subject is.

    The source of each is the index of its input, or a negative number for a known one.
    """
    faces = as_set(
        [
            replace(sample, source=item.index)
            for item in inputs
            if item.is_clip or _is_dominant(item.samples)
            for sample in item.samples[: None if item.is_clip else 1]
        ]
    )
    if known:
        faces = SampleSet(
            np.vstack([*faces.vectors, known.vectors]),
            np.concatenate([faces.sources, -1 - known.sources]),
            np.concatenate([faces.qualities, known.qualities]),
        )
    return faces.take(np.argsort(-faces.qualities, kind="stable")[:MAX_REFERENCE_FACES])


def _most_present(statistics: ScoreStatistics, photos: Sequence[InputFaces]) -> dict[int, Sample]:
    """With nothing but group photos, the subject is whoever is in more of them than anyone else."""
    faces = [sample for photo in photos for sample in photo.samples]
    people = group(statistics, as_tracks(faces), [sample.index for sample in faces])
    presence = np.bincount(people)
    if np.count_nonzero(presence == presence.max()) > 1:
        return {}
    return {sample.index: sample for sample in compress(faces, people == presence.argmax())}


def _has_dominant_person(statistics: ScoreStatistics, item: InputFaces) -> bool:
    """Whether the first face stands out together with that person's other faces.

    There are several beside a mirror, and in a clip in which a face jumps too far to be followed.
    """
    first, *rest = item.samples
    rule = MIRRORED if first.time is None else PROVEN
    same = same_person(statistics, as_set([first]), as_set(rest), rule)
    own = sum(each.face.prominence for each in [first, *compress(rest, same)] if each.face)
    return all(own >= DOMINANCE * e.face.prominence for e in compress(rest, ~same) if e.face)


def _is_crowded(item: InputFaces) -> bool:
    return len(item.samples) > 1 and not item.is_clip


def _is_dominant(samples: Sequence[Sample]) -> bool:
    faces = [sample.face for sample in samples if sample.face]
    return len(faces) < 2 or is_dominant(faces)
