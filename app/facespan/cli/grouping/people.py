"""Sort the faces of a heap into people, and ask a gallery who they are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool

import numpy as np

from facespan.cli.faces import JOBS
from facespan.cli.grouping.heap import Heap
from facespan.cli.output import progress
from facespan.client import Gallery, Vectors
from facespan.decisions.grouping import group, members
from facespan.decisions.statistics import ScoreStatistics

# A face that resembles no other and has less quality than this is too poor to call a person.
MIN_LONE_QUALITY = 0.7
# Faces that the gallery is asked about in one request.
FACES_PER_REQUEST = 500


@dataclass(frozen=True)
class Person:
    faces: list[int]
    """Positions in the heap."""
    subject: str | None = None


def find_people(heap: Heap, statistics: ScoreStatistics) -> list[Person]:
    if not heap.faces:
        return []
    with progress("Grouping", None):
        labels = group(statistics, heap.samples, [(face.file, face.time) for face in heap.faces])
    return [
        Person(own.tolist())
        for own in members(labels)
        if len(own) > 1 or heap.samples.qualities[own[0]] >= MIN_LONE_QUALITY
    ]


def name_people(
    heap: Heap, people: Sequence[Person], gallery: Gallery, false_match_rate: float | None
) -> list[Person]:
    """A face goes under a name only if identify-all lists it there, at the false match rate."""

    def subjects_of(person: Person) -> dict[int, str | None]:
        subjects: dict[int, str | None] = dict.fromkeys(person.faces)
        for faces in np.array_split(person.faces, -(-len(person.faces) // FACES_PER_REQUEST)):
            own = heap.samples.take(faces)
            given = Vectors(own.vectors, own.sources.tolist(), own.qualities.tolist())
            crowd = gallery.identify_all(given, top_k=1, false_match_rate=false_match_rate)
            for each in crowd.people:
                subjects |= {int(faces[seen.index]): each.subject for seen in each.sightings}
        return subjects

    found: dict[str | int, list[int]] = defaultdict(list)
    with progress("Naming", len(people)) as show, ThreadPool(JOBS) as pool:
        for number, subjects in enumerate(pool.imap(subjects_of, people)):
            for face, subject in subjects.items():
                found[subject or number].append(face)
            show(number)
    return [Person(faces, key if isinstance(key, str) else None) for key, faces in found.items()]
