"""The guide's commands run as written, with stand-ins on loopback for the hosts that they name."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from testkit.cameras.peers import WebServer, broker, mosquitto_program
from testkit.live import KEY, Server, environment
from tests.conftest import require

GUIDE = Path(__file__).parents[2] / "docs/guide"
# These start servers. test_readme.py runs the first, and tests/operations the compose file.
NOT_RUN = re.compile("facespan serve|docker compose")


@pytest.fixture(scope="module")
def server(tmp_path_factory, models):
    home = tmp_path_factory.mktemp("home")
    (home / ".facespan").mkdir()
    (home / ".facespan/admin.key").write_text(KEY)
    settings = {"data": home / ".facespan", "admin_key": None, "encryption_key": "A" * 43 + "="}
    with Server(home, models=models, **settings) as running:
        running.home = home
        yield running


@pytest.fixture
def follow(server, folder, models):
    """Runs a page's shell and Python blocks as one script, and gives what it printed."""
    for gallery in server.client.galleries():
        server.client.gallery(gallery.gallery).erase()
    server.client.gallery().create()

    def run(page, hosts=(), **variables):
        blocks = re.findall(r"```(sh|python)\n(.*?)```", (GUIDE / page).read_text(), re.DOTALL)
        script = "".join(
            code if language == "sh" else f"python - <<'END'\n{code}END\n"
            for language, code in blocks
            if not NOT_RUN.search(code)
        )
        local = {"rtsp://admin@10.0.0.5/main": "photos/Cy/1.mpg", "sleep 20": ""}
        for old, new in (local | {"http://127.0.0.1:8000": server.url} | dict(hosts)).items():
            script = script.replace(old, new)
        assert not re.search(r"://(?!(\w+@)?127\.0\.0\.1)", script), "A host has no stand-in."
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        env = environment(models=models) | {"HOME": str(server.home), "PATH": path} | variables
        done = subprocess.run(
            ["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_every_page_has_a_test():
    """The login's backend runs in tests/service/sessions."""
    assert all(f"test_{page.stem}" in globals() for page in GUIDE.iterdir() if page.stem != "login")


def test_photos(follow, folder, server):
    shutil.copytree(folder / "photos", folder / "heap")
    shutil.copy(folder / "heap/Bo/1.jpg", folder / "heap/again.jpg")
    shutil.rmtree(folder / "photos/Bo")
    printed = follow("photos.md")
    assert re.search('"decision":"match",[^}]*"subject":"Ada"', printed)
    assert "match Ada " in printed
    assert server.client.gallery("family").identify(folder / "heap/Bo").subject == "Ada Lovelace"


def test_camera(follow, folder, server):
    require(mosquitto_program(), "mosquitto")
    clip = folder / "frigate/api/events/1700000000.1-abc/clip.mp4"
    clip.parent.mkdir(parents=True)
    shutil.copy(folder / "photos/Cy/1.mpg", clip)

    class Frigate(SimpleHTTPRequestHandler):
        def __init__(self, *request):
            super().__init__(*request, directory=folder / "frigate")

    with ExitStack() as stack:
        mqtt, frigate = stack.enter_context(broker(folder)), stack.enter_context(WebServer(Frigate))
        hosts = {
            "homeassistant.local": f"127.0.0.1:{mqtt.port}",
            "http://frigate.local:5000": frigate.url.rpartition("/")[0],
        }
        follow(
            "camera.md", hosts, EVENT=clip.parent.name, FACESPAN_KEY=KEY, FACESPAN_URL=server.url
        )
    visits = {each.camera: each.subject for each in server.client.gallery().visits.find()}
    assert visits == {"door": "Cy", "front door": "Cy", "front_door": "Cy"}
    assert '"Cy"' in (folder / "attendance.csv").read_text()


def test_archive(follow, folder, server):
    shutil.copytree(folder / "photos", folder / "recordings")
    printed = follow("archive.md")
    assert f"{folder}/recordings/Ada/1.jpg None" in printed
    assert (folder / "found.html").read_text().count("<img") > 4
    archive = server.client.gallery("archive")
    assert not archive.search(folder / "visitor").matches
    assert archive.search(folder / "photos/Bo").matches


@pytest.fixture
def roster(folder):
    (folder / "badges").mkdir()
    for badge, name in [(1041, "Ada"), (1042, "Bo")]:
        shutil.copy(folder / f"photos/{name}/1.jpg", folder / f"badges/{badge}.jpg")
    (table,) = re.findall(r"```csv\n(.*?)```", (GUIDE / "staff.md").read_text(), re.DOTALL)
    (folder / "staff.csv").write_text(table)


def test_staff(follow, folder, server, roster):
    export = "Badge id;First Name;Last Name;Site\n1041;Ada;Lovelace;Köln\n"
    (folder / "export.csv").write_text(export, "cp1252")
    follow("staff.md")
    ada = server.client.gallery().subject("Ada Lovelace")
    assert ada.samples > 1
    assert (ada.metadata, ada.suspended) == ({"department": "Analysis", "site": "Köln"}, False)


def test_compreface(follow, folder, server):
    server.client.gallery("old").create(keep_faces=True).enroll("Ada", folder / "photos/Ada")
    key = server.client.create_key("old", ["enroll"], ["old"]).key
    follow("compreface.md", {"http://old-host:8000": server.url}, OLD_KEY=key)
    answer = server.client.gallery("home").identify(folder / "visitor")
    assert (answer.subject, answer.false_match_rate) == ("Ada", 0.0001)


def test_running(follow, folder, server):
    assert "front desk" in follow("running.md")
    assert server.client.gallery("restored").identify(folder / "visitor").subject == "Ada"


def test_privacy(follow, folder, server, roster):
    printed, gallery = follow("privacy.md"), server.client.gallery()
    assert b"index.html" in (folder / "ada.zip").read_bytes()
    assert gallery.subject("Bo").expires_at.year == 2099
    assert gallery.subject("Ada").samples == 4
    assert "bring_back" in printed
    assert re.search(r"Compilers +1 +identify", printed)
