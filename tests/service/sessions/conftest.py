import pytest

from testkit.added_model import two_models as two_models
from testkit.live import Server, new_gallery
from testkit.sessions.browser import Browser
from testkit.sessions.people import Turner
from tests.rules.conftest import with_key as with_key

ADA, BOB = 1, 2  # Two of Pointing'04's people.
PUBLIC_URL = "https://faces.example/base"


@pytest.fixture(scope="session")
def backup(sqlite_client, models, data):
    """Of a gallery in which a session has enrolled "ada"."""
    return b"".join(with_ada(sqlite_client, keep_faces=True).export())


@pytest.fixture
def gallery(client, backup):
    return restored(client, backup)


@pytest.fixture
def sqlite_gallery(sqlite_client, backup):
    return restored(sqlite_client, backup)


@pytest.fixture(scope="package")
def hasty_server(tmp_path_factory, two_models):
    """It sweeps often, and makes nobody wait."""
    settings = {"retention_sweep_seconds": 0.2, "session_wait_seconds": 1e-9}
    folder = tmp_path_factory.mktemp("hasty")
    with Server(folder, models=two_models, public_url=PUBLIC_URL, **settings) as server:
        yield server


def restored(client, backup, **settings):
    gallery = new_gallery(client, **settings)
    gallery.import_(backup, bring_back=["ada"])  # An earlier test may have erased her.
    return gallery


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
