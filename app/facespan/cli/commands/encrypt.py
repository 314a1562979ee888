"""facespan encrypt"""

from typing import Annotated

from typer import Option

from facespan.cli.options import AsJson
from facespan.cli.output import facts, note, print_json, progress, say
from facespan.client import Client


def encrypt(
    status: Annotated[bool, Option("--status", help="Only show how things stand.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring all that is stored under the first key of the server's FACESPAN_ENCRYPTION_KEY.

    The server goes on working meanwhile. If it is stopped, run this again to do the rest.
    """
    with Client() as client:
        job = client.encryption()
        try:
            with progress("Encrypting", 1) as show_share:
                info = job.info() if status else job.start().wait(show_share)
        except KeyboardInterrupt:
            note("The conversion goes on. Run this again to follow it.")
            raise
    if as_json:
        print_json(info)
        return
    facts(
        {
            "the server's keys": info.keys or "none",
            "needed keys": info.needed_keys or "none",
            "plain text": info.plain_text,
            "conversion": f"at {info.progress:.0%}" if info.status == "running" else info.status,
            "error": info.error,
        }
    )
    if info.advice:
        say(info.advice)
    if not status:
        say(
            "Earlier backups stay as they were. On Postgres, so do its log and the old rows in its "
            "files, until VACUUM FULL."
        )
