"""Crashes, a full disk and shutdown, each on a server of its own."""

import resource
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from facespan import errors
from testkit.drills.crashes import assert_intact, crash_repeatedly
from testkit.drills.disk import fill_up
from testkit.live import KEY, Server, new_gallery, wait_for
from testkit.vectors import DIMENSION, person


def test_a_killed_server_loses_no_acknowledged_write(tmp_path, database_url):
    counts = crash_repeatedly(tmp_path, database_url, rounds=2)
    assert counts["writes"] > 10
    assert counts["unanswered"] > 0


def test_a_full_disk_is_a_clear_error_and_harms_nothing(tmp_path):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Server(tmp_path) as server:
        limit_files(500_000)
        upload = server.client.http.post("/v1/mappers?name=m", files={"files": bytes(600_000)})
        assert (upload.status_code, "TMPDIR" in upload.text) == (507, True)
        fill_up(server, make_room=lambda: limit_files(resource.RLIM_INFINITY))
    assert_intact(server.data)


@pytest.mark.parametrize(
    ("condition", "error"),
    [("disk_full", errors.StorageFull), ("read_only_sql_transaction", errors.DatabaseUnavailable)],
)
def test_a_write_that_postgres_refuses_at_its_end_leaves_nothing(postgres_server, condition, error):
    gallery = new_gallery(postgres_server.client, space="vectors", dimension=DIMENSION)
    with psycopg.connect(postgres_server.env["FACESPAN_DATABASE_URL"], autocommit=True) as database:
        database.execute(
            f"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS"
            f"'BEGIN RAISE {condition}; END';"
            "CREATE TRIGGER refuse BEFORE INSERT ON audit EXECUTE FUNCTION refuse()"
        )
        try:
            with pytest.raises(error):
                gallery.enroll("ada", person(1))
        finally:
            database.execute("DROP FUNCTION refuse CASCADE")
    assert gallery.enroll("ada", person(1, 1, draw=1)).samples == gallery.info().subjects == 1


def test_matching_goes_on_while_a_stuck_replica_holds_up_the_writers(postgres_server):
    gallery = new_gallery(postgres_server.client, space="vectors", dimension=DIMENSION)
    gallery.enroll("ada", person(1))
    url = postgres_server.env["FACESPAN_DATABASE_URL"]
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor(12) as pool, psycopg.connect(url) as stuck:
        stuck.execute("SELECT FROM galleries WHERE name = %s FOR UPDATE", [gallery.name])
        writes = [pool.submit(gallery.enroll, str(n), person(n + 2)) for n in range(12)]
        wait_for(lambda: stuck.execute(waiting).fetchone()[0] >= 6)
        for _ in range(10):
            assert gallery.identify(person(1), max_angle=0.1).subject == "ada"
        assert not any(write.done() for write in writes)
    assert gallery.info().subjects == 13


def test_a_signal_lets_requests_finish_and_takes_no_new_ones(tmp_path):
    body = b'{"vectors": [[1, 2, 3, 4]]}'
    head = (
        "POST /v1/galleries/lab/subjects/ada/samples HTTP/1.1\r\nHost: test\r\n"
        f"Authorization: Bearer {KEY}\r\nContent-Length: {len(body)}\r\n"
        "Expect: 100-continue\r\n\r\n"
    )

    def refuses():
        with socket.socket() as caller:
            return caller.connect_ex(("127.0.0.1", server.port))

    with Server(tmp_path) as server:
        server.client.gallery("lab").create(space="vectors", dimension=4)
        with socket.create_connection(("127.0.0.1", server.port)) as caller:
            caller.sendall(head.encode())
            assert b"100 Continue" in caller.recv(1000)
            server.process.terminate()
            wait_for(refuses)
            caller.sendall(body)
            assert caller.recv(12) == b"HTTP/1.1 201"
        assert server.process.wait(60) == 0
    assert not (server.data / "facespan.db-wal").exists()
    with closing(sqlite3.connect(server.data / "facespan.db")) as database:
        assert database.execute("SELECT name FROM subjects").fetchall() == [("ada",)]
