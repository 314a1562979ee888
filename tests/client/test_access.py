"""Finding the URL and the key. It connects to nothing."""

import os

import pytest

from facespan import errors
from facespan.client import Client, NoServer
from facespan.client.access import find_access
from testkit.live import KEY
from tests.client.stand_in import answering


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("FACESPAN_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FACESPAN_DATA", str(tmp_path))
    (tmp_path / "admin.key").write_text("from-the-file\n")
    (tmp_path / "server.url").write_text("http://127.0.0.1:8123")
    return tmp_path


def found(*given):
    access = find_access(*given)
    return str(access.url), access.key


def test_arguments_come_before_the_environment_and_that_before_the_folder(monkeypatch):
    assert found() == ("http://127.0.0.1:8123", "from-the-file")
    assert found("http://localhost:8123")[1] == "from-the-file"
    monkeypatch.setenv("FACESPAN_URL", "https://faces.example")
    monkeypatch.setenv("FACESPAN_KEY", "from-the-environment")
    assert found() == ("https://faces.example", "from-the-environment")
    assert found("http://other.example", "given") == ("http://other.example", "given")


@pytest.mark.parametrize("url", ["https://faces.example", "http://127.0.0.1:8124"])
def test_the_folders_key_is_for_the_folders_server_only(url):
    with pytest.raises(errors.Unauthorized, match="Set FACESPAN_KEY"):
        find_access(url)


def test_a_configured_admin_key_stays_on_this_machine(folder, monkeypatch):
    (folder / "server.url").unlink()
    with pytest.raises(NoServer):
        find_access()
    monkeypatch.setenv("FACESPAN_ADMIN_KEY", "configured")
    assert found() == ("http://127.0.0.1:8000", "configured")
    with pytest.raises(errors.Unauthorized):
        find_access("https://faces.example")


def test_a_bad_url_or_key_is_named_and_the_key_is_not_quoted():
    with pytest.raises(errors.Invalid, match="http://HOST:PORT"):
        find_access("localhost:8000", "key")
    with pytest.raises(errors.Unauthorized) as raised:
        find_access("http://faces.example", "secret\nkey")
    assert "secret" not in raised.value.detail


def test_a_proxy_does_not_see_the_key_of_a_local_server(sqlite_server, monkeypatch):
    with answering((502, {}, b"")) as (proxy, received):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        with Client(sqlite_server.url, KEY) as client:
            assert client.galleries()
    assert not received
