"""A gallery that tests write to through the store, and whose right ranking they know."""

import numpy as np
import pytest

from facespan.schemas.galleries import GallerySettings
from facespan.store import galleries, subjects
from facespan.store.samples import SampleDetail, Samples, new_ids
from facespan.subspace.angles import principal_angles
from facespan.subspace.basis import Subspace
from tests.search.test_scan import span


class Stored:
    def __init__(self, database, name="people", dimension=32, seed=0):
        self.database, self.name, self.dimension = database, name, dimension
        self.rng = np.random.default_rng(seed)
        self.bases = {}
        settings = GallerySettings(space="vectors", dimension=dimension)
        with database.write() as connection:
            self.id = galleries.create(connection, name, settings, "", None).id

    @property
    def gallery(self):
        with self.database.read() as connection:
            return galleries.get(connection, self.name)

    def draw(self):
        return span(self.rng.standard_normal((self.rng.integers(1, 5), self.dimension)))

    def enroll(self, count):
        gallery, drafts = self.gallery, [self._draft() for _ in range(count)]
        with self.database.write() as connection:
            ids = subjects.insert(connection, galleries.lock(connection, gallery), drafts)
        self.bases |= {id_: draft.subspace.basis for id_, draft in zip(ids, drafts, strict=True)}
        return ids

    def replace(self, subject_id):
        gallery, draft = self.gallery, self._draft()
        with self.database.write() as connection:
            subjects.overwrite(connection, galleries.lock(connection, gallery), subject_id, draft)
        self.bases[subject_id] = draft.subspace.basis

    def erase(self, *ids):
        gallery = self.gallery
        with self.database.write() as connection:
            subjects.erase(connection, galleries.lock(connection, gallery), ids)
        for subject_id in ids:
            del self.bases[subject_id]

    def assert_followed_by(self, indexes, gallery=None):
        """The index ranks every subject, and no other, as brute force does."""
        probe = self.draw()
        hits = indexes.nearest(gallery or self.gallery, probe, top_k=1000)
        expected = {id_: principal_angles(basis, probe)[0] for id_, basis in self.bases.items()}
        assert [hit.subject_id for hit in hits] == sorted(expected, key=expected.get)
        assert [hit.angle for hit in hits] == pytest.approx(sorted(expected.values()), abs=1e-6)

    def _draft(self):
        basis = self.draw()
        ids = new_ids(len(basis))
        samples = Samples(basis, [SampleDetail(id_, source) for source, id_ in enumerate(ids)])
        return subjects.SubjectDraft(
            self.rng.bytes(8).hex(), {}, 0, samples, Subspace(basis, len(basis))
        )
