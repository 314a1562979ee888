import pytest

from tests.conftest import new_gallery
from tests.watch import scenes
from tests.watch.watcher import shell


def household(client):
    """Two people enrolled on another day than they visit, and two from a single frame."""
    gallery = new_gallery(client)
    for name, person in {"ada": "0004", "cy": "0005"}.items():
        gallery.enroll(name, scenes.jpegs(scenes.live(person, 1)))
    for name, speaker in {"bob": "bbaf2n", "di": "brbk7n"}.items():
        gallery.enroll(name, scenes.jpegs(scenes.grid(speaker), 1))
    return gallery


@pytest.fixture
def gallery(sqlite_client, data, models):
    return household(sqlite_client)


@pytest.fixture
def facespan(sqlite_server, tmp_path):
    return shell(tmp_path, sqlite_server)
