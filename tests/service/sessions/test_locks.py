"""Failures in a row slow a subject's sessions down, and then lock them."""

import pytest

from facespan import errors
from testkit.live import KEY
from testkit.sessions.browser import Browser
from testkit.shell import Shell
from tests.service.sessions.conftest import (
    ADA,
    BOB,
    actions,
    begin,
    outcome,
    restored,
    run,
)


def test_sessions_that_are_opened_together_and_left_all_count(client, gallery):
    sessions = [gallery.sessions.open("ada") for _ in range(7)]
    assert gallery.sessions.lock("ada").failures == 0
    steps = [begin(client, each).json()["step"] for each in sessions]
    assert [step is None for step in steps] == [False] * 5 + [True] * 2
    assert outcome(gallery, sessions[-1]) == "slowed"
    lock = gallery.sessions.lock("ada")
    assert (lock.failures, lock.locked, lock.wait_until is None) == (5, False, False)

    asked = {"subject": "ada", "purpose": "enroll"}
    refused = client.http.post(f"{gallery.path}/sessions", json=asked)
    assert (refused.status_code, refused.json()["cause"]) == (429, "slowed")
    assert 1 <= int(refused.headers["retry-after"]) <= 30


def test_a_pass_ends_the_row_of_failures(sqlite_client, sqlite_gallery):
    for person, failures in (BOB, 1), (ADA, 0):
        run(sqlite_client, sqlite_gallery, "ada", person)
        assert sqlite_gallery.sessions.lock("ada").failures == failures


def test_a_key_that_may_only_add_leaves_the_count_alone(sqlite_client, sqlite_gallery, with_key):
    adding = with_key(sqlite_client, sqlite_gallery, "add")
    begin(sqlite_client, sqlite_gallery.sessions.open("ada"))
    Browser(sqlite_client, adding.sessions.open("ada", "enroll").token).send(b"not a picture")
    assert sqlite_gallery.sessions.lock("ada").failures == 1
    assert run(sqlite_client, adding, "ada", ADA, "enroll") == "passed"
    assert sqlite_gallery.sessions.lock("ada").failures == 1


def test_a_lock_lasts_until_it_is_lifted(tmp_path, hasty_server, backup, with_key):
    client, gallery = hasty_server.client, restored(hasty_server.client, backup)
    for _ in range(50):
        Browser(client, gallery.sessions.open("ada").token).send(b"not a picture")

    gallery.import_(backup, "replace")
    gallery.rename("ada", "lovelace")
    gallery.import_(backup, "skip")
    gallery.merge("lovelace", "ada")
    with pytest.raises(errors.TooManyFailures) as refusal:
        gallery.sessions.open("ada")
    assert refusal.value.cause == "locked"
    with pytest.raises(errors.Forbidden):
        with_key(client, gallery, "match", "add").sessions.unlock("ada")

    facespan = Shell(tmp_path, url=hasty_server.url, key=KEY)
    ada = "ada", "-g", gallery.name
    assert "session unlock" in facespan("session", "open", *ada, code=5).stderr
    assert facespan.json("session", "failures", *ada)["locked"]
    facespan("session", "unlock", *ada)
    session = facespan.json("session", "open", *ada)
    assert "open" in facespan("session", "show", session["id"], *ada[1:], code=1).stdout
    assert [each for each in actions(client, gallery) if "lock" in each] == ["lock", "unlock"]
