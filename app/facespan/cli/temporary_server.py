"""A server that lasts for one command, and leaves nothing behind."""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from facespan.client import Client, NoServer
from facespan.errors import Unavailable
from facespan.settings import Settings

# These would lead it to the real server's data.
NOT_INHERITED = {"FACESPAN_DATABASE_URL", "FACESPAN_RAY_ADDRESS"}


@contextmanager
def temporary_server() -> Iterator[Callable[[], Client]]:
    """Starts it, and yields a function that waits for it, so that the wait can be put to use."""
    Settings()  # A bad one is reported best from this process.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="facespan-")))
        key, log = secrets.token_urlsafe(32), folder / "log"
        inherited = {k: v for k, v in os.environ.items() if k.upper() not in NOT_INHERITED}
        own = {"FACESPAN_DATA": str(folder), "FACESPAN_ADMIN_KEY": key, "TMPDIR": str(folder)}
        server = stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-P", "-m", "facespan", "serve", "--port", "0"],
                env=inherited | own,
                stdout=subprocess.PIPE,
                stderr=stack.enter_context(log.open("wb")),
                text=True,
            )
        )
        stack.callback(server.kill)

        def connect() -> Client:
            assert server.stdout
            if not (announcement := server.stdout.readline().split()):
                cause = log.read_text().strip().rpartition("\n")[2].removeprefix("Error: ")
                raise Unavailable(f"The temporary server did not start. {cause}")
            return stack.enter_context(Client(announcement[-1], key))

        yield connect


@contextmanager
def any_server() -> Iterator[Client]:
    """A client of the running server or, if there is none, of a temporary one."""
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client())
        except NoServer:
            client = stack.enter_context(temporary_server())()
        yield client
