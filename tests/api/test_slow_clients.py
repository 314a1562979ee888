"""Clients that stop reading or sending hold up neither other clients nor a shutdown."""

import socket
import time
from contextlib import ExitStack, suppress

import httpx
import orjson
import pytest

from facespan.api.capacity import MAX_DOWNLOADS, MAX_EVENT_STREAMS, Slots
from facespan.errors import Overloaded
from testkit.live import Server, new_gallery, wait_for
from testkit.vectors import lines, person
from tests.api.sockets import read_answer, start_request

IMPORT = "POST /v1/galleries/lab/import"
LINE = b'{"subject": "%d", "vectors": [[1, 2, 3, 4]]}\n'


def impatient_server(folder, stall_seconds, **settings):
    """A server whose waits are seconds long, where the real ones are up to a minute."""
    server = Server(folder, workers=1, max_queue=3, **settings)
    server.command[1:3] = [
        "-c",
        "from facespan.api import shutdown; from facespan.api.bodies import limits;"
        f"shutdown.LAST_UPLOAD_SECONDS = 1; limits.STALL_SECONDS = {stall_seconds};"
        f"from facespan.api import server; server.KEEP_ALIVE_SECONDS = {stall_seconds};"
        "import facespan.__main__",
    ]
    return server


def metric(server, name):
    text = server.client.http.get("/metrics").text
    return next(float(line.split()[-1]) for line in text.splitlines() if line.startswith(name))


def test_unread_exports_leave_the_queue_free_and_are_cut_off(tmp_path):
    with impatient_server(tmp_path, stall_seconds=3) as server, ExitStack() as stack:
        gallery = server.client.gallery("lab").create(space="vectors", dimension=512)
        gallery.import_(lines({str(n): person(n, 20, dimension=512) for n in range(80)}))
        statuses, started = [], time.monotonic()
        for _ in range(MAX_DOWNLOADS + 1):
            export = stack.enter_context(start_request(server, f"GET {gallery.path}/export"))
            statuses.append(export.recv(12)[-3:])
        assert statuses[:MAX_DOWNLOADS] == [b"200"] * MAX_DOWNLOADS
        assert server.client.http.get(gallery.path).status_code == 200
        if time.monotonic() - started < 3:  # Otherwise the first may have been cut off already.
            assert statuses[-1] == b"503"
        wait_for(lambda: metric(server, 'facespan_streams_open{kind="download"}') == 0)


def test_a_connection_that_completes_no_request_is_closed(tmp_path):
    with impatient_server(tmp_path, stall_seconds=1) as server, ExitStack() as stack:
        silent, unfinished = (
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
            for _ in range(2)
        )
        unfinished.sendall(b"GET /healthz HTTP/1.1\r\n")
        assert (silent.recv(1), unfinished.recv(1)) == (b"", b"")


@pytest.fixture
def server(tmp_path):
    with impatient_server(tmp_path, stall_seconds=60) as server:
        server.client.gallery("lab").create(space="vectors", dimension=4)
        yield server


def test_a_full_queue_is_not_ready_and_a_signal_gives_imports_a_true_count(server):
    with ExitStack() as stack:
        imports = [
            stack.enter_context(start_request(server, IMPORT, LINE % n, content_length=10**6))
            for n in range(4)
        ]
        wait_for(lambda: httpx.get(f"{server.url}/readyz").status_code == 503)
        assert httpx.get(f"{server.url}/healthz").status_code == 200
        server.process.terminate()
        for status, body in map(read_answer, imports):
            problem = orjson.loads(body)
            assert (status, problem["cause"], problem["imported"]) == (503, "stopping", 1)
    assert server.stop() == 0
    assert server.start().client.gallery("lab").info().subjects == 4


def test_event_streams_take_no_slot_and_end_at_a_signal(server):
    with ExitStack() as stack:
        streams = [
            stack.enter_context(server.client.http.stream("GET", "/v1/galleries/lab/visits/events"))
            for _ in range(8)
        ]
        assert [each.status_code for each in streams] == [200] * 8
        assert httpx.get(f"{server.url}/readyz").status_code == 200
        server.process.terminate()
        for each in streams:
            each.read()  # This would raise if the stream had been cut off instead of ended.
    assert server.process.wait(60) == 0


def test_a_key_that_fills_the_queue_shuts_out_only_itself(server):
    greedy, other = (server.client.create_key(name, ["match"]).key for name in "ab")
    line, head = "POST /v1/galleries/lab/identify", {"content_type": "application/json"}

    def status(key):
        with start_request(server, "GET /v1/models", key=key) as connection:
            return read_answer(connection)[0]

    with ExitStack() as stack:
        # A request is refused if it comes while the one for the metric holds the last slot.
        for _ in range(100):
            stack.enter_context(start_request(server, line, b"{", greedy, content_length=9, **head))
            if metric(server, "facespan_requests_admitted") == 5:
                break
        assert (status(greedy), status(other)) == (503, 200)
        assert httpx.get(f"{server.url}/readyz").status_code == 200


def test_a_key_that_holds_every_event_stream_shuts_out_only_itself(server):
    door, greedy, other = (
        server.client.create_key("key", [scope]).key for scope in ("match", "visits", "visits")
    )
    with ExitStack() as stack:

        def follow(key):
            stream = start_request(server, "GET /v1/galleries/lab/visits/events", key=key)
            return int(stack.enter_context(stream).recv(12)[-3:])

        assert follow(door) == 403
        assert {follow(greedy) for _ in range(MAX_EVENT_STREAMS)} == {200}
        assert (follow(greedy), follow(other), follow(other)) == (503, 200, 200)


def test_each_further_key_gets_an_equal_share_up_to_twice_the_limit():
    slots = Slots(12, "Full.")

    def take_all(key):
        before = slots.taken
        with suppress(Overloaded):
            while True:
                slots.check(key)
                slots.take(key)
        return slots.taken - before

    assert [take_all(key) for key in "abcde"] == [12, 6, 4, 2, 0]
    slots.release("a")
    assert [take_all(key) for key in "ae"] == [0, 1]


def test_an_event_stream_ends_when_its_key_is_revoked(sqlite_client):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=4)
    key, visits = sqlite_client.create_key("screen", ["visits"]), f"{gallery.path}/visits"
    headers = {"authorization": f"Bearer {key.key}"}
    with sqlite_client.http.stream("GET", f"{visits}/events", headers=headers) as stream:
        sqlite_client.revoke_key(key.id)
        posted = sqlite_client.http.post(f"{visits}?camera=door", json={"vectors": [[1, 2, 3, 4]]})
        assert (stream.status_code, posted.status_code) == (200, 201)
        assert b"door" not in stream.read()
