"""Clients that are generated from the OpenAPI document compile, and work on a live server.

Run by `make test-clients`, since it needs a JDK and npm's packages.
"""

import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from testkit import datasets
from testkit.live import KEY
from tests.conftest import require

HERE = Path(__file__).parent
NODE_MODULES = HERE.parents[1] / "node_modules"
GENERATOR = files("openapi_generator_cli") / "openapi-generator.jar"
# What the client needs besides Jackson, which the generator's jar holds.
DEBIAN_JARS = [
    Path(f"/usr/share/java/{name}.jar") for name in ("httpmime", "geronimo-annotation-1.3-spec")
]
QUICK_START = "-XX:TieredStopAtLevel=1"


@pytest.fixture
def run(tmp_path, sqlite_client):
    """Run a program in a folder that holds the served document."""
    (tmp_path / "openapi.json").write_bytes(sqlite_client.http.get("/openapi.json").content)

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
        return done.stdout.splitlines()

    return run


@pytest.fixture
def arguments(sqlite_server, data, models):
    """The server, its key, and three photos of one person."""
    return [sqlite_server.url, KEY, *next(iter(datasets.lfw_sets().values()))[:3]]


EXPECTED = [
    "settings: keep_faces true, rank 2",
    "enrolled: 2 samples, team analysis",
    "identified: match Ada, a box of 4",
    "compared: 1 angle",
    "error: 404 not_found",
    "session: a step after one frame, open",
]


def test_java(run, arguments, tmp_path):
    require(shutil.which("javac"), "a JDK")
    require(all(jar.exists() for jar in DEBIAN_JARS), f"the libraries {DEBIAN_JARS}")
    run(
        *("java", QUICK_START, "-jar", GENERATOR, "generate", "-i", "openapi.json", "-g", "java"),
        *("--library", "native", "-p", "openApiNullable=false,useSingleRequestParameter=true"),
    )
    libraries = ["-cp", ":".join(map(str, ["classes", GENERATOR, *DEBIAN_JARS]))]
    sources = [*tmp_path.glob("src/main/**/*.java"), HERE / "Backend.java"]
    run("javac", f"-J{QUICK_START}", "-proc:none", "-d", "classes", *libraries, *sources)
    assert run("java", QUICK_START, *libraries, "Backend", *arguments) == EXPECTED


def test_typescript(run, arguments, tmp_path):
    require((NODE_MODULES / "openapi-typescript").is_dir(), "the packages of package.json")
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    shutil.copy(HERE / "backend.mts", tmp_path)
    run(NODE_MODULES / ".bin/openapi-typescript", "openapi.json", "-o", "facespan.ts")
    options = ["--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"]
    run(NODE_MODULES / ".bin/tsc", *options, "backend.mts")
    assert run("node", "backend.mjs", *arguments) == EXPECTED
