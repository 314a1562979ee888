"""facespan gallery rebuild"""

from typing import Annotated

from typer import Argument, Option

from facespan.cli.options import AsJson
from facespan.cli.output import facts, note, print_json, progress, say, table
from facespan.client import Client
from facespan.errors import Conflict, Invalid


def rebuild(
    gallery: Annotated[str, Argument(help="The gallery's name.")] = "default",
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="The model to move to. Without it, follow the last rebuild."),
    ] = None,
    wait: Annotated[bool, Option(help="Stay until the rebuild ends.")] = True,
    cancel: Annotated[bool, Option("--cancel", help="Stop the running rebuild.")] = False,
    as_json: AsJson = False,
) -> None:
    """Move a gallery to another model, from its kept faces. Matching goes on meanwhile."""
    if cancel and model:
        raise Invalid("Give either --model or --cancel.")
    with Client() as client:
        job = client.rebuild(gallery)
        if cancel:
            job.cancel()
            say(f"Cancelled the rebuild. The gallery {gallery} is unchanged.")
            return
        try:
            if model:
                job.start(model)
                if mapper := job.info().drops_mapper:
                    note(f"The mapper {mapper} is for the old model, so the gallery will drop it.")
            with progress("Rebuilding", 1) as show_share:
                info = job.wait(show_share) if wait else job.info()
        except Conflict as error:
            if error.cause == "faces_missing":
                table(["Photos to send again"], [[name] for name in error.extra["subjects"]], note)
            raise
        except KeyboardInterrupt:
            note("The rebuild goes on. Without --model this command follows it; --cancel stops it.")
            raise
    if as_json:
        print_json(info)
    else:
        status = f"running, {info.progress:.0%}" if info.status == "running" else info.status
        facts(
            {"gallery": info.gallery, "model": info.model, "rebuild": status, "error": info.error}
        )
