import os
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec

import pytest
from threadpoolctl import threadpool_limits

from facespan.settings import Settings
from facespan.store.connecting import connect
from facespan.store.migrate import migrate
from testkit.datasets import SHARED
from testkit.live import KEY, Postgres, Server, new_gallery, postgres_programs
from testkit.shell import Shell
from testkit.vectors import DIMENSION


def pytest_collection_modifyitems(items):
    """The longest file starts first, so that the processes end together."""
    items.sort(key=lambda item: item.path.name != "test_sequences.py")


def require(present, what):
    """Skip a test that lacks something, except in CI, where nothing may be missing."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """As in the server. Small matrices are many times slower when BLAS threads share busy cores."""
    import scipy.linalg  # noqa: F401  It has a BLAS of its own, which must be loaded to be limited.

    with threadpool_limits(1):
        yield


def require_module(name):
    require(find_spec(name), f"the package {name}")
    return import_module(name)


@pytest.fixture(scope="session")
def data():
    require((SHARED / "data").is_dir(), "the face data in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def models():
    require((SHARED / "models").is_dir(), "the model files in ../shared/models")
    return SHARED / "models"


@pytest.fixture(scope="session")
def postgres():
    require(postgres_programs(), "Postgres's server programs (initdb)")
    with Postgres() as cluster:
        yield cluster


def _server(tmp_path_factory, **settings):
    return Server(tmp_path_factory.mktemp("server"), models=SHARED / "models", **settings)


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    with _server(tmp_path_factory) as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory, postgres):
    with _server(tmp_path_factory, database_url=postgres.new_database()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def client(request):
    """The admin's client of a shared server, once on each database."""
    return request.getfixturevalue(f"{request.param}_server").client


@pytest.fixture(scope="session")
def sqlite_client(sqlite_server):
    """For tests of image work, which is the same on either database."""
    return sqlite_server.client


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """An empty database of each kind, for a test that starts its own server."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database()
    return None


@pytest.fixture
def database(tmp_path, database_url):
    with closing(connect(Settings(data=tmp_path, database_url=database_url))) as database:
        migrate(database)
        yield database


@pytest.fixture
def facespan(sqlite_server, tmp_path):
    return Shell(tmp_path, url=sqlite_server.url, key=KEY)


@pytest.fixture
def vectors(client):
    """An empty gallery in the `vectors` space, on each database."""
    return new_gallery(client, space="vectors", dimension=DIMENSION)


@pytest.fixture
def pixels(client):
    """An empty gallery that needs no models, on each database."""
    return new_gallery(client, space="pixels", crop="aligned")
