"""facespan subject"""

from typing import Annotated

import orjson
import typer
from typer import Argument, Option

from facespan.cli.options import AsJson, InGallery, Subject, Yes, confirm
from facespan.cli.output import facts, print_json, say, table
from facespan.client import Client
from facespan.errors import Invalid

app = typer.Typer()


@app.command("list")
def list_subjects(gallery: InGallery = "default", as_json: AsJson = False) -> None:
    """List a gallery's subjects."""
    with Client() as client:
        subjects = sorted(client.gallery(gallery).subjects(), key=lambda each: each.subject)
    if as_json:
        print_json(subjects)
    else:
        rows = [(each.subject, each.samples, each.rank, each.enrolled_at) for each in subjects]
        table(["Subject", "Samples", "Rank", "Last enrolled"], rows)


@app.command()
def show(subject: Subject, gallery: InGallery = "default", as_json: AsJson = False) -> None:
    """Show a subject with its samples."""
    with Client() as client:
        info = client.gallery(gallery).subject(subject)
    if as_json:
        print_json(info)
    else:
        facts(info.model_dump(exclude={"sample_details"}) | {"metadata": info.metadata or None})
        say("")
        table(["Sample", "File"], [(each.id, each.name) for each in info.sample_details])


@app.command()
def rename(
    subject: Subject,
    to: Annotated[str, Argument(help="The new name.")],
    gallery: InGallery = "default",
) -> None:
    """Give a subject another name."""
    with Client() as client:
        client.gallery(gallery).rename(subject, to)
    say(f"Renamed {subject} to {to}.")


@app.command()
def metadata(
    subject: Subject,
    json: Annotated[str, Argument(help='An object, such as \'{"team": "analysis"}\'.')],
    gallery: InGallery = "default",
) -> None:
    """Replace the metadata that comes with a subject's matches."""
    try:
        value = orjson.loads(json)
    except orjson.JSONDecodeError:
        value = None
    if not isinstance(value, dict):
        raise Invalid('Metadata is a JSON object, such as \'{"team": "analysis"}\'.')
    with Client() as client:
        client.gallery(gallery).set_metadata(subject, value)
    say(f"Set the metadata of {subject}.")


@app.command()
def erase(
    subject: Subject,
    sample: Annotated[str | None, Option(metavar="ID", help="Erase only this sample.")] = None,
    gallery: InGallery = "default",
    yes: Yes = False,
) -> None:
    """Erase a subject, or one of its samples."""
    what = subject if sample is None else f"the sample {sample} of {subject}"
    with Client() as client:
        confirm(f"Erase {what} from the gallery {gallery}?", yes)
        if sample is None:
            client.gallery(gallery).erase_subject(subject)
        else:
            client.gallery(gallery).erase_sample(subject, sample)
    say(f"Erased {what}.")
