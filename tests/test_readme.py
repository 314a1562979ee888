"""The README's commands and examples run as written, on a free port in place of 8000."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from testkit.live import Server, environment
from tests.conftest import require

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
SERVE, BY_COMMAND, BY_CURL, WITH_CAMERA, IN_ARCHIVE = re.findall(
    r"```sh\n(.*?)```", README, re.DOTALL
)
(IN_PYTHON,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)


@pytest.fixture
def terminal(tmp_path, models):
    """Runs a script in a clone where `make run` is serving, and gives what it printed."""
    for name in ("Makefile", "pyproject.toml", "constraints.txt", ".venv"):
        (tmp_path / name).symlink_to(ROOT / name)
    require(shutil.which("make") and shutil.which("curl"), "make and curl")
    is_set_up = subprocess.run(["make", "--question", ".venv/.run"], cwd=ROOT).returncode == 0
    require(is_set_up, "the environment that `make test` sets up")
    server = Server(tmp_path, models=models)
    server.env = environment(models=models) | {
        "HOME": str(tmp_path),
        "ARGS": f"--port {server.port}",
        "MAKEFLAGS": "",  # They would hand down the ARGS of `make test`.
    }
    server.command = ["bash", "-c", f"cd {tmp_path}; exec {SERVE}"]

    def run(*command):
        words = [word.replace(":8000", f":{server.port}") for word in command]
        done = subprocess.run(words, cwd=tmp_path, env=server.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with server:
        yield run


def test_the_readme_leads_to_a_match(terminal, data, tmp_path):
    ada, other = (sorted(each.iterdir()) for each in sorted((data / "lfw/sets").iterdir())[:2])
    for folder, photos in {"photos/Ada": ada[:4], "photos/Bo": other, "visitor": ada[4:]}.items():
        (tmp_path / folder).mkdir(parents=True)
        for number, photo in enumerate(photos, 1):
            shutil.copy(photo, tmp_path / folder / f"{number}.jpg")

    clip = min((data / "video").glob("grid_*"))
    (tmp_path / "photos/Cy").mkdir()
    shutil.copy(clip, tmp_path / "photos/Cy")

    from_a_file = re.sub(r"rtsp://\S+", str(clip), WITH_CAMERA)
    script = "echo @@@\n".join([BY_COMMAND, BY_CURL, from_a_file, IN_ARCHIVE])
    by_command, by_curl, visits, found = terminal("bash", "-ec", script).split("@@@")
    assert "Ada" in by_command
    assert re.search('"decision":"match",[^}]*"subject":"Ada"', by_curl)
    assert '"code"' not in by_curl
    assert re.search(r"door +Cy +match +(live|unsure)", visits)
    assert "photos/Ada/1.jpg" in found
    assert "photos/Bo" not in found.partition("Possible")[0]
    assert terminal(sys.executable, "-c", IN_PYTHON).startswith("match Ada ")


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=os.path.basename
)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
