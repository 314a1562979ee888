"""The samples that a visit keeps, and their way back into the gallery."""

from collections.abc import Sequence

from facespan.media.picture import Picture
from facespan.models.chip import from_file, to_jpeg
from facespan.service.intake.inputs import Sample
from facespan.spaces.space import Space
from facespan.store.visits.rows import StoredVisit, VisitSample

KEPT = 4  # More frames of one appearance would teach the gallery little.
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


def to_enroll(space: Space, visit: StoredVisit, stored: Sequence[VisitSample]) -> list[Sample]:
    """If the gallery has been rebuilt since the visit, its crops are encoded again."""
    samples = []
    for quality, vector, jpeg in stored:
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
