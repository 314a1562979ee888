"""Starting, stopping and starting again."""

import sqlite3
import stat
import subprocess
from contextlib import closing

import httpx
import pytest

from facespan import errors
from facespan.synthetic import photos
from testkit.live import Server
from testkit.vectors import DIMENSION, angles, person


def test_without_models_it_serves_what_needs_none_and_survives_a_restart(tmp_path, database_url):
    probe = photos(0, 3, seed=1)
    with Server(tmp_path, database_url=database_url, models=tmp_path / "none") as server:
        with pytest.raises(errors.ModelsUnavailable, match=r"yunet.*FACESPAN_MODELS.*aligned"):
            server.client.gallery().enroll("ada", photos(0, 2))
        gallery = server.client.gallery("lab").create(space="pixels", crop="aligned")
        for number in range(4):
            gallery.enroll(f"p{number}", photos(number, 5))
        gallery.enroll("p1", photos(1, 2, seed=2))
        gallery.erase_subject("p2")
        before = angles(gallery, probe)
        assert server.stop() == 0
        assert angles(server.start().client.gallery("lab"), probe) == before
        assert len(before) == 3


def test_the_first_start_makes_a_private_key_and_a_private_database(tmp_path):
    with Server(tmp_path, admin_key=None) as server:
        key = (server.data / "admin.key").read_text().strip()
        answer = httpx.get(f"{server.url}/v1/keys", headers={"authorization": f"Bearer {key}"})
        assert answer.status_code == 200
        for name in ["", "admin.key", "facespan.db", "facespan.db-wal"]:
            assert stat.S_IMODE((server.data / name).stat().st_mode) & 0o077 == 0
    assert key not in server.log.read_text()


def refusal(server):
    ended = subprocess.run(server.command, env=server.env, capture_output=True, text=True)
    assert ended.returncode != 0
    return " ".join(ended.stderr.split())


def test_a_second_server_on_one_sqlite_file_refuses_to_start(tmp_path, sqlite_server):
    assert "Another Facespan server" in refusal(Server(tmp_path, data=sqlite_server.data))


def test_postgres_needs_an_admin_key(tmp_path, postgres):
    server = Server(tmp_path, database_url=postgres.new_database(), admin_key=None)
    assert "FACESPAN_ADMIN_KEY" in refusal(server)


def test_a_gallery_of_other_models_can_only_be_exported_and_erased(sqlite_server):
    gallery = sqlite_server.client.gallery("old").create(space="vectors", dimension=DIMENSION)
    gallery.enroll("ada", person(1))
    with closing(sqlite3.connect(sqlite_server.data / "facespan.db")) as database, database:
        database.execute("UPDATE galleries SET fingerprint = 'other' WHERE name = 'old'")
    with pytest.raises(errors.SpaceChanged):
        gallery.identify(person(1))
    with pytest.raises(errors.SpaceChanged):
        gallery.enroll("bob", person(2))
    assert b'"ada"' in b"".join(gallery.export())
    gallery.erase_subject("ada")
    gallery.erase()
