"""The README's commands run as written, on a free port in place of 8000."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from testkit.live import Server, environment
from tests.conftest import require

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text()
SERVE, FIRST_MATCH = re.findall(r"```sh\n(.*?)```", README, re.DOTALL)


@pytest.fixture
def terminal(tmp_path, models):
    """Runs a script in a clone where `make run` is serving, and gives what it printed."""
    for name in ("Makefile", "pyproject.toml", "constraints.txt", ".venv"):
        (tmp_path / name).symlink_to(ROOT / name)
    require(shutil.which("make"), "make")
    is_set_up = subprocess.run(["make", "--question", ".venv/.run"], cwd=ROOT).returncode == 0
    require(is_set_up, "the environment that `make test` sets up")
    server = Server(tmp_path, models=models)
    server.env = environment(models=models) | {
        "HOME": str(tmp_path),
        "ARGS": f"--port {server.port}",
        "MAKEFLAGS": "",  # They would hand down the ARGS of `make test`.
    }
    server.command = ["bash", "-c", f"cd {tmp_path}; exec {SERVE}"]

    def run(*words):
        done = subprocess.run(words, cwd=tmp_path, env=server.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with server:
        yield run


def test_the_readme_leads_to_a_match(terminal, folder):
    assert re.search(r"Match\b.*Ada", terminal("bash", "-ec", FIRST_MATCH), re.IGNORECASE)


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda page: page.name
)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
