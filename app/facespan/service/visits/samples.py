"""The samples that a visit keeps, and their way back into the gallery."""

from collections.abc import Callable, Sequence

from facespan.errors import SpaceChanged
from facespan.media.picture import Picture
from facespan.models.chip import from_file, to_jpeg
from facespan.service.intake.inputs import Sample, as_set
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store.visits import bases, reading, writing
from facespan.store.visits.rows import StoredVisit, VisitSample
from facespan.subspace.basis import Subspace, estimate

KEPT = 4  # More frames of one appearance would teach the gallery little.
ENCODED_AT_A_TIME = 50
JPEG_QUALITY = 92  # About 5 kB for a crop.


def to_store(samples: Sequence[Sample]) -> list[VisitSample]:
    """The best few, best first."""
    best = sorted(samples, key=lambda sample: -sample.quality)[:KEPT]
    return [
        VisitSample(
            each.quality,
            each.vector,
            None if each.chip is None else to_jpeg(each.chip, JPEG_QUALITY),
        )
        for each in best
        if each.vector is not None
    ]


def of_visit(gallery: OpenGallery, state: Transaction, visit: StoredVisit) -> list[Sample]:
    """If the gallery has been rebuilt since the visit, its crops are encoded again."""
    samples, space = [], gallery.space
    for quality, vector, jpeg in reading.samples(state.connection, visit):
        chip = None if jpeg is None else from_file(jpeg)
        if visit.fingerprint != space.fingerprint:
            if space.encoder is None or chip is None:
                continue
            if (encoding := space.encoder.encode([Picture.of(chip)])[0]) is None:
                continue
            quality, vector = min(quality, encoding.quality), encoding.vector
        name = f"visit {visit.id}"
        samples.append(Sample(0, 0, name, chip=chip, vector=vector, quality=quality))
    return samples


def subspace_of_visit(
    gallery: OpenGallery, state: Transaction, visit: StoredVisit
) -> Subspace | None:
    """None if its faces have expired, or if this server cannot judge them."""
    try:
        space = gallery.space
    except SpaceChanged:
        return None
    if visit.fingerprint == space.fingerprint:
        stored = reading.subspace(state.connection, visit)
        return stored if stored.rank else None
    samples = of_visit(gallery, state, visit)
    return estimate(as_set(samples), space.rule) if samples else None


def encode_visits_again(gallery: OpenGallery, must_stop: Callable[[], bool]) -> None:
    """After a rebuild, give the visits vectors of the new model, so that searches find them."""
    with gallery.read() as state:
        numbers = sorted(bases.numbers(state.connection, state.gallery), reverse=True)
    for start in range(0, len(numbers), ENCODED_AT_A_TIME):
        if must_stop():
            return
        with gallery.read() as state:
            visits = reading.by_number(state.connection, numbers[start : start + ENCODED_AT_A_TIME])
            old = (each for each in visits if each.fingerprint != state.gallery.fingerprint)
            encoded = [(visit, of_visit(gallery, state, visit)) for visit in old]
        with gallery.write(scrub=True) as change:
            for visit, samples in encoded:
                if samples:
                    subspace = estimate(as_set(samples), gallery.space.rule)
                    kept = to_store(samples)
                    writing.set_vectors(change.connection, change.gallery, visit, subspace, kept)
