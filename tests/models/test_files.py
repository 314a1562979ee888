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
