import gzip
import re
import subprocess
from pathlib import Path

import pytest

from testkit.backups import back_up, load_dump, restore
from testkit.live import Server
from tests.rules.conftest import faces

FIXTURES = Path(__file__).parents[2] / "fixtures"


def names(server, gallery="default"):
    return {each.subject for each in server.client.gallery(gallery).subjects()}


def test_a_restored_database_obeys_the_erasures_since(tmp_path, database_url, models):
    with Server(tmp_path, database_url=database_url, models=models) as server:
        gallery = server.client.gallery("default")
        stranger, erased = (gallery.visits.post("door", faces(p, 1)).id for p in ("P3", "P2"))
        gallery.enroll("Ada", faces("P1"))
        sample = gallery.enroll("Bob", faces("P2")).inputs[0].samples[0]
        gallery.visits.post("door", faces("P1", 1))
        gallery.visits.post("door", faces("P2", 2))
        export = b"".join(gallery.export())
        server.client.gallery("copy").import_(export)
        backup = back_up(server, tmp_path / "backup")

        gallery.visits.enroll(stranger, "Cy")
        gallery.visits.erase(erased)
        receipt = gallery.erase_subject("Ada")
        gallery.erase_subjects(["Cy", "Bob"])
        gallery.import_(export, bring_back=["Bob"])
        gallery.erase_sample("Bob", sample)
        left = gallery.subject("Bob").samples
        restore(server, backup)

        gallery = server.client.gallery("default")
        assert gallery.identify(faces("P1", 2)).subject is None
        assert (names(server), names(server, "copy")) == ({"Bob"}, {"Ada", "Bob"})
        assert gallery.subject("Bob").samples == left
        assert not server.client.http.get(f"{gallery.path}/visits").json()["visits"]
        found = gallery.check_erasure(receipt)
        assert (found.visits, found.in_force, found.copies) == (1, True, 1)
        assert server.client.audit().events[0].key_name == "restore"
    assert "erased again what a restored database held" in server.log.read_text()
    (file,) = server.data.glob("erasures-*.jsonl")
    texts = set(re.findall(r'"([^"]*)"(?!:)[],}]', file.read_text()))
    assert texts
    assert all(re.fullmatch("[0-9a-f]*", each) for each in texts)


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_backups_and_exports_of_older_releases_obey_too(tmp_path, database_url, models, release):
    def read(name):
        return gzip.decompress((FIXTURES / release / f"{name}.gz").read_bytes())

    def install():
        if database_url:
            psql = ["psql", "-q", "-v", "ON_ERROR_STOP=1", database_url]
            empty = b"DROP SCHEMA public CASCADE; CREATE SCHEMA public;"
            subprocess.run(
                psql, input=empty + read("postgres.sql"), check=True, capture_output=True
            )
        else:
            server.data.mkdir(exist_ok=True)
            (server.data / "facespan.db").write_bytes(read("sqlite.db"))

    server = Server(tmp_path, database_url=database_url, models=models)
    install()
    with server:
        gallery = server.client.gallery("pixels")
        gallery.erase_sample("José", gallery.subject("José").sample_details[0].id)
        gallery.rename("José", "Pepe")
        gallery.erase_subject("Pepe")
        others = names(server, "pixels")
        assert gallery.import_(read("pixels.ndjson"), "skip").left_out == ["José"]
    install()
    with server:
        assert names(server, "pixels") == others
        assert "José" in names(server, "embedding")


def test_replicas_and_copies_of_a_database_each_keep_their_list(tmp_path, postgres, models):
    url, other_url = postgres.new_database(), postgres.new_database()
    first, second = (Server(tmp_path / each, database_url=url, models=models) for each in "12")
    with first, second:
        gallery = first.client.gallery("default")
        for name, person in ("Ada", "P1"), ("Bob", "P2"):
            gallery.enroll(name, faces(person))
        backup = back_up(first, tmp_path / "backup")
        gallery.erase_subject("Ada")
        assert names(second) == {"Bob"}
        first.kill()
        load_dump(url, backup)
        assert second.client.gallery("default").identify(faces("P1", 1)).subject is None

        (file,) = second.data.glob("erasures-*.jsonl")
        with file.open("ab") as torn:
            torn.write(b'{"marks": ["12')
        load_dump(other_url, backup)
        with Server(tmp_path / "2", database_url=other_url, models=models) as copy:
            assert names(copy) == {"Bob"}
            copy.client.gallery("default").erase_subject("Bob")
        assert names(second) == {"Bob"}
        second.client.gallery("default").erase_subject("Bob")
        load_dump(url, backup)
        assert not names(second)
