import pytest

from testkit.cameras import scenes
from testkit.cameras.watcher import household, shell


@pytest.fixture
def gallery(sqlite_client, data, models):
    return household(sqlite_client)


@pytest.fixture
def facespan(sqlite_server, tmp_path):
    return shell(tmp_path, sqlite_server)


@pytest.fixture(scope="session")
def recording(tmp_path_factory, data):
    """Ada and Bob of the household, who appear together."""
    both = scenes.shot(1, scenes.live("0004", 2), scenes.grid("bbaf2n"))
    return scenes.write(tmp_path_factory.mktemp("recording") / "both.ts", both)
