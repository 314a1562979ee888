"""facespan models"""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from facespan.cli.enrolling.folders import note_unreadable, people_in
from facespan.cli.options import AsJson
from facespan.cli.output import count, facts, note, print_json, say, table
from facespan.errors import ModelsUnavailable, NotFound
from facespan.models.cards import default_card
from facespan.models.files import DETECTOR, LIVENESS, ModelFiles, describe_failure, fetch
from facespan.settings import Settings

ON_THE_HUB = re.compile(
    r"hf://(?P<repository>[^/]+/[^/@]+)(@(?P<revision>[^/]+))?/(?P<name>.+)",
)
HUB_LINK = re.compile(
    r"https://huggingface\.co/(?P<repository>[^/]+/[^/]+)/(blob|resolve)/(?P<revision>[^/]+)/"
    r"(?P<name>[^?]+).*"
)

app = typer.Typer()


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """List the embedding models that the server has."""
    from facespan.client import Client

    with Client() as client:
        models = client.models()
    if as_json:
        print_json(models)
    else:
        rows = [(m.name, m.default, m.dimension, m.licence, m.file) for m in models]
        table(["Model", "Default", "Dimension", "Licence", "File"], rows)


@app.command()
def add(
    name: Annotated[str, Argument(help="The name by which galleries will ask for the model.")],
    file: Annotated[
        str, Argument(help="An ONNX file, or one on Hugging Face: hf://OWNER/REPOSITORY/FILE.")
    ],
    people: Annotated[
        Path,
        Option(
            metavar="FOLDER",
            exists=True,
            file_okay=False,
            help="Photos to fit the model's card on, with a subfolder for each person.",
        ),
    ],
    licence: Annotated[
        str, Option("--licence", "--license", help="The model's licence, to be shown with it.")
    ] = "unknown",
    as_json: AsJson = False,
) -> None:
    """Add a face embedder that takes the ArcFace crop, for a server on this machine.

    The model and its card go to the folder FACESPAN_MODELS, or else to the data folder. A server
    that is running can use it at once.
    """
    from facespan.service.models.adding import REPORTED_FALSE_MATCH_RATES, add_model

    settings = Settings()
    model_file, found = _locate(file).read_bytes(), people_in(people)
    note_unreadable(found.skipped)
    photos = found.files
    added = add_model(settings, name, model_file, photos, licence, lambda step: note(f"{step}..."))
    if as_json:
        print_json(added)
        return
    card, form = added.card, added.card.input
    low, high = -form.mean / form.scale + 0, (255 - form.mean) / form.scale
    facts(
        {
            "model": card.name,
            "folder": settings.models_folder,
            "input": f"{form.side}x{form.side} {form.channels}, from {low:g} to {high:g}",
            "dimension": card.dimension,
            "quality": "the vector's length" if card.quality else f"by {default_card().name}",
            "fitted on": f"{count(added.faces, 'face')} of {added.people} people",
        }
    )
    say("", "One photo against one, on these people:")
    table(
        ["Model", "Equal error rate"]
        + [f"Missed at {rate:.1%} false matches" for rate in REPORTED_FALSE_MATCH_RATES],
        [
            [model, *(f"{share:.1%}" for share in (rates.equal_error_rate, *rates.missed.values()))]
            for model, rates in added.error_rates.items()
        ],
    )


@app.command()
def download() -> None:
    """Fetch and check the built-in models, for a server on this machine.

    They go to the folder FACESPAN_MODELS, or else to Hugging Face's cache.
    """
    files = ModelFiles(Settings().models)
    for file in (DETECTOR, default_card().file):
        say(f"Ready: {files.download(file)}")
    try:
        say(f"Ready: {files.download(LIVENESS)}")
    except ModelsUnavailable as error:
        note(f"Everything but liveness will work. {error.detail}")


def _locate(file: str) -> Path:
    if place := ON_THE_HUB.fullmatch(file) or HUB_LINK.fullmatch(file):
        try:
            return fetch(place["repository"], place["name"], revision=place["revision"])
        except Exception as error:  # The hub's, its HTTP client's or the disk's.
            raise ModelsUnavailable(f"{file} is needed, but {describe_failure(error)}.") from error
    if not Path(file).is_file():
        raise NotFound(
            f"There is no file {file}. Name one on Hugging Face as hf://OWNER/REPOSITORY/FILE."
        )
    return Path(file)
