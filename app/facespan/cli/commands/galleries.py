"""facespan gallery"""

from typing import Annotated, cast

import typer
from typer import Argument, Option

from facespan.cli import options
from facespan.cli.commands.rebuild import rebuild
from facespan.cli.options import AsJson, Yes, confirm
from facespan.cli.output import count, facts, print_json, say, table
from facespan.client import Client
from facespan.client.options import GalleryOptions

GalleryName = Annotated[str, Argument(help="The gallery's name.")]

app = typer.Typer()


@app.command()
def create(
    gallery: GalleryName,
    space: options.Space = None,
    model: options.EmbeddingModel = None,
    crop: options.Cropping = None,
    rank: options.Ranked = None,
    mirror: options.Mirror = None,
    preprocess: options.Preprocess = None,
    mapper: options.SpaceMapper = None,
    dimension: Annotated[int | None, Option(metavar="N", help="Needed in `vectors`.")] = None,
    false_match_rate: Annotated[
        float | None, Option(metavar="RATE", help="The default for its requests; 0 removes it.")
    ] = None,
    retention_days: Annotated[
        float | None,
        Option(metavar="DAYS", help="Erase subjects this long after enrollment; 0 means never."),
    ] = None,
    keep_faces: Annotated[
        bool | None,
        Option(help="Keep each sample's face, which a rebuild needs. Turning it off erases them."),
    ] = None,
    liveness: Annotated[
        bool | None, Option(help="Name someone only if the probe passes the liveness check.")
    ] = None,
    visit_retention_days: Annotated[
        float | None, Option(metavar="DAYS", help="Erase visits after this long; 7 by default.")
    ] = None,
    visit_face_retention_days: Annotated[
        float | None,
        Option(metavar="DAYS", help="Erase visits' faces, and strangers, sooner; 0 removes it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Create a gallery, or change the given settings of one that exists."""
    settings = cast(
        GalleryOptions, options.space_options(space, crop, rank, mirror, preprocess, mapper, model)
    )
    settings |= {
        "dimension": dimension,
        "keep_faces": keep_faces,
        "liveness": liveness,
        "visit_retention_days": visit_retention_days,
    }
    if false_match_rate is not None:
        settings["false_match_rate"] = false_match_rate or None
    if retention_days is not None:
        settings["retention_days"] = retention_days or None
    if visit_face_retention_days is not None:
        settings["visit_face_retention_days"] = visit_face_retention_days or None
    with Client() as client:
        client.gallery(gallery).create(**settings)
    show(gallery, as_json)


@app.command("list")
def list_galleries(as_json: AsJson = False) -> None:
    """List the galleries that the key can reach."""
    with Client() as client:
        galleries = client.galleries()
    if as_json:
        print_json(galleries)
    else:
        rows = [(each.gallery, each.subjects, each.space, each.crop) for each in galleries]
        table(["Gallery", "Subjects", "Space", "Crop"], rows)


@app.command()
def show(gallery: GalleryName = "default", as_json: AsJson = False) -> None:
    """Show a gallery's settings."""
    with Client() as client:
        info = client.gallery(gallery).info()
    if as_json:
        print_json(info)
    else:
        facts({"gallery": info.gallery, "subjects": info.subjects} | info.model_dump())


@app.command()
def erase(gallery: GalleryName, yes: Yes = False) -> None:
    """Erase a gallery with all its subjects."""
    with Client() as client:
        target = client.gallery(gallery)
        what = f"the gallery {gallery} and its {count(target.info().subjects, 'subject')}"
        confirm(f"Erase {what}?", yes)
        target.erase()
    say(f"Erased {what}.")


app.command()(rebuild)
