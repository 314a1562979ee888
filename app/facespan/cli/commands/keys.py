"""facespan keys"""

from typing import Annotated

import typer
from typer import Argument, Option

from facespan.cli.commands.visits import parse_time
from facespan.cli.options import AsJson
from facespan.cli.output import note, print_json, say, table
from facespan.client import Client
from facespan.schemas.keys import Scope

app = typer.Typer()


@app.command()
def create(
    name: Annotated[str, Argument(help="Who or what will use it.")],
    scopes: Annotated[list[Scope], Option("--scope", help="What it may do. Can be repeated.")],
    galleries: Annotated[
        list[str] | None,
        Option("--gallery", "-g", metavar="NAME", help="Limit it to this one. Can be repeated."),
    ] = None,
    expires: Annotated[
        str | None, Option(metavar="TIME", help="Its last day, or a time such as 2030-05-17T08:00.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print it this once."""
    expires_at = parse_time(expires, "--expires", whole_day=True)
    with Client() as client:
        key = client.create_key(name, scopes, galleries, expires_at=expires_at)
    if as_json:
        print_json(key)
    else:
        note(f"Made the key with the id {key.id}. Keep it now: it cannot be shown again.")
        say(key.key)


@app.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys, without their secrets."""
    with Client() as client:
        keys = client.keys()
    if as_json:
        print_json(keys)
    else:
        rows = [
            (k.id, k.name, k.scopes, k.galleries or "(all)", k.created_at, k.expires_at)
            for k in keys
        ]
        table(["Id", "Name", "Scopes", "Galleries", "Created", "Expires"], rows)


@app.command()
def revoke(key_id: Annotated[str, Argument(help="As `facespan keys list` shows it.")]) -> None:
    """Revoke a key, at once and on all replicas."""
    with Client() as client:
        client.revoke_key(key_id)
    say(f"Revoked the key {key_id}.")


@app.command()
def audit(
    gallery: Annotated[
        str | None, Option("--gallery", "-g", metavar="NAME", help="Only this gallery.")
    ] = None,
    subject: Annotated[str | None, Option(metavar="NAME", help="Only this subject of it.")] = None,
    before: Annotated[int | None, Option(metavar="EVENT", help="Only older events.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show which key enrolled, changed, exported and erased what, newest first."""
    with Client() as client:
        page = client.audit(gallery, subject, before)
    if as_json:
        print_json(page)
        return
    rows = [(e.id, e.at, e.action, e.key_name, e.gallery, e.subject_id) for e in page.events]
    table(["Event", "When", "Action", "Key", "Gallery", "Subject's number"], rows)
    if page.next:
        note(f"For older events, add --before {page.next}.")
