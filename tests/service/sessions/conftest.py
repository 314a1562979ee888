import pytest

from testkit.live import new_gallery
from testkit.sessions.browser import Browser
from testkit.sessions.people import Turner
from tests.rules.conftest import with_key as with_key

ADA, BOB = 1, 2  # Two of Pointing'04's people.


@pytest.fixture
def gallery(client, models, data):
    """On each database, a gallery in which a session has enrolled "ada"."""
    return with_ada(client)


@pytest.fixture
def sqlite_gallery(sqlite_client, models, data):
    return with_ada(sqlite_client)


def with_ada(client, **settings):
    gallery = new_gallery(client, **settings)
    assert run(client, gallery, "ada", ADA, "enroll", series=1) == "passed"
    return gallery


def finish(client, gallery, session, person=ADA, series=2):
    """The cause of the session's failure, or else its status."""
    Browser(client, session.token).follow(Turner(person, series))
    return outcome(gallery, session)


def run(client, gallery, subject, person, purpose="verify", series=2):
    return finish(client, gallery, gallery.sessions.open(subject, purpose), person, series)


def outcome(gallery, session):
    result = gallery.sessions.get(session.id)
    return result.cause or result.status


def begin(client, session):
    """Send one frame, and return the answer."""
    return Browser(client, session.token).send(Turner(ADA, 2).frame("front"))


def actions(client, gallery):
    return [event.action for event in reversed(client.audit(gallery.name).events)][1:]
