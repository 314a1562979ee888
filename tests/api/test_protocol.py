"""HTTP as other clients and browsers speak it."""

import secrets

import httpx
import orjson
import pytest

from testkit.live import Server
from tests.api.sockets import read_answer, start_request

SETTINGS = b'{"space": "vectors", "dimension": 4, "retention_days": 30}'
CHUNKED = b"%x\r\n%s\r\n0\r\n\r\n" % (len(SETTINGS), SETTINGS)
UPGRADE = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2_settings": "AAMAAABk"}


@pytest.mark.parametrize("sent_with_head", [0, 10, 1000])
@pytest.mark.parametrize(
    ("body", "framing"),
    [(SETTINGS, {"content_length": len(SETTINGS)}), (CHUNKED, {"transfer_encoding": "chunked"})],
)
def test_a_request_that_offers_an_upgrade_keeps_its_body(
    sqlite_server, body, framing, sent_with_head
):
    line, headers = f"PUT /v1/galleries/{secrets.token_hex(4)}", UPGRADE | framing
    with start_request(
        sqlite_server, line, body[:sent_with_head], content_type="application/json", **headers
    ) as connection:
        sqlite_server.client.http.get("/healthz")  # By now the server has parsed the first part.
        connection.sendall(body[sent_with_head:])
        status, answer = read_answer(connection)
        assert (status, orjson.loads(answer)["retention_days"]) == (201, 30)
        connection.sendall(b"GET /healthz HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n")
        assert read_answer(connection)[0] == 200


def test_allow_lists_every_method_of_the_path(sqlite_client):
    answer = sqlite_client.http.post("/v1/galleries/default")
    assert (answer.status_code, answer.headers["allow"]) == (405, "DELETE, GET, HEAD, PUT")


@pytest.mark.parametrize("path", ["/other", "/v2/galleries", "/healthz/x", "/docsx", "/consolex"])
def test_a_path_that_is_not_listed_as_open_needs_a_key(sqlite_server, path):
    assert httpx.get(sqlite_server.url + path).status_code == 401


def preflight(server, origin):
    headers = {
        "origin": origin,
        "access-control-request-method": "DELETE",
        "access-control-request-headers": "authorization",
    }
    answer = httpx.options(f"{server.url}/v1/galleries/default", headers=headers)
    return answer.headers.get("access-control-allow-origin")


def test_only_the_listed_origins_may_call_from_a_browser(tmp_path, sqlite_server):
    origin = "https://desk.example"
    assert preflight(sqlite_server, origin) is None
    with Server(tmp_path, cors_origins=f"https://door.example, {origin}/") as server:
        assert preflight(server, origin) == origin
        assert preflight(server, "https://other.example") is None
        refused = httpx.get(f"{server.url}/v1/galleries", headers={"origin": origin})
    assert (refused.status_code, refused.headers["access-control-allow-origin"]) == (401, origin)
