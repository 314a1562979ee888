"""A server for the commands that can do without the user's own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from facespan.cli.temporary_server import scratch_server
from facespan.client import Client, NoServer


@contextmanager
def any_server() -> Iterator[Client]:
    """A client of the running server or, if there is none, of a temporary one."""
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client())
        except NoServer:
            client = stack.enter_context(scratch_server())()
        yield client
