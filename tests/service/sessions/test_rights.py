"""A session can do what the key that opened it can, for as long as that key works."""

from datetime import UTC, datetime, timedelta

import pytest

from facespan import errors
from facespan.client import Client
from testkit.live import new_gallery
from tests.service.sessions.conftest import ADA, BOB, begin, outcome, restored, run


def test_each_purpose_takes_its_scope_to_open_and_to_read(sqlite_client, sqlite_gallery, with_key):
    matcher, adder = (with_key(sqlite_client, sqlite_gallery, each) for each in ("match", "add"))
    for own, other, purpose in (matcher, adder, "verify"), (adder, matcher, "enroll"):
        session = own.sessions.open("ada", purpose)
        assert outcome(own, session) == "open"
        with pytest.raises(errors.Forbidden):
            other.sessions.open("ada", purpose)
        with pytest.raises(errors.Forbidden):
            other.sessions.get(session.id)
        with pytest.raises(errors.NotFound):
            new_gallery(sqlite_client).sessions.get(session.id)


def test_an_add_key_enrolls_no_more_than_it_could_by_itself(
    sqlite_client, sqlite_gallery, with_key
):
    client, gallery = sqlite_client, sqlite_gallery
    adder = with_key(client, gallery, "add")
    twin = adder.sessions.open("twin", "enroll")
    assert run(client, adder, "twin", ADA, "enroll") == "already_enrolled"
    assert run(client, adder, "ada", ADA, "enroll") == "passed"
    assert {each.unconfirmed for each in gallery.subject("ada").sample_details} == {False, True}
    assert run(client, adder, "twin", BOB, "enroll") == "passed"
    gallery.erase_subject("twin")
    assert begin(client, twin).status_code == 401  # It would have brought the name back.


def test_another_face_cannot_take_over_a_subject(sqlite_client, sqlite_gallery):
    before = sqlite_gallery.subject("ada")
    assert run(sqlite_client, sqlite_gallery, "ada", BOB, "enroll") == "too_far"
    assert sqlite_gallery.subject("ada") == before
    assert sqlite_gallery.sessions.lock("ada").failures == 1


def test_a_suspended_person_cannot_enroll_under_another_name(sqlite_client, sqlite_gallery):
    sqlite_gallery.suspend("ada")
    assert run(sqlite_client, sqlite_gallery, "twin", ADA, "enroll") == "suspended"
    assert sqlite_gallery.info().subjects == 1


def test_a_session_ends_with_its_key(client, gallery):
    ends = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=4)
    key = client.create_key("backend", ["match"], expires_at=ends)
    with Client(str(client.http.base_url), key.key) as backend:
        session = backend.gallery(gallery.name).sessions.open("ada")
    assert session.expires_at == ends
    assert begin(client, session).is_success
    client.revoke_key(key.id)
    assert begin(client, session).status_code == 401
    assert outcome(gallery, session) == "expired"


def test_the_gallerys_rate_and_liveness_apply(sqlite_client, backup):
    gallery = restored(sqlite_client, backup, liveness=True)
    assert run(sqlite_client, gallery, "ada", ADA) == "passed"
    lenient = restored(sqlite_client, backup, false_match_rate=0.999999)
    assert run(sqlite_client, lenient, "ada", BOB) == "passed"
