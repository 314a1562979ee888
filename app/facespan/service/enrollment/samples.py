"""Find and list samples, read their kept faces, and keep a subject's basis in step with them."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from facespan.errors import Conflict, NotFound
from facespan.service.context import Service
from facespan.settings import MIB
from facespan.store import faces, galleries, samples, subjects
from facespan.store.galleries import Gallery
from facespan.store.samples import SampleRef, Samples
from facespan.store.subjects import NO_SUBSPACE, Subject
from facespan.subspace.basis import BasisRule, Subspace, estimate

# Estimating a basis makes about four copies of the samples in float64.
WORKING_BYTES_PER_VALUE = 32


def find(service: Service, gallery_name: str, sample_id: str) -> SampleRef:
    """A sample of any subject of the gallery."""
    with service.database.read() as connection:
        found = samples.find(connection, galleries.get(connection, gallery_name), [sample_id])
    if not found:
        raise sample_not_found()
    return found[0]


def page(
    service: Service, gallery_name: str, name: str | None, offset: int, limit: int
) -> tuple[list[SampleRef], int]:
    """Some samples of a subject, or of the whole gallery, and how many there are in all."""
    with service.database.snapshot() as connection:
        gallery = galleries.get(connection, gallery_name)
        subject_id = None if name is None else subjects.get(connection, gallery, name).id
        return samples.page(connection, gallery, subject_id, offset, limit)


def face(service: Service, gallery_name: str, name: str, sample_id: str) -> bytes:
    """The sample's kept face as a PNG."""
    with service.database.read() as connection:
        gallery = galleries.get(connection, gallery_name)
        if png := faces.find(connection, subjects.get(connection, gallery, name).id, sample_id):
            return png
        if SampleRef(sample_id, name) not in samples.find(connection, gallery, [sample_id]):
            raise sample_not_found()
    raise NotFound(
        "This sample's face was not kept. With the gallery's setting keep_faces on, enrolling the "
        "same photo again attaches it.",
        cause="face_not_kept",
    )


def reserving_memory(
    service: Service, gallery: Gallery, *names: str, more_samples: int = 0
) -> AbstractContextManager[None]:
    """Reserve memory for work on all samples of these subjects. Enter it before a transaction."""
    with service.database.read() as connection:
        stored = sum(subjects.count_samples(connection, gallery, name) for name in names)
    nbytes = (stored + more_samples) * gallery.dimension * WORKING_BYTES_PER_VALUE
    if nbytes < MIB:
        return nullcontext()
    # A subject that is stored must never be too large to read or erase from.
    return service.memory.reserve(min(nbytes, service.memory.largest_reservation))


def subspace_of(stored: Samples, rule: BasisRule) -> Subspace:
    return estimate(stored.as_set(), rule) if stored else NO_SUBSPACE


def with_samples(subject: Subject, stored: Samples, rule: BasisRule) -> Subject:
    """The subject as it is once `stored` are all its samples."""
    return replace(subject, samples=len(stored), subspace=subspace_of(stored, rule))


def position_of(sample_id: str, stored: Samples) -> int:
    try:
        return [detail.id for detail in stored.details].index(sample_id)
    except ValueError:
        raise sample_not_found() from None


def sample_not_found() -> NotFound:
    return NotFound("Sample not found.", cause="sample_not_found")


def last_sample(name: str) -> Conflict:
    return Conflict(f"This is the last sample of '{name}'.", cause="last_sample", subject=name)
