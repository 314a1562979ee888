"""The package works outside the checkout, with whatever versions its dependencies have today.

Run by `make test-install`, since it needs PyPI.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from facespan import synthetic
from testkit.cameras.watcher import shell
from testkit.live import Server
from tests.conftest import require

ROOT = Path(__file__).parents[1]
OLDEST, NEWEST = "python3.11", "python3.14"


def uv(*arguments):
    """It chooses versions as pip does, in a small part of the time."""
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def last_commit(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(("python", "source"), [(OLDEST, wheel), (NEWEST, last_commit)])
def test_an_install_without_pins_works_on_photos_clips_and_cameras(
    python, source, models, data, tmp_path, monkeypatch
):
    require(shutil.which(python), f"{python} on the PATH")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    uv("venv", "--python", shutil.which(python), environment := tmp_path / "environment")
    uv("pip", "install", "--python", environment, source(tmp_path))
    server = Server(tmp_path, models=models)
    facespan = shell(tmp_path, server)
    facespan.command = server.command[:3] = [environment / "bin" / "facespan"]
    people = sorted((data / "lfw" / "sets").iterdir())[:2]
    known, stranger = sorted((data / "video").glob("grid_*"))[:2]
    video = known.read_bytes()
    first_half, second_half = tmp_path / "first.mpg", tmp_path / "second.mpg"
    first_half.write_bytes(video[: len(video) // 2])
    second_half.write_bytes(video[len(video) // 2 :])

    with server:
        gallery = server.client.gallery()
        for person in people:
            gallery.enroll(person.name, sorted(person.iterdir())[:4])
        gallery.enroll("speaker", first_half)
        photos = sorted(people[1].iterdir())[4:]
        assert facespan.json("identify", *photos)["subject"] == people[1].name
        assert gallery.identify(second_half).subject == "speaker"
        assert gallery.identify(stranger).decision == "unknown"

        facespan("watch", second_half, "--camera", "door")
        assert [visit.subject for visit in gallery.visits.find()] == ["speaker"]

        assert server.client.mapper().features(synthetic.photo(1), crop="aligned").features
        assert server.client.http.get("/console/main.js").is_success
