"""The Dockerfile builds, and its image enrolls and identifies. Run as root by `make test-image`.

It needs no Docker engine and no image registry: buildah builds in a chroot, on a Debian that
mmdebstrap makes in the place of the base image, and the models come from a mock hub on loopback.
"""

import json
import os
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from facespan.client import Client
from testkit.drills.stack import is_ready
from testkit.live import KEY, free_port, wait_for
from tests.conftest import require
from tests.models.hub import hub, served  # noqa: F401

ROOT = Path(__file__).parents[1]
PORT = 8000  # The image's own. A chroot shares this machine's network.


class Buildah:
    def __init__(self, folder):
        self.command = ["buildah", "--storage-driver=vfs", f"--root={folder}/images"]
        self.command.append(f"--runroot={folder}/run")
        self.env = os.environ | {"BUILDAH_ISOLATION": "chroot", "BUILDAH_FORMAT": "docker"}

    def __call__(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.check_output(command, env=self.env, text=True).strip()

    @contextmanager
    def running(self, *arguments):
        with subprocess.Popen([*self.command, "run", *arguments], env=self.env) as process:
            try:
                yield
            finally:
                process.terminate()


@pytest.fixture
def buildah(tmp_path):
    for program in ("buildah", "mmdebstrap"):
        require(shutil.which(program), f"Debian's {program}")
    yield Buildah(tmp_path)
    shutil.rmtree(tmp_path)  # It holds some gigabytes.


def make_base_image(buildah, folder, hub_url):
    """Debian with Python 3.11 and pip, which trusts the certificates that this machine does."""
    archive = folder / "debian.tar"
    packages = "--include=python3-venv,python3-pip,python-is-python3,ca-certificates"
    subprocess.run(["mmdebstrap", "--variant=minbase", packages, "bookworm", archive], check=True)
    base, certificates = buildah("from", "scratch"), "/etc/ssl/certs/ca-certificates.crt"
    buildah("add", base, archive, "/")
    buildah("copy", base, ssl.get_default_verify_paths().cafile, certificates)
    variables = {"PATH": "/usr/sbin:/usr/bin", "PIP_CERT": certificates, "HF_ENDPOINT": hub_url}
    buildah("config", *(f"--env={name}={value}" for name, value in variables.items()), base)
    return buildah("commit", "--rm", base, "stand-in")


def test_the_image_enrolls_and_identifies(buildah, hub, models, data, tmp_path):  # noqa: F811
    hub.files = served(models)
    base = make_base_image(buildah, tmp_path, hub.env["HF_ENDPOINT"])
    buildah("build", "--from", base, "--file", ROOT / "docker/Dockerfile", "--tag", "built", ROOT)
    config = json.loads(buildah("inspect", "--type", "image", "built"))["Docker"]["config"]
    container = buildah("from", "built")
    serve = [word.replace("0.0.0.0", "127.0.0.1") for word in config["Cmd"]]
    hub.files = {}
    with (
        buildah.running(f"--env=FACESPAN_ADMIN_KEY={KEY}", container, *serve),
        Client(f"http://127.0.0.1:{PORT}", KEY) as client,
    ):
        wait_for(lambda: is_ready(client))
        dead_proxy = f"--env=http_proxy=http://127.0.0.1:{free_port()}"
        buildah("run", dead_proxy, container, *config["Healthcheck"]["Test"][1:])
        assert buildah("run", container, "id", "-u") != "0"

        gallery, people = client.gallery(), sorted((data / "lfw" / "sets").iterdir())[:3]
        for person in people[:2]:
            gallery.enroll(person.name, sorted(person.iterdir())[:4])
        assert gallery.identify(sorted(people[1].iterdir())[4:]).subject == people[1].name
        assert gallery.identify(sorted(people[2].iterdir())[4:]).decision == "unknown"
        clip = data / "video" / "grid_brbk7n.mpg"
        assert gallery.identify(clip, liveness=True).liveness.verdict == "live"
