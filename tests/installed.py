"""The package works outside the checkout. Run by `make test-install`, since it needs PyPI."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

from facespan import synthetic
from testkit.live import Server

ROOT = Path(__file__).parents[1]


def pip(python, *arguments):
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "-q", *arguments], check=True)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    return folder / "bin" / "python"


@pytest.fixture(params=["wheel", "git"])
def source(request, tmp_path):
    if request.param == "git":
        return f"git+{ROOT.as_uri()}"
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    return next(tmp_path.glob("*.whl"))


def test_a_plain_install_serves_enrolls_and_identifies(python, source, models, data, tmp_path):
    pip(python, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source)
    server = Server(tmp_path, models=models)
    server.command[:3] = [python.with_name("facespan")]
    people = sorted((data / "lfw" / "sets").iterdir())[:2]
    with server:
        gallery = server.client.gallery()
        for person in people:
            gallery.enroll(person.name, sorted(person.iterdir())[:4])
        assert gallery.identify(sorted(people[1].iterdir())[4:]).subject == people[1].name
        assert gallery.identify(min((data / "video").glob("grid_*"))).decision == "unknown"
        assert server.client.mapper().features(synthetic.photo(1), crop="aligned").features
        assert server.client.http.get("/console/main.js").is_success
    pip(python, "uninstall", "--yes", "facespan")
