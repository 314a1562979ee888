"""The facespan command. Only the subcommand that is asked for is imported, so each starts fast."""

import gc
import os
import sys
from collections.abc import Collection
from pkgutil import resolve_name
from typing import Annotated

import typer

from facespan import schemas
from facespan.cli.failures import Code, ReportingGroup

COMMANDS = {
    "serve": ("commands.serve:serve", "Run the server."),
    "demo": ("demo.command:demo", "See it work, with no setup and no download."),
    "enroll": ("commands.enroll:enroll", "Enroll a folder of people, or one subject."),
    "identify": ("commands.matching:identify", "Name the person in a set of photos or clips."),
    "identify-all": (
        "commands.identify_all:identify_all",
        "Name everyone who appears in photos or clips.",
    ),
    "verify": ("commands.matching:verify", "Check whether a set shows one subject."),
    "compare": ("commands.matching:compare", "Check whether two sets show the same person."),
    "watch": ("commands.watch:watch", "Watch cameras, and record who comes."),
    "cameras": ("commands.cameras:cameras", "List the cameras, and whether they give pictures."),
    "visits": ("commands.visits:visits", "List who came, or write it as CSV."),
    "group": ("commands.group:group", "Sort photos and clips into a folder for each person."),
    "index": ("commands.index:index", "Add a folder's photos and videos to an archive."),
    "search": ("commands.search:search", "Find a person in an archive's files, or in visits."),
    "evaluate": ("commands.evaluate:evaluate", "Measure accuracy on a gallery or a folder."),
    "features": ("commands.features:features", "Give each face's vector without its nuisances."),
    "render": ("commands.features:render", "Draw a face under each pose and light."),
    "gallery": ("commands.galleries:app", "Create, list and erase galleries."),
    "subject": ("commands.subjects:app", "List, search, change, merge and erase subjects."),
    "session": ("commands.sessions:app", "Open a face login in a browser, or lift a lock."),
    "mapper": ("commands.mappers:app", "Train, list and erase mappers."),
    "keys": ("commands.keys:app", "Create, list and revoke keys, and see what they did."),
    "encrypt": ("commands.encrypt:encrypt", "Encrypt what is stored, or rotate the key."),
    "export": ("commands.transfer:export", "Back up a gallery."),
    "import": ("commands.transfer:import_", "Restore a backup, or pull from CompreFace."),
    "models": ("commands.models:app", "List, add and download face models."),
}
EPILOG = """On the server's machine, commands find its URL and key by themselves. Elsewhere, set
FACESPAN_URL and FACESPAN_KEY.

Exit codes: 0 done, or a match; 1 no match, or someone not enrolled; 2 bad input; 3 server
unavailable; 4 key refused; 5 not found, or a conflict."""


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("facespan", version("facespan"))
        raise typer.Exit


def _root(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Recognise a person from a set of images."""


def build(wanted: Collection[str]) -> typer.Typer:
    """The commands that are not `wanted` are there to be listed, and do nothing."""
    app = typer.Typer(
        cls=ReportingGroup,
        callback=_root,
        epilog=EPILOG,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, (place, summary) in COMMANDS.items():
        command = resolve_name(f"facespan.cli.{place}") if name in wanted else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(command)
    return app


def main() -> None:
    # httpx imports its own command line if it can, which takes longer than most calls.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # Pydantic would read every installed package's metadata, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    wanted = [word for word in sys.argv[1:] if not word.startswith("-")][:1]
    schemas.for_server = wanted == ["serve"]
    # Imports leave no garbage, and looking for it, now and at exit, is a fifth of a short command.
    gc.disable()
    try:
        app = build(wanted)
        gc.freeze()
        gc.enable()
        app(prog_name="facespan")
    except KeyboardInterrupt:
        sys.exit(Code.INTERRUPTED)
