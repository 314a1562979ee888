"""The subject or the gallery changes while a session is open, or after it has passed."""

import pytest

from facespan import errors
from testkit.embeddings import SECOND_MODEL
from testkit.live import wait_for
from tests.service.sessions.conftest import (
    ADA,
    BOB,
    begin,
    finish,
    outcome,
    restored,
    run,
)


@pytest.fixture
def client(postgres_server):
    """The other tests of sessions mostly run on SQLite."""
    return postgres_server.client


@pytest.fixture
def session(client, gallery):
    session = gallery.sessions.open("ada")
    assert begin(client, session).is_success
    return session


def test_a_suspension_fails_a_session_also_after_it_has_passed(client, gallery, session):
    other = gallery.sessions.open("ada")
    gallery.suspend("ada")
    assert finish(client, gallery, other, BOB) == "suspended"
    gallery.resume("ada")
    assert finish(client, gallery, session) == "passed"
    gallery.suspend("ada")
    assert outcome(gallery, session) == "suspended"


def test_a_session_follows_the_person_and_not_the_name(client, gallery, session):
    gallery.rename("ada", "lovelace")
    assert run(client, gallery, "ada", BOB, "enroll") == "passed"
    assert finish(client, gallery, session) == "passed"
    assert gallery.sessions.get(session.id).subject == "lovelace"
    gallery.merge("lovelace", "ada", force=True)
    assert gallery.sessions.get(session.id).subject == "ada"


def test_a_name_that_is_taken_meanwhile_is_not_added_to(client, gallery):
    session = gallery.sessions.open("lovelace", "enroll")
    begin(client, session)
    gallery.rename("ada", "lovelace")
    assert finish(client, gallery, session) == "subject_changed"


def test_an_erasure_takes_the_sessions_with_it(client, gallery, session):
    gallery.erase_subject("ada")
    assert begin(client, session).status_code == 401
    for call in lambda: gallery.sessions.get(session.id), lambda: gallery.sessions.open("ada"):
        with pytest.raises(errors.NotFound):
            call()


def test_an_emptied_subject_passes_nobody(client, gallery, session):
    gallery.import_(b'{"subject": "ada", "vectors": [], "sample_details": []}', "replace")
    assert finish(client, gallery, session) == "no_samples"
    with pytest.raises(errors.Conflict, match="no samples"):
        gallery.sessions.open("ada")


def test_frames_of_an_earlier_session_do_not_pass_again(client, gallery):
    outcomes = [run(client, gallery, "ada", ADA, series=each) for each in (1, 2, 2)]
    assert outcomes == ["replayed", "passed", "replayed"]


def test_a_rebuild_fails_only_the_sessions_that_have_begun(hasty_server, backup):
    client, gallery = hasty_server.client, restored(hasty_server.client, backup, keep_faces=True)
    begun, waiting = gallery.sessions.open("ada"), gallery.sessions.open("ada")
    begin(client, begun)
    client.http.post(f"{gallery.path}/rebuild", json={"model": SECOND_MODEL})
    wait_for(lambda: gallery.info().model == SECOND_MODEL)
    assert finish(client, gallery, begun) == "gallery_rebuilt"
    assert finish(client, gallery, waiting) == "passed"
