"""The model files come from a folder or from the hub, here a mock on loopback."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from facespan import errors
from facespan.models.files import DETECTOR, LIVENESS, ModelFiles
from facespan.synthetic import photos
from testkit.files import people
from testkit.live import Server, environment, new_gallery
from testkit.shell import Shell
from tests.models.hub import PINNED, served


def test_models_are_fetched_on_first_need_and_once(tmp_path, hub, models, data):
    hub.files = served(models)
    (own,) = people(data, 1)
    server = Server(tmp_path)
    server.env |= hub.env
    with server:
        assert not hub.asked
        server.client.gallery().enroll("a", own[:3])
    assert set(hub.asked) == {path for path in hub.files if LIVENESS.name not in path}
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
    for words in (DETECTOR.name, "FACESPAN_MODELS", "facespan models download", "aligned"):
        assert words in refusal.value.detail
    assert len(hub.asked) == 1


def test_download_fills_the_folder(tmp_path, hub, models):
    hub.files = served(models)
    command = [sys.executable, "-m", "facespan", "models", "download"]
    env = environment(models=tmp_path / "models") | hub.env
    subprocess.run(command, env=env, check=True, capture_output=True)
    for name in PINNED:
        assert (tmp_path / "models" / name).read_bytes() == (models / name).read_bytes()


def test_a_file_with_other_bytes_is_refused_until_it_is_replaced(tmp_path, models):
    files = ModelFiles(tmp_path)
    (tmp_path / DETECTOR).write_bytes((models / DETECTOR).read_bytes() + b"\0")
    with pytest.raises(errors.ModelsUnavailable, match="SHA-256"):
        files.load(DETECTOR)
    shutil.copyfile(models / DETECTOR, tmp_path / DETECTOR)
    assert files.load(DETECTOR) == (models / DETECTOR).read_bytes()


def shell(folder, hub, **settings):
    facespan = Shell(folder, **settings)
    facespan.env |= hub.env
    return facespan


def test_deleting_the_file_that_the_message_names_repairs_the_cache(tmp_path, hub, models):
    hub.files = served(models)
    facespan = shell(tmp_path, hub)
    facespan("models", "download")
    (cached,) = tmp_path.glob(f"hub/cache/*/snapshots/*/{DETECTOR.name}")
    cached.write_bytes(b"damaged")
    message = facespan("models", "download", code=3).stderr
    Path(re.search(r"Delete (\S+)\. ", message)[1]).unlink()
    facespan("models", "download")
    assert cached.read_bytes() == (models / DETECTOR).read_bytes()


def test_offline_download_fills_the_folder_from_the_cache(tmp_path, hub, models):
    hub.files = served(models)
    shell(tmp_path, hub)("models", "download")
    hub.files = {}
    shell(tmp_path, hub, models=tmp_path / "models")("models", "download")
    assert {path.name for path in (tmp_path / "models").iterdir()} == {f.name for f in PINNED}


def test_a_cache_that_cannot_be_written_is_named_as_the_cause(tmp_path, hub, models):
    hub.files = served(models)
    (tmp_path / "hub").write_text("A file in the place of the folder stops even the root user.")
    message = shell(tmp_path, hub)("models", "download", code=3).stderr
    assert str(tmp_path / "hub") in message
    assert "cannot be written" in message
