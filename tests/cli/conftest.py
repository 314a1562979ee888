import signal

import pytest

from testkit.live import new_gallery
from testkit.shell import Shell


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job ignores it, and commands that are started here would too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def gallery(sqlite_client):
    return new_gallery(sqlite_client, space="pixels", crop="aligned")


@pytest.fixture(scope="session")
def faces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faces")
    Shell(folder)("demo", "--save", "saved")
    return folder / "saved"
