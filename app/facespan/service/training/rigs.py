"""Train a mapper on a face model's vectors: of uploaded images, or those that a gallery holds."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from facespan.decisions.rigs import MAX_PEOPLE, check_people, choose_faces, fit_rig
from facespan.invariance.labelled import LabelledMapper, as_conditions
from facespan.invariance.nuisances import Labels
from facespan.models.cards import ModelCard
from facespan.schemas.mappers import MapperFacts
from facespan.service.open_gallery import OpenGallery
from facespan.service.training.mappers import metrics
from facespan.spaces.invariant import describe_nuisances
from facespan.spaces.rigs import RigFile
from facespan.spaces.space import Vector
from facespan.store import samples, subjects
from facespan.store.samples import Samples
from facespan.store.visits import bases
from facespan.subspace.basis import SampleSet

CAMERA, NO_CAMERA = "camera", "(enrolled)"
# At most so many subjects, drawn at random, are read to find those who have several faces.
LOOKED_AT, SUBJECTS_PER_PAGE = 5000, 50
# Of one subject: the latest photos, and the latest visits at each camera.
PHOTOS_EACH, VISITS_EACH = 20, 20


class RigFaces(NamedTuple):
    samples: SampleSet
    """Their sources are their people."""
    labels: Labels


def fit(
    card: ModelCard, facts: MapperFacts, faces: RigFaces, progress: Callable[[float], None]
) -> bytes:
    """The file of the mapper."""
    chosen = choose_faces(faces.samples.sources)
    used = faces.samples.take(chosen)
    columns = {name: column[chosen] for name, column in faces.labels.items()}
    labels, conditions = as_conditions(columns, len(chosen))
    rig = fit_rig(card.scores, used, conditions, progress)
    about = facts.model_dump() | {
        "dimension": card.dimension,
        "nuisances": describe_nuisances(LabelledMapper.of(rig.statistics.mapper, labels).labels),
        "metrics": metrics(rig.measurement, len(np.unique(used.sources)), len(chosen)),
    }
    file = RigFile(fingerprint=card.fingerprint, about=MapperFacts(**about), scores=rig.statistics)
    return file.model_dump_json().encode()


def faces_of(gallery: OpenGallery) -> RigFaces:
    """One face of each confirmed photo, clip and named visit, of those who are not suspended."""
    found: list[tuple[int, str, float, Vector]] = []
    people = 0
    with gallery.snapshot() as reading:
        connection, stored = reading.connection, reading.gallery
        ids = [each for each, _ in subjects.random_sample(connection, stored.id, LOOKED_AT)]
        for start in range(0, len(ids), SUBJECTS_PER_PAGE):
            page = subjects.by_id(connection, ids[start : start + SUBJECTS_PER_PAGE])
            for person in (each.id for each in page.values() if not each.suspended):
                seen = bases.best_samples(connection, stored, person, VISITS_EACH)
                own = [(visit.camera, visit.quality, visit.vector) for visit in seen]
                photos = _photos(samples.of_subject(connection, person), {v.id for v in seen})
                own += [(NO_CAMERA, *each) for each in photos]
                if len(own) > 1:
                    found += [(person, *each) for each in own]
                    people += 1
            if people >= MAX_PEOPLE:
                break
    check_people(np.array([person for person, *_ in found]))
    owners, cameras, qualities, vectors = map(np.array, zip(*found, strict=True))
    return RigFaces(SampleSet(vectors, owners, qualities), {CAMERA: cameras})


def _photos(stored: Samples, visits: Collection[str]) -> list[tuple[float, Vector]]:
    """The quality and the vector of the best sample of each source that is none of these visits."""
    best: dict[int, tuple[float, Vector]] = {}
    for each, vector in zip(stored.details, stored.vectors, strict=True):
        is_better = each.source not in best or each.quality > best[each.source][0]
        if is_better and not each.unconfirmed and each.visit not in visits:
            best[each.source] = each.quality, vector
    return list(best.values())[-PHOTOS_EACH:]
