"""Real servers and databases on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import httpx
import psycopg

from facespan.client import Client

KEY = "the-admin-key-of-the-tests"
START_SECONDS = 90  # Generous, for a busy machine.


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def environment(**settings: object) -> dict[str, str]:
    """This process's environment with no network for models, and only these Facespan settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("FACESPAN_")}
    own = {f"FACESPAN_{k.upper()}": str(v) for k, v in settings.items() if v is not None}
    return inherited | own | {"HF_HUB_OFFLINE": "1"}


class Server:
    """`facespan serve` in a process of its own. Keywords are settings."""

    def __init__(self, folder: Path, **settings: object) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data, self.log, self.port = folder / "data", folder / "server.log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = environment(**{"data": self.data, "admin_key": KEY, **settings})
        self.command = [sys.executable, "-m", "facespan", "serve", "--port", str(self.port)]

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def launch(self) -> Self:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log)
        self.client = Client(self.url, KEY)
        return self

    def wait_until_ready(self) -> Self:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if self.client.http.get("/readyz").is_success:
                    return self
            except httpx.TransportError:
                pass
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()[-3000:]}")

    def start(self) -> Self:
        return self.launch().wait_until_ready()

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        code = self.process.wait(START_SECONDS)
        self.client.close()
        return code

    def kill(self) -> None:
        self.stop(signal.SIGKILL)


def postgres_programs() -> Path | None:
    """The folder of initdb, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return Path(found).parent if found else None


class Postgres:
    """A throwaway cluster."""

    def __init__(self, parent: Path | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="facespan-postgres-", dir=parent))
        self.port = free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self.folder, self._user)

    def __enter__(self) -> Self:
        self._run("initdb", "--no-sync", "-A", "trust", "-U", "facespan", "-E", "UTF8")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if (self.folder / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        self._run("pg_ctl", "start", "-o", options, "-l", str(self.folder / "log"))

    def stop(self, mode: str = "fast") -> None:
        self._run("pg_ctl", "stop", "-m", mode)

    def new_database(self) -> str:
        """The URL of an empty database."""
        cluster, name = f"postgresql://facespan@127.0.0.1:{self.port}", f"db{secrets.token_hex(4)}"
        with psycopg.connect(f"{cluster}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{cluster}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        command = [f"{postgres_programs()}/{program}", *arguments, "-D", str(self.folder)]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, capture_output=True)


def new_gallery(client, **settings):
    return client.gallery(f"g{secrets.token_hex(4)}").create(**settings)
