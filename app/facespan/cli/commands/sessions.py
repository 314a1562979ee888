"""facespan session"""

from typing import Annotated

import typer
from typer import Argument, Exit, Option

from facespan.cli.failures import Code
from facespan.cli.options import AsJson, InGallery, Subject
from facespan.cli.output import facts, note, print_json, say
from facespan.client import Client
from facespan.schemas.base import Model
from facespan.schemas.sessions import Purpose

app = typer.Typer()


@app.command("open")
def open_session(
    subject: Subject,
    purpose: Annotated[Purpose, Option(help="What to do with the face.")] = "verify",
    gallery: InGallery = "default",
    as_json: AsJson = False,
) -> None:
    """Open a session, and print the address of its camera page."""
    with Client() as client:
        session = client.gallery(gallery).sessions.open(subject, purpose)
    if as_json:
        print_json(session)
    else:
        note(f"Opened the session {session.id}. `facespan session show` gives its result.")
        say(session.url)


@app.command()
def show(
    session_id: Annotated[str, Argument(help="As `facespan session open` gave it.")],
    gallery: InGallery = "default",
    as_json: AsJson = False,
) -> None:
    """Show a session's result. It exits with 1 unless the session has passed."""
    with Client() as client:
        session = client.gallery(gallery).sessions.get(session_id)
    _print(session, as_json)
    if session.status != "passed":
        raise Exit(Code.NO)


@app.command()
def failures(subject: Subject, gallery: InGallery = "default", as_json: AsJson = False) -> None:
    """Show a subject's failures in a row, and whether its sessions are locked."""
    with Client() as client:
        _print(client.gallery(gallery).sessions.lock(subject), as_json)


@app.command()
def unlock(subject: Subject, gallery: InGallery = "default") -> None:
    """Forget a subject's failures, which ends a lock or a wait."""
    with Client() as client:
        client.gallery(gallery).sessions.unlock(subject)
    say(f"'{subject}' can begin a session.")


def _print(answer: Model, as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        facts(answer.model_dump())
