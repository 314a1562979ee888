import time

from facespan.schemas.galleries import GallerySettings
from facespan.store import galleries, subjects
from facespan.store.samples import Samples
from facespan.store.sessions import rows
from facespan.store.subjects import NO_SUBSPACE, SubjectDraft


def test_failed_sessions_displace_only_the_fingerprints_of_failed_ones(database):
    with database.write() as connection:
        settings = GallerySettings(space="vectors", dimension=4)
        gallery = galleries.create(connection, "g", settings, "", None)
        draft = SubjectDraft("ada", {}, 0, Samples.none(), NO_SUBSPACE)
        [ada] = subjects.insert(connection, gallery, [draft])
        for id_, status in zip("abcde", ["passed", *["failed"] * 4], strict=True):
            opened = rows.Session(id_, ada, "admin", "verify", 0, time.time() + 300, None)
            rows.insert(connection, gallery, opened, digest=id_)
            stored = rows.find(connection, gallery, id_)
            rows.update(connection, stored, status=status, fingerprints=id_.encode())
        rows.trim(connection, ada, keep=2)
        assert [each.id for each in rows.of_subject(connection, ada)] == ["a", "d", "e"]
        assert sorted(rows.other_fingerprints(connection, stored, ada)) == [b"a", b"d"]
