"""What a token can do, for how long, and what the browser learns."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from facespan import errors
from testkit.datasets import png
from testkit.drills.residue import on_disk
from testkit.live import KEY, Server, new_gallery, wait_for
from testkit.sessions.browser import Browser
from testkit.sessions.people import Turner
from tests.service.sessions.conftest import (
    ADA,
    BOB,
    PUBLIC_URL,
    actions,
    begin,
    outcome,
    restored,
    with_ada,
)

OVER = {"step": None, "hint": None}


def test_the_browser_cannot_tell_the_right_face_from_a_wrong_one(client, models, data):
    gallery, outcomes, endings = with_ada(client), [], []
    for person in BOB, ADA:
        session = gallery.sessions.open("ada")
        assert (
            session.url == f"{str(client.http.base_url).rstrip('/')}/capture#token={session.token}"
        )
        browser = Browser(client, session.token)
        assert browser.prompt().json() == {"step": "front", "hint": None}
        assert outcome(gallery, session) == "open"
        last = browser.follow(Turner(person, 2))
        later = browser.prompt(), browser.send(Turner(ADA, 2).frame("front"))
        endings += [(each.status_code, each.json(), [*each.headers]) for each in (last, *later)]
        outcomes.append(outcome(gallery, session))
    assert outcomes == ["too_far", "passed"]
    assert endings == [(200, OVER, endings[0][2])] * 6
    assert actions(client, gallery) == [
        *("open_session", "enroll", "session_passed"),
        *("open_session", "session_failed", "open_session", "session_passed"),
    ]


def test_a_token_opens_its_two_routes_alone_and_a_key_does_not(sqlite_server, models):
    client = sqlite_server.client
    gallery = new_gallery(client)
    session = gallery.sessions.open("ada", "enroll")
    headers = {"authorization": f"Bearer {session.token}"}
    for path in "/v1/whoami", f"{gallery.path}/sessions/{session.id}", "/v1/session/other":
        assert client.http.get(path, headers=headers).status_code == 401
    for secret in KEY, session.id:
        assert Browser(client, secret).prompt().json()["cause"] == "session_unknown"
    assert session.token.encode() not in on_disk(sqlite_server) + sqlite_server.log.read_bytes()


def test_any_page_may_call_the_two_routes_and_no_others(sqlite_client):
    page = {"origin": "https://shop.example"}
    asking = page | {
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization",
    }

    def allowed(method, path, headers):
        answer = sqlite_client.http.request(method, path, headers=headers)
        return answer.status_code, answer.headers.get("access-control-allow-origin")

    assert allowed("OPTIONS", "/v1/session/frames", asking) == (200, "*")
    assert allowed("GET", "/v1/session", page) == (401, "*")
    assert allowed("GET", "/v1/whoami", page) == (200, None)


def test_racing_posts_to_two_replicas_end_a_session_once(tmp_path, postgres_server, models, backup):
    one = postgres_server
    with Server(tmp_path, models=models, database_url=one.env["FACESPAN_DATABASE_URL"]) as other:
        gallery = restored(one.client, backup)
        session, person = gallery.sessions.open("ada"), Turner(ADA, 2)
        browsers = [Browser(each.client, session.token) for each in (one, other)]
        with ThreadPoolExecutor(len(browsers)) as pool:
            while step := browsers[0].prompt().json()["step"]:
                answers = pool.map(Browser.send, browsers, [person.frame(step)] * len(browsers))
                assert {each.status_code for each in answers} in ({200}, {200, 409})
        ends = [each for each in actions(one.client, gallery) if each.startswith("session_")]
        assert ends == [f"session_{gallery.sessions.get(session.id).status}"]
        assert gallery.sessions.lock("ada").failures == (ends == ["session_failed"])


def test_bad_frames_are_refused_and_leave_the_session_as_it_was(sqlite_client, sqlite_gallery):
    session = sqlite_gallery.sessions.open("ada")
    browser = Browser(sqlite_client, session.token)
    assert browser.send(b"not a picture").status_code == 422
    assert browser.send(bytes(17 * 2**20)).status_code == 413
    assert "megapixels" in browser.send(png(np.zeros((3100, 3100), np.uint8))).json()["detail"]
    browser.follow(Turner(ADA, 2))
    assert outcome(sqlite_gallery, session) == "passed"


def test_no_frame_stays_once_a_session_has_ended_or_expired(hasty_server, backup):
    server, client = hasty_server, hasty_server.client
    gallery = restored(client, backup)
    with closing(sqlite3.connect(server.data / "facespan.db", isolation_level=None)) as database:
        left, new = gallery.sessions.open("ada"), gallery.sessions.open("Newcomer", "enroll")
        assert left.url.startswith(f"{PUBLIC_URL}/capture#")
        begin(client, left)
        own = f"FROM sessions WHERE id IN ('{left.id}', '{new.id}')"
        [(state,)] = database.execute(f"SELECT challenge {own} AND challenge NOT NULL")
        traces = [b"Newcomer", *(state[at : at + 32] for at in range(2000, len(state) - 999, 500))]
        assert sum(trace in on_disk(server) for trace in traces) > 1

        begin(client, new)
        database.execute("UPDATE sessions SET expires_at = expires_at - 301")
        assert Browser(client, left.token).prompt().json()["cause"] == "session_expired"
        assert outcome(gallery, left) == outcome(gallery, new) == "expired"
        wait_for(lambda: actions(client, gallery).count("session_expired") == 2)
        wait_for(lambda: not any(trace in on_disk(server) for trace in traces))
        assert gallery.sessions.lock("ada").failures == 1

        database.execute("UPDATE sessions SET expires_at = expires_at - 86400")
        wait_for(lambda: client.http.get(f"{gallery.path}/sessions/{new.id}").is_error)
        gallery.erase_subject("ada")
        assert database.execute(f"SELECT count(*) {own}").fetchone() == (0,)


@pytest.mark.parametrize(
    "settings", [{"space": "pixels"}, {"crop": "aligned"}, {"space": "vectors", "dimension": 8}]
)
def test_a_gallery_that_cannot_judge_a_head_says_so(sqlite_client, models, settings):
    with pytest.raises(errors.Conflict, match="`embedding` and the crop `detect`"):
        new_gallery(sqlite_client, **settings).sessions.open("ada", "enroll")
