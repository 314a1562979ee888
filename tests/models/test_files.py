"""The model files come from a folder or from the hub, here a stand-in on loopback."""

import hashlib
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from facespan import errors
from facespan.models.files import DETECTOR, EMBEDDER, PINS, ModelFiles
from facespan.synthetic import photos
from tests.conftest import new_gallery
from tests.live import Server, environment
from tests.media.files import people


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        content = self.server.files.get(self.path, b"")
        self.send_response(200 if content else 403)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    """It refuses everything until it is given `files`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.asked = {}, []
        server.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub" / "cache"),
            "HF_HUB_OFFLINE": "0",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def served(models):
    return {
        f"/{pin.repository}/resolve/main/{name}": (models / name).read_bytes()
        for name, pin in PINS.items()
    }


def test_models_are_fetched_on_first_need_and_once(tmp_path, hub, models, data):
    hub.files = served(models)
    (own,) = people(data, 1)
    server = Server(tmp_path)
    server.env |= hub.env
    with server:
        assert not hub.asked
        server.client.gallery().enroll("a", own[:3])
    assert set(hub.asked) == hub.files.keys()
    hub.asked.clear()
    with server:
        assert server.client.gallery().identify(own[3]).subject == "a"
    assert not hub.asked


def test_a_hub_that_refuses_gives_a_503_that_says_what_to_do(tmp_path, hub):
    server = Server(tmp_path)
    server.env |= hub.env
    with server:
        with pytest.raises(errors.ModelsUnavailable) as refusal:
            server.client.gallery().enroll("a", photos(0, 5))
        aligned = new_gallery(server.client, space="pixels", crop="aligned")
        assert aligned.enroll("a", photos(0, 5)).samples == 5
    assert refusal.value.status == 503
    for words in (DETECTOR, EMBEDDER, "FACESPAN_MODELS", "facespan models download", "aligned"):
        assert words in refusal.value.detail
    assert len(hub.asked) == 1


def test_download_fills_the_folder(tmp_path, hub, models):
    hub.files = served(models)
    command = [sys.executable, "-m", "facespan", "models", "download"]
    env = environment(models=tmp_path / "models") | hub.env
    subprocess.run(command, env=env, check=True, capture_output=True)
    for name in PINS:
        assert (tmp_path / "models" / name).read_bytes() == (models / name).read_bytes()


def test_a_file_with_other_bytes_is_refused_until_it_is_replaced(tmp_path, models):
    files = ModelFiles(tmp_path)
    (tmp_path / DETECTOR).write_bytes((models / DETECTOR).read_bytes() + b"\0")
    with pytest.raises(errors.ModelsUnavailable, match="SHA-256"):
        files.load(DETECTOR)
    shutil.copyfile(models / DETECTOR, tmp_path / DETECTOR)
    assert files.load(DETECTOR) == (models / DETECTOR).read_bytes()
