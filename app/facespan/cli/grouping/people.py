"""Sort the faces of a heap into people, and ask a gallery who they are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool

import numpy as np

from facespan.cli.grouping.heap import Heap
from facespan.cli.output import progress
from facespan.client import Gallery, Vectors
from facespan.client.reading import JOBS
from facespan.decisions.clusters import Labels
from facespan.decisions.grouping import group, members
from facespan.decisions.screening import screen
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


def find_people(heap: Heap, statistics: ScoreStatistics, same_image_angle: float) -> list[Person]:
    """Each person's faces are a set that an enrollment keeps whole."""

    def screened(own: Labels) -> Iterator[Labels]:
        # An enrollment does not know which pictures were one track, so each must stand by itself.
        pictures = replace(heap.samples.take(own), sources=np.arange(len(own)))
        result = screen(statistics, pictures, same_image_angle, to_store=True)
        main, *others = (own[part] for part in members(result.people))
        if not others:
            yield own
            return
        yield from screened(main)
        # A stray face is left unclear. As a person, it would most likely be this one again.
        for part in others:
            if result.is_mixed and len(part) > 1:
                yield from screened(part)

    if not heap.faces:
        return []
    with progress("Grouping", None):
        labels = group(statistics, heap.samples, [(face.file, face.time) for face in heap.faces])
        people = [own for faces in members(labels) for own in screened(faces)]
    return [
        Person(own.tolist())
        for own in people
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
                # A gallery with `liveness` withholds the name, since vectors are never live.
                subject = each.resembles if each.cause == "not_live" else each.subject
                subjects |= {int(faces[seen.index]): subject for seen in each.sightings}
        return subjects

    found: dict[str | int, list[int]] = defaultdict(list)
    with progress("Naming", len(people)) as show, ThreadPool(JOBS) as pool:
        for number, subjects in enumerate(pool.imap(subjects_of, people)):
            for face, subject in subjects.items():
                found[subject or number].append(face)
            show(number)
    return [Person(faces, key if isinstance(key, str) else None) for key, faces in found.items()]
