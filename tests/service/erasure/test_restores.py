import gzip
import re
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson
import pytest

from facespan import errors
from facespan.client import Client
from testkit.backups import back_up, load_dump, restore
from testkit.live import Postgres, Server
from tests.rules.conftest import faces

FIXTURES = Path(__file__).parents[2] / "fixtures"
LATER = datetime(2090, 5, 17, tzinfo=UTC)


def names(server, gallery="default"):
    return {each.subject for each in server.client.gallery(gallery).subjects()}


def psql(url, script):
    command = ["psql", "-q", "-v", "ON_ERROR_STOP=1", url]
    subprocess.run(command, input=script, check=True, capture_output=True)


def load_older(url, release):
    dump = gzip.decompress((FIXTURES / release / "postgres.sql.gz").read_bytes())
    psql(url, b"DROP SCHEMA public CASCADE; CREATE SCHEMA public;" + dump)


def only_ids(server):
    (file,) = server.data.glob("erasures-*.jsonl")
    texts = set(re.findall(r'"([^"]*)"(?!:)[],}]', file.read_text()))
    return texts and all(re.fullmatch("[0-9a-f]*", each) for each in texts)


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
    assert "repeated what a restore of the database undid" in server.log.read_text()
    assert only_ids(server)


def test_a_restore_sets_back_no_expiry_suspension_or_revocation(tmp_path, database_url, models):
    def line(name, **fields):
        return orjson.dumps({"subject": name, "vectors": [[1.0] * 128], **fields}) + b"\n"

    with Server(tmp_path, database_url=database_url, models=models) as server:
        gallery = server.client.gallery("default")
        key, kept = (server.client.create_key(name, ["export"]) for name in ("lost", "kept"))
        gallery.import_(b"".join(map(line, ["Ada", "Bob", "Cy", "Dan"])))
        gallery.import_(line("Eve", suspended=True))
        server.client.gallery("copy").import_(b"".join(gallery.export()))
        soon = datetime.now(UTC) + timedelta(seconds=5)
        gallery.import_(line("Hal", expires_at=soon) + line("Ivy", expires_at=soon))
        backup, export = back_up(server, tmp_path / "backup"), b"".join(gallery.export())

        gallery.set_expiry("Hal", LATER)
        gallery.set_expiry("Ada", LATER)
        gallery.suspend("Bob")
        gallery.resume("Eve")
        gallery.import_(line("Cy", suspended=True, expires_at=LATER), "replace")
        gallery.import_(line("Dan B.", suspended=True))
        gallery.merge("Dan", "Dan B.", force=True)
        server.client.revoke_key(key.id)
        time.sleep(max(0, soon.timestamp() - time.time()))
        assert gallery.import_(export, "skip", bring_back=["Ivy"]).brought_back == 1
        restore(server, backup)

        with Client(server.url, key.key) as revoked, pytest.raises(errors.Unauthorized):
            next(revoked.gallery("default").export())
        (left,) = server.client.keys()
        assert left.id == kept.id
        found = server.client.gallery("default").subjects()
        assert {each.subject: (each.suspended, each.expires_at) for each in found} == {
            "Ada": (False, LATER),
            "Bob": (True, None),
            "Cy": (True, LATER),
            "Dan": (True, None),
            "Eve": (False, None),
            "Hal": (False, LATER),
            "Ivy": (False, None),
        }
        copies = server.client.gallery("copy").subjects()
        assert [each.subject for each in copies if each.suspended or each.expires_at] == ["Eve"]
    assert only_ids(server)


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_backups_and_exports_of_older_releases_obey_too(tmp_path, database_url, models, release):
    def read(name):
        return gzip.decompress((FIXTURES / release / f"{name}.gz").read_bytes())

    def install():
        if database_url:
            load_older(database_url, release)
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


def test_an_older_dump_finds_its_list_or_the_log_says_so(tmp_path, models):
    def serve(url):
        load_older(url, "format-2")
        return Server(tmp_path, database_url=url, models=models)

    with Postgres() as cluster:
        url = cluster.new_database()
        with serve(url) as server:
            server.client.gallery("pixels").erase_subject("José")
        with serve(url.replace("127.0.0.1", "localhost")) as server:
            assert "José" not in names(server, "pixels")
            server.client.gallery("embedding").erase_subject("José")
    with Postgres() as other:
        other.stop()
        other.port = cluster.port
        other.start()
        psql(other.new_database(), f"CREATE DATABASE {url.rpartition('/')[2]}".encode())
        with serve(url) as server:
            assert "José" not in names(server, "pixels") | names(server, "embedding")
        assert "remedy" not in server.log.read_text()

        with serve(other.new_database()) as copy:
            assert "José" in names(copy, "pixels")
            (warning,) = (each for each in copy.log.read_text().splitlines() if "remedy" in each)
            subprocess.run(orjson.loads(warning)["remedy"], shell=True, check=True)
            assert "José" not in names(copy, "pixels")


def test_calls_during_a_restore_table_by_table_are_unavailable(tmp_path, postgres, models):
    url = postgres.new_database()
    with Server(tmp_path, database_url=url, models=models) as server:
        server.client.gallery("default").enroll("Ada", faces("P1"))
        key = {"authorization": f"Bearer {server.client.create_key('door', ['match']).key}"}
        dump = subprocess.run(["pg_dump", "--clean", url], check=True, capture_output=True).stdout
        server.client.gallery("default").erase_subject("Ada")
        statements, seen = re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump), set()
        path, probe = "/v1/galleries/default/identify", {"vectors": [[1.0] * 128]}
        for part in re.split(rb"(?m)^(?=DROP TABLE|CREATE TABLE|COPY )", statements):
            psql(url, part)
            answer = server.client.http.post(path, json=probe, headers=key)
            seen.add((answer.status_code, answer.json().get("code")))
        assert seen == {(200, None), (503, "database_unavailable")}
        assert not names(server)
