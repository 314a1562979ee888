"""The login of the guide runs as written."""

import re
import subprocess
import sys
from pathlib import Path

import httpx

from testkit.live import environment, free_port
from testkit.sessions.browser import Browser
from testkit.sessions.people import Turner
from tests.service.sessions.conftest import ADA, BOB

GUIDE = Path(__file__).parents[3] / "docs/guide/login.md"


def test_the_backend_lets_in_the_right_face_once(tmp_path, hasty_server, backup):
    [backend] = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    (tmp_path / "login.py").write_text(backend)
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "login:app", "--port", str(port)]
    client = hasty_server.client
    env = environment(url=hasty_server.url, key=client.create_key("login", ["match"]).key)
    with (
        subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as site,
    ):
        try:
            assert any(b"Uvicorn running" in line for line in process.stderr)
            assert site.get("/", auth=("ada", "wrong")).status_code == 401
            assert site.get("/", auth=("ada", "correct horse")).status_code == 403
            client.gallery().import_(backup, bring_back=["ada"])
            answers = []
            for person in BOB, ADA:
                page = site.get("/", auth=("ada", "correct horse")).text
                script, token = re.findall(r'(?:src|token)="(.*?)"', page)
                assert "facespan-end" in client.http.get(script).text
                Browser(client, token).follow(Turner(person, 2))
                answers += [site.get("/finish").status_code for _ in range(2)]
            assert answers == [403, 403, 200, 403]
        finally:
            process.terminate()
