"""docker/compose.yaml as plain processes on loopback, from its own commands and nginx template."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from string import Template

import httpx
import yaml

from facespan.client import Client
from testkit.drills.names import name_server
from testkit.live import KEY, Postgres, Server, free_port, wait_for

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
# Like containers, the replicas have one port and an address each.
HOSTS = ("127.0.0.2", "127.0.0.3")


@dataclass(frozen=True)
class Stack:
    postgres: Postgres
    replicas: list[Server]
    client: Client
    """Through nginx."""
    nginx_log: Path

    def logs(self):
        files = [self.nginx_log, self.postgres.folder / "log", *(r.log for r in self.replicas)]
        return "".join(file.read_text() for file in files)


@contextmanager
def running_stack(folder):
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        _configure(postgres)
        url, port = postgres.new_database(), free_port()
        replicas = [_replica(folder / host, host, port, url) for host in HOSTS]
        for replica in replicas:  # Together, on an empty database.
            stack.callback(replica.launch().stop)
        for replica in replicas:
            replica.wait_until_ready()
        resolver, log = stack.enter_context(name_server(HOSTS)), folder / "nginx.log"
        client = stack.enter_context(_nginx(folder, log, RESOLVER=resolver, API=f"api:{port}"))
        yield Stack(postgres, replicas, client, log)


def is_ready(client):
    with suppress(httpx.TransportError):
        return client.http.get("/readyz").is_success
    return False


def _configure(postgres):
    options = [word for word in SERVICES["postgres"]["command"] if "=" in word]
    with (postgres.folder / "postgresql.conf").open("a") as file:
        print(*options, sep="\n", file=file)
    postgres.stop()
    postgres.start()


def _replica(folder, host, port, database_url):
    command = json.loads(re.findall(r"^CMD (.*)", (DOCKER / "Dockerfile").read_text(), re.M)[0])
    on_loopback = {"0.0.0.0": host, "8000": str(port)}
    server = Server(folder, database_url=database_url)
    server.command = [sys.executable, "-m", *(on_loopback.get(word, word) for word in command)]
    server.url = f"http://{host}:{port}"
    return server


@contextmanager
def _nginx(folder, log, **variables):
    address = f"127.0.0.1:{free_port()}"
    variables["LISTEN"] = address
    assert variables.keys() <= SERVICES["nginx"]["environment"].keys()
    template = Template((DOCKER / "nginx.conf.template").read_text())
    (folder / "nginx.conf").write_text(template.safe_substitute(variables))
    command = [folder if word == "/tmp" else word for word in SERVICES["nginx"]["command"]]
    with (
        log.open("ab") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
        Client(f"http://{address}", KEY, patience=0) as client,
    ):
        try:
            wait_for(lambda: process.poll() is not None or is_ready(client))
            assert process.poll() is None, log.read_text()
            yield client
        finally:
            process.terminate()
