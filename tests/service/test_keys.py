import socket
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from facespan import errors
from facespan.api.admission import OPEN_PATHS
from facespan.api.app import describe_app
from facespan.api.routing import AuthorizedRoute
from facespan.client import Client
from testkit.live import Server, new_gallery, wait_for
from testkit.vectors import person

G, S = "/v1/galleries/{gallery}", "/v1/galleries/{gallery}/subjects/{subject}"
SAMPLE, VISIT, CAMERA = S + "/samples/{id}", G + "/visits/{id}", G + "/cameras/{camera}"
# Written out, not read from the routes, so that a route's wrong declaration fails here.
NEEDS = {
    "any": [
        *("GET /v1/galleries", f"GET {G}", "GET /v1/mappers", "GET /v1/mappers/{mapper}"),
        *("GET /v1/models", "GET /v1/whoami"),
    ],
    "match": [
        *(f"POST {G}/identify", f"POST {G}/identify-all", f"POST {S}/verify", f"POST {G}/visits"),
        *("POST /v1/compare", "POST /v1/features", "POST /v1/mappers/{mapper}/render"),
        *("POST /v1/faces", f"PUT {CAMERA}"),
    ],
    "match|add": [f"POST {G}/sessions", f"GET {G}/sessions/{{id}}"],
    "match|enroll": [f"GET {S}/lock"],
    "match enroll": [f"POST {G}/search"],
    "match visits": [f"POST {G}/visits/search"],
    "add": [f"POST {S}/samples", f"POST {G}/import"],
    "enroll": [
        *(f"GET {G}/subjects", f"GET {S}", f"PATCH {S}", f"DELETE {S}", f"POST {S}/merge"),
        *(f"DELETE {SAMPLE}", f"POST {SAMPLE}/move", f"GET {SAMPLE}/face", f"POST {G}/erase"),
        *(f"POST {G}/erased", f"PATCH {G}/subjects", f"DELETE {S}/lock"),
        f"GET {G}/erasures/{{receipt}}",
    ],
    "visits": [
        *(f"GET {G}/visits", f"GET {G}/visits/events", f"GET {G}/visits/cameras"),
        *(f"GET {VISIT}", f"GET {VISIT}/face", f"GET {G}/cameras"),
    ],
    "visits add": [f"POST {VISIT}/enroll"],
    "visits enroll": [
        f"PATCH {VISIT}",
        f"DELETE {VISIT}",
        f"DELETE {CAMERA}",
        f"POST {G}/visits/erase",
    ],
    "export visits": [f"GET {S}/export"],
    "export": [f"GET {G}/export", f"POST {G}/evaluate"],
    "admin": [
        *(f"PUT {G}", f"DELETE {G}"),
        *(f"POST {G}/rebuild", f"GET {G}/rebuild", f"DELETE {G}/rebuild"),
    ],
    "operator": [
        *("POST /v1/keys", "GET /v1/keys", "DELETE /v1/keys/{id}", "GET /v1/audit", "GET /metrics"),
        *(
            "POST /v1/mappers",
            "DELETE /v1/mappers/{mapper}",
            "POST /v1/encryption",
            "GET /v1/encryption",
        ),
    ],
}
TAKE_A_TOKEN = "GET /v1/session", "POST /v1/session/frames"
# A second scope is checked only once the body is valid.
BODIES = {f"POST {G}/visits/erase": {"visits": ["absent-id"]}}
ROUTES = {route: need for need, routes in NEEDS.items() for route in routes}


def call(client, route, key, gallery="absent"):
    method, path = route.split()
    request = client.http.build_request(
        method,
        path.format(
            gallery=gallery,
            subject="absent",
            id="absent-id",
            mapper="absent",
            camera="absent",
            receipt="absent",
        ),
        json={"subject": "absent"} if method == "PATCH" else BODIES.get(route),
    )
    del request.headers["authorization"]
    request.headers.update({"authorization": f"Bearer {key}"} if key else {})
    return client.http.send(request)


def refused(client, key, status):
    return {route for route in ROUTES if call(client, route, key).status_code == status}


def test_the_table_has_every_route():
    paths = describe_app().openapi()["paths"]
    served = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert served - {"GET /healthz", "GET /readyz", *TAKE_A_TOKEN} == set(ROUTES)


def test_no_route_takes_a_missing_wrong_or_revoked_key(client):
    revoked = client.create_key("short-lived", ["admin"])
    assert call(client, "GET /v1/keys", revoked.key).status_code == 200
    client.revoke_key(revoked.id)
    for key in [None, "wrong", revoked.key]:
        assert refused(client, key, 401) == set(ROUTES)
    assert call(client, "GET /healthz", None).is_success
    assert call(client, "GET /readyz", None).is_success


@pytest.mark.parametrize(
    "scopes",
    [
        "match",
        "add",
        "enroll",
        "visits",
        "visits add",
        "visits enroll",
        "export",
        "match enroll",
        "match visits",
    ],
)
def test_a_scope_opens_its_routes_and_no_others(sqlite_client, scopes):
    def is_met(need):
        return all({"any", *held} & {*each.split("|")} for each in need.split())

    held = {*scopes.split(), *["add"] * ("enroll" in scopes)}
    closed = {route for route, need in ROUTES.items() if not is_met(need)}
    key = sqlite_client.create_key(scopes, scopes.split()).key
    assert refused(sqlite_client, key, 403) == closed
    assert set(call(sqlite_client, "GET /v1/whoami", key).json()["scopes"]) == held


def test_the_scope_admin_opens_every_route(sqlite_client):
    assert not refused(sqlite_client, sqlite_client.create_key("all", ["admin"]).key, 403)


def test_every_route_is_listed_as_open_or_states_its_scope():
    for route in describe_app().routes:
        assert bool(OPEN_PATHS.fullmatch(route.path)) != isinstance(route, AuthorizedRoute), route


def test_a_limited_key_learns_nothing_of_other_galleries(client, vectors):
    own = new_gallery(client)
    key = client.create_key("limited", ["admin"], [own.name]).key
    for route, need in ROUTES.items():
        if "{gallery}" in route or need == "operator":
            present, absent = (call(client, route, key, name) for name in (vectors.name, "nope"))
            assert (present.status_code, present.content) == (403, absent.content), route
    listed = call(client, "GET /v1/galleries", key).json()["galleries"]
    assert [each["gallery"] for each in listed] == [own.name]
    assert call(client, f"GET {G}/export", key, own.name).status_code == 200


def test_an_import_creates_a_gallery_only_for_an_admin(client, vectors):
    key = client.create_key("loader", ["enroll"]).key
    with Client(str(client.http.base_url), key) as loader, pytest.raises(errors.Forbidden):
        loader.gallery("made-by-import").import_(b"".join(vectors.export()))


def test_the_key_is_checked_before_the_body_is_read(sqlite_server):
    with socket.create_connection(("127.0.0.1", sqlite_server.port), timeout=30) as connection:
        head = "POST /v1/compare HTTP/1.1\r\nHost: test\r\nContent-Length: 1000000\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_a_secret_is_neither_stored_nor_listed(sqlite_server):
    key = sqlite_server.client.create_key("door", ["match"])
    listed = sqlite_server.client.http.get("/v1/keys").text
    assert key.id in listed
    assert key.key not in listed
    assert not any(key.key.encode() in file.read_bytes() for file in sqlite_server.data.iterdir())


def test_the_trail_says_who_did_what_without_naming_the_subject(client, vectors):
    key = client.create_key("clerk", ["enroll", "export"])
    with Client(str(client.http.base_url), key.key) as clerk:
        gallery = clerk.gallery(vectors.name)
        gallery.enroll("Ada Byron", person(1))
        [enrolled] = client.audit(vectors.name, "Ada Byron").events
        assert list(gallery.export())
        erased = clerk.http.delete(f"{gallery.path}/subjects/Ada Byron")
    trail = client.audit(vectors.name)
    assert [(event.action, event.key_name, event.subject_id) for event in trail.events] == [
        ("erase", "clerk", enrolled.subject_id),
        ("export", "clerk", None),
        ("enroll", "clerk", enrolled.subject_id),
        ("create_gallery", "admin", None),
    ]
    assert trail.events[0].request_id == erased.headers["x-request-id"]
    assert "Byron" not in trail.model_dump_json()


def test_events_older_than_the_retention_period_are_deleted(tmp_path):
    with Server(tmp_path, audit_retention_days=30, retention_sweep_seconds=0.1) as server:
        server.client.create_key("recent", ["match"])
        with closing(sqlite3.connect(server.data / "facespan.db")) as database, database:
            database.execute("UPDATE audit SET at = at - 31 * 86400 WHERE action != 'create_key'")
        wait_for(lambda: len(server.client.audit().events) == 1)
        assert server.client.audit().events[0].action == "create_key"


def test_a_key_expires_and_so_do_the_keys_that_it_makes(client):
    def in_seconds(seconds):
        return datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=seconds)

    ends = in_seconds(3600)
    with Client(
        str(client.http.base_url), client.create_key("a", ["admin"], expires_at=ends).key
    ) as temp:
        assert temp.whoami().expires_at == ends
        for asked in None, in_seconds(7200):
            assert temp.create_key("b", ["admin"], expires_at=asked).expires_at == ends
    with pytest.raises(errors.Invalid, match="expired already"):
        client.create_key("late", ["match"], expires_at=in_seconds(-1))
    brief = client.create_key("brief", ["match"], expires_at=in_seconds(3)).key
    wait_for(lambda: call(client, "GET /v1/whoami", brief).json().get("cause") == "key_expired")


def test_a_key_from_the_command_line_works_to_the_end_of_its_last_day(facespan):
    key = facespan.json("keys", "create", "temp", "--scope", "match", "--expires", "2999-05-17")
    assert datetime.fromisoformat(key["expires_at"]) == datetime(2999, 5, 18).astimezone()
