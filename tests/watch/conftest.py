import pytest

from tests.conftest import new_gallery
from tests.watch import scenes
from tests.watch.watcher import shell

ENROLLED = {"ada": "0001", "bob": "0004", "cy": "0005"}


def household(client):
    """People enrolled on their first day, and one from the start of a GRID clip."""
    gallery = new_gallery(client)
    for name, person in ENROLLED.items():
        gallery.enroll(name, scenes.jpegs(scenes.live(person, 1)))
    gallery.enroll("di", scenes.frames_of(scenes.grid("brbk7n"))[0])
    return gallery


@pytest.fixture
def gallery(sqlite_client, data, models):
    return household(sqlite_client)


@pytest.fixture
def facespan(sqlite_server, tmp_path):
    return shell(tmp_path, sqlite_server)
