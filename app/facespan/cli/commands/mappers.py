"""facespan mapper"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from facespan.cli.options import AsJson, Cropping, InGallery, Yes, confirm
from facespan.cli.output import count, facts, note, print_json, progress, say, table
from facespan.client import Client
from facespan.errors import Invalid
from facespan.schemas.mappers import BUILT_IN, MapperInfo, Metrics

MapperName = Annotated[str, Argument(help="The mapper's name.")]

app = typer.Typer()


@app.command()
def train(
    mapper: MapperName,
    images: Annotated[Path | None, Argument(exists=True, help="A folder or a zip.")] = None,
    gallery: Annotated[
        str | None,
        Option("--gallery", "-g", metavar="NAME", help="Train on its samples and visits instead."),
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="Train on this face model's vectors, and not on pixels."),
    ] = None,
    labels: Annotated[
        Path | None,
        Option(
            metavar="CSV",
            exists=True,
            dir_okay=False,
            help="With the columns file, subject, and one for each nuisance. Without it, each "
            "person needs a folder, and yaw and light are estimated.",
        ),
    ] = None,
    crop: Cropping = None,
    transform: Annotated[
        Literal["linear", "rotation"], Option(help="What each nuisance value may do to a face.")
    ] = "linear",
    invariance: Annotated[
        Literal["joint", "sequential"], Option(help="Remove all nuisances at once, or in turn.")
    ] = "joint",
    discrete: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Its numbers are names, not amounts. Can be repeated."),
    ] = None,
    wait: Annotated[bool, Option(help="Stay until training ends.")] = True,
    as_json: AsJson = False,
) -> None:
    """Train a mapper that removes your own cameras' pose and lighting."""
    if bool(images) == bool(gallery) or (gallery and (model or labels or crop or discrete)):
        raise Invalid("Give either images and their options, or --gallery alone.")
    with Client() as client:
        target = client.mapper(mapper)
        if gallery:
            target.train_on_gallery(gallery)
        elif images:
            with progress("Uploading", None):
                target.train(
                    images,
                    labels,
                    model=model,
                    crop=crop,
                    transform=transform,
                    invariance=invariance,
                    discrete=discrete,
                )
        try:
            with progress("Training", 1) as show_share:
                info = target.wait(show_share) if wait else target.info()
        except KeyboardInterrupt:
            note("Training goes on. `facespan mapper show` follows it, and `erase` stops it.")
            raise
    _show(info, as_json)


@app.command()
def use(
    mapper: Annotated[str | None, Argument(help="One on the face model's vectors.")] = None,
    gallery: InGallery = "default",
    drop: Annotated[bool, Option("--drop", help="Go back to the face model's own.")] = False,
) -> None:
    """Make a gallery take up a mapper, or drop it. Nobody needs to enroll again."""
    if bool(mapper) == drop:
        raise Invalid("Give either a mapper or --drop.")
    with Client() as client:
        info = client.gallery(gallery).use_mapper(mapper)
    own = f"of the model {info.model}"
    say(f"The gallery {gallery} uses the mapper {info.mapper or own}.")


@app.command("list")
def list_mappers(as_json: AsJson = False) -> None:
    """List the mappers."""
    with Client() as client:
        mappers = client.mappers()
    if as_json:
        print_json(mappers)
    else:
        rows = [
            (m.mapper, _status(m), [n.name for n in m.nuisances], m.created_at, m.model or "pixels")
            for m in mappers
        ]
        table(["Mapper", "Status", "Nuisances", "Created", "Works on"], rows)


@app.command()
def show(mapper: MapperName = BUILT_IN, as_json: AsJson = False) -> None:
    """Show how far a mapper is, and how well it does."""
    with Client() as client:
        _show(client.mapper(mapper).info(), as_json)


@app.command()
def erase(mapper: MapperName, yes: Yes = False) -> None:
    """Erase a mapper that no gallery uses, or stop its training."""
    with Client() as client:
        confirm(f"Erase the mapper {mapper}?", yes)
        client.mapper(mapper).erase()
    say(f"Erased the mapper {mapper}.")


def _status(info: MapperInfo) -> str:
    return f"training, {info.progress:.0%}" if info.status == "training" else info.status


def _show(info: MapperInfo, as_json: bool) -> None:
    if as_json:
        print_json(info)
        return
    plain_fields = {"error", "model", "crop", "dimension"} | (
        set() if info.model else {"transform", "invariance"}
    )
    nuisances = [f"{each.name} ({count(len(each.values), 'value')})" for each in info.nuisances]
    facts(
        {"mapper": info.mapper, "status": _status(info), "nuisances": nuisances or None}
        | info.model_dump(include=plain_fields)
    )
    if info.metrics:
        _show_metrics(info.metrics)
    if info.skipped:
        say("", f"Skipped {count(info.skipped, 'file')}.")
    if info.skipped_files:
        table(["Skipped", "Why"], [(each.name, each.reason) for each in info.skipped_files])


def _show_metrics(metrics: Metrics) -> None:
    rank1, d = metrics.rank1, metrics.discriminability
    say("")
    table(
        [f"On {count(metrics.held_out_subjects, 'person', 'people')} held out", "Before", "After"],
        [
            ("Rank-1", f"{rank1.before:.1%}", f"{rank1.after:.1%}"),
            ("Discriminability", f"{d.before:.3f}", f"{d.after:.3f}"),
        ],
    )
