"""facespan cameras"""

from typing import Annotated

from typer import Exit, Option

from facespan.cli.failures import Code
from facespan.cli.options import AsJson, InGallery
from facespan.cli.output import note, print_json, table
from facespan.client import Client


def cameras(
    gallery: InGallery = "default",
    forget: Annotated[
        str | None, Option(metavar="NAME", help="Take a camera off the list. Its visits stay.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the cameras, and whether their pictures arrive. It exits with 1 if one is offline."""
    with Client() as client:
        calls = client.gallery(gallery).cameras
        if forget:
            calls.forget(forget)
            note(f"Forgot the camera '{forget}'.")
            return
        states = calls.list()
    if as_json:
        print_json(states)
    else:
        rows = [(it.camera, it.status, it.since, it.last_frame_at, it.reason) for it in states]
        table(["Camera", "Status", "Since", "Last frame", "Reason"], rows)
    if any(state.status == "offline" for state in states):
        raise Exit(Code.NO)
