"""The subjects that an evaluation looks at: all of them, or a random part of a large gallery."""

from dataclasses import dataclass

import numpy as np

from facespan.service.open_gallery import OpenGallery
from facespan.store import subjects
from facespan.store.samples import SampleDetail
from facespan.store.subjects import Subject
from facespan.subspace.basis import SampleSet

# These bound time and memory in any gallery.
MAX_EXAMINED = 2000
MAX_SAMPLES_EACH = 256
MAX_HELD_SAMPLES = 20_000
MAX_HELD_VALUES = 2**24  # 64 MiB of samples
MAX_SCANNED_VALUES = 2**34  # a few seconds of scanning for duplicates


@dataclass(frozen=True)
class Examined:
    subject: Subject
    samples: SampleSet
    details: list[SampleDetail]

    @property
    def sources(self) -> int:
        return len(np.unique(self.samples.sources))


def examine(gallery: OpenGallery, rng: np.random.Generator) -> list[Examined]:
    with gallery.read() as reading:
        drawn = subjects.random_sample(reading.connection, reading.gallery.id, MAX_EXAMINED)
    examined: list[Examined] = []
    room = min(MAX_HELD_SAMPLES, MAX_HELD_VALUES // gallery.stored.dimension)
    held = scanned = 0
    for subject_id, _ in drawn:
        # A snapshot each, since an erasure has to wait for an open one.
        with gallery.snapshot() as reading:
            subject = subjects.by_id(reading.connection, [subject_id]).get(subject_id)
            if subject is None or not subject.is_searchable:
                continue
            stored = reading.samples(subject)
        kept = rng.permutation(len(stored))[:MAX_SAMPLES_EACH]
        details = [stored.details[position] for position in kept.tolist()]
        examined.append(Examined(subject, stored.as_set().take(kept), details))
        gallery.service.memory.hold(examined[-1].samples.vectors.nbytes)
        held += len(kept)
        scanned += gallery.stored.searchable * subject.subspace.basis.size
        if held > room or scanned > MAX_SCANNED_VALUES:
            break
    return examined
