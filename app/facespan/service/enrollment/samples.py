"""Find and list samples, read their kept faces, and keep a subject's basis in step with them."""

from dataclasses import replace

from facespan.decisions.trust import bounded_by_trust
from facespan.errors import Conflict, NotFound
from facespan.models.chip import as_png
from facespan.service.intake.inputs import too_many_samples
from facespan.service.open_gallery import OpenGallery
from facespan.store import faces, samples
from facespan.store.samples import SampleRef, Samples
from facespan.store.subjects import NO_SUBSPACE, Subject
from facespan.subspace.basis import BasisRule, Subspace, estimate


def find(gallery: OpenGallery, sample_id: str) -> SampleRef:
    """A sample of any subject of the gallery."""
    with gallery.read() as reading:
        found = samples.find(reading.connection, reading.gallery, [sample_id])
    if not found:
        raise sample_not_found()
    return found[0]


def page(
    gallery: OpenGallery, name: str | None, offset: int, limit: int
) -> tuple[list[SampleRef], int]:
    """Some samples of a subject, or of the whole gallery, and how many there are in all."""
    with gallery.snapshot() as reading:
        subject_id = None if name is None else reading.subject(name).id
        return samples.page(reading.connection, reading.gallery, subject_id, offset, limit)


def face(gallery: OpenGallery, name: str, sample_id: str) -> bytes:
    """The sample's kept face as a PNG."""
    with gallery.read() as reading:
        subject = reading.subject(name)
        if file := faces.find(reading.connection, subject.id, sample_id):
            return as_png(file)
        if SampleRef(sample_id, name) not in samples.find(
            reading.connection, reading.gallery, [sample_id]
        ):
            raise sample_not_found()
    raise NotFound(
        "This sample's face was not kept. With the gallery's setting keep_faces on, enrolling the "
        "same photo again attaches it.",
        cause="face_not_kept",
    )


def subspace_of(stored: Samples, rule: BasisRule) -> Subspace:
    if stored.has_unconfirmed:
        return estimate(bounded_by_trust(stored.as_set(), stored.is_trusted()), rule)
    return estimate(stored.as_set(), rule) if stored else NO_SUBSPACE


def with_samples(subject: Subject, stored: Samples, rule: BasisRule) -> Subject:
    """The subject as it is once `stored` are all its samples."""
    return replace(
        subject,
        samples=len(stored),
        subspace=subspace_of(stored, rule),
        has_unconfirmed=stored.has_unconfirmed,
    )


def check_room(gallery: OpenGallery, count: int) -> None:
    """Whether a subject may have this many samples."""
    if count > (limit := gallery.service.settings.max_samples):
        raise too_many_samples(count, limit)


def position_of(sample_id: str, stored: Samples) -> int:
    try:
        return [detail.id for detail in stored.details].index(sample_id)
    except ValueError:
        raise sample_not_found() from None


def sample_not_found() -> NotFound:
    return NotFound("Sample not found.", cause="sample_not_found")


def last_sample(name: str) -> Conflict:
    return Conflict(f"This is the last sample of '{name}'.", cause="last_sample", subject=name)
