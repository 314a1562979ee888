"""facespan serve"""

import sys
from contextlib import suppress
from functools import partial
from typing import Annotated
from urllib.parse import quote

from typer import Option

from facespan.cli.output import say
from facespan.settings import Settings


def serve(
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
) -> None:
    """Run the API and the web console until Ctrl-C.

    Settings are environment variables. The data is kept in FACESPAN_DATA, by default ~/.facespan.
    """
    settings = Settings()
    from facespan.api import server  # Slow, so not before --help or a bad setting is answered.

    with suppress(KeyboardInterrupt):
        server.serve(settings, host, port, partial(_announce, settings))


def _announce(settings: Settings, url: str, admin_key: str) -> None:
    kept_in = "FACESPAN_ADMIN_KEY" if settings.admin_key else settings.admin_key_file
    say(f"Serving on {url}", f"The admin key is in {kept_in}")
    if sys.stdout.isatty():  # Anything else may be a log.
        say(f"Open the console, signed in: {url}/#key={quote(admin_key, safe='')}", bold=True)
