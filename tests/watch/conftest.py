import pytest

from tests.conftest import new_gallery
from tests.watch import scenes
from tests.watch.watcher import shell


def household(client):
    """Three people enrolled on another day than they visit, and one from a single frame."""
    gallery = new_gallery(client)
    for name, person, sitting in [("ada", "0001", 2), ("bob", "0004", 1), ("cy", "0005", 1)]:
        gallery.enroll(name, scenes.jpegs(scenes.live(person, sitting)))
    gallery.enroll("di", scenes.frames_of(scenes.grid("brbk7n"))[0])
    return gallery


@pytest.fixture
def gallery(sqlite_client, data, models):
    return household(sqlite_client)


@pytest.fixture
def facespan(sqlite_server, tmp_path):
    return shell(tmp_path, sqlite_server)
