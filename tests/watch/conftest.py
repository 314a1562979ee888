import pytest

from testkit.cameras.watcher import household, shell


@pytest.fixture
def gallery(sqlite_client, data, models):
    return household(sqlite_client)


@pytest.fixture
def facespan(sqlite_server, tmp_path):
    return shell(tmp_path, sqlite_server)
