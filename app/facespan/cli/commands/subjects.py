"""facespan subject"""

from pathlib import Path
from typing import Annotated

import orjson
import typer
from typer import Argument, Option

from facespan.cli.failures import Code
from facespan.cli.options import AsJson, InGallery, Subject, Yes, confirm
from facespan.cli.output import cell, count, facts, print_json, say, table
from facespan.client import Client
from facespan.errors import Invalid
from facespan.schemas.subjects import SampleInfo, SubjectOrder
from facespan.tabular import dates

SampleId = Annotated[str, Argument(help="The sample's id, from `facespan subject show`.")]
Force = Annotated[bool, Option("--force", help="Even if they seem to be different people.")]

app = typer.Typer()


@app.command("list")
def list_subjects(
    search: Annotated[
        str | None,
        Argument(help="Words of the name, in any order. Case and accents do not matter."),
    ] = None,
    search_metadata: Annotated[
        bool, Option("--search-metadata", help="Also look for the words in the metadata.")
    ] = False,
    sort: Annotated[SubjectOrder, Option(help="A minus sign reverses the order.")] = "name",
    suspended: Annotated[
        bool | None, Option("--suspended/--active", help="List only these subjects.")
    ] = None,
    gallery: InGallery = "default",
    as_json: AsJson = False,
) -> None:
    """List or search a gallery's subjects."""
    with Client() as client:
        subjects = list(
            client.gallery(gallery).subjects(
                search, sort=sort, suspended=suspended, search_metadata=search_metadata
            )
        )
    if as_json:
        print_json(subjects)
    else:
        rows = [
            (
                each.subject,
                each.samples,
                each.rank,
                each.enrolled_at,
                each.expires_at,
                "suspended" if each.suspended else "",
            )
            for each in subjects
        ]
        table(["Subject", "Samples", "Rank", "Last enrolled", "Expires", ""], rows)


@app.command()
def show(subject: Subject, gallery: InGallery = "default", as_json: AsJson = False) -> None:
    """Show a subject with its samples."""
    with Client() as client:
        info = client.gallery(gallery).subject(subject)
    if as_json:
        print_json(info)
    else:
        facts(
            info.model_dump(exclude={"sample_details", "portrait"})
            | {"metadata": info.metadata or None}
        )
        say("")
        header = ["Sample", "File", "Added", "Quality", "Agreement", "Face kept", ""]
        table(header, map(_sample_row, info.sample_details))


def _sample_row(sample: SampleInfo) -> list[object]:
    file = sample.name if sample.time is None else f"{sample.name or 'clip'} at {sample.time:.1f} s"
    scores = [
        None if each is None else f"{each:.2f}" for each in (sample.quality, sample.agreement)
    ]
    doubt = "may be someone else" if sample.doubtful else ""
    return [sample.id, file, sample.added_at, *scores, sample.has_face, doubt]


@app.command()
def face(
    subject: Subject,
    sample: SampleId,
    file: Annotated[Path, Argument(dir_okay=False, help="Where to write the PNG.")],
    gallery: InGallery = "default",
) -> None:
    """Save a sample's kept face."""
    with Client() as client:
        png = client.gallery(gallery).face(subject, sample)
    file.touch(mode=0o600)
    file.write_bytes(png)


@app.command()
def export(
    subject: Subject,
    file: Annotated[Path, Argument(dir_okay=False, help="Where to write the zip.")],
    gallery: InGallery = "default",
) -> None:
    """Save a person's own copy of all that is held on them."""
    with Client() as client:
        client.gallery(gallery).export_subject(subject, file)
    say(f"Saved the data of {subject} in {file}. Its index.html opens in any browser.")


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
    if_match: Annotated[
        str | None,
        Option(metavar="ETAG", help="Only if the subject still has this etag, from `show`."),
    ] = None,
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
        client.gallery(gallery).set_metadata(subject, value, if_match=if_match)
    say(f"Set the metadata of {subject}.")


@app.command()
def suspend(subject: Subject, gallery: InGallery = "default") -> None:
    """Stop naming a subject, without erasing it."""
    with Client() as client:
        client.gallery(gallery).suspend(subject)
    say(f"Suspended {subject}.")


@app.command()
def resume(subject: Subject, gallery: InGallery = "default") -> None:
    """End a subject's suspension."""
    with Client() as client:
        client.gallery(gallery).resume(subject)
    say(f"{subject} can be named again.")


@app.command()
def expire(
    subject: Subject,
    when: Annotated[str, Argument(help="Its last day, such as 2030-05-17, a time, or `never`.")],
    gallery: InGallery = "default",
) -> None:
    """Have a subject erased at a later time, such as when their consent ends."""
    moment = None if when == "never" else dates.end_of(when)
    with Client() as client:
        client.gallery(gallery).set_expiry(subject, moment)
    say(f"{subject} will be erased at {cell(moment)}." if moment else f"{subject} has no expiry.")


@app.command()
def merge(
    subject: Subject,
    into: Annotated[str, Argument(help="The subject that stays.")],
    force: Force = False,
    gallery: InGallery = "default",
    yes: Yes = False,
) -> None:
    """Give a subject's samples and visits to another subject, and erase it."""
    with Client() as client:
        confirm(f"Merge {subject} into {into}? This cannot be undone.", yes)
        merged = client.gallery(gallery).merge(subject, into, force=force)
    say(f"Merged {subject} into {into}, which now has {count(merged.samples, 'sample')}.")


@app.command()
def move(
    subject: Subject,
    sample: SampleId,
    to: Annotated[str, Argument(help="The subject that gets it, which may be a new one.")],
    force: Force = False,
    gallery: InGallery = "default",
) -> None:
    """Give a misfiled sample to another subject."""
    with Client() as client:
        client.gallery(gallery).move_sample(subject, sample, to, force=force)
    say(f"Moved the sample {sample} from {subject} to {to}.")


@app.command()
def erase(
    subject: Subject,
    sample: Annotated[str | None, Option(metavar="ID", help="Erase only this sample.")] = None,
    gallery: InGallery = "default",
    yes: Yes = False,
) -> None:
    """Erase a subject, or one of its samples."""
    with Client() as client:
        target = client.gallery(gallery)
        if sample is None:
            what = subject
            confirm(f"Erase {what} from the gallery {gallery}?", yes)
            receipt = target.erase_subject(subject)
        else:
            is_last = [each.id for each in target.subject(subject).sample_details] == [sample]
            what = (
                f"{subject} with its last sample"
                if is_last
                else f"the sample {sample} of {subject}"
            )
            confirm(f"Erase {what} from the gallery {gallery}?", yes)
            receipt = target.erase_sample(subject, sample, keep_subject=not is_last)
    say(f"Erased {what}.", f"Receipt: {receipt}")


@app.command("receipt")
def check_receipt(
    receipt: Annotated[str, Argument(help="From `erase`, or a request id in the audit trail.")],
    gallery: InGallery = "default",
    as_json: AsJson = False,
) -> None:
    """Check an erasure. Exits with 1 if it was undone, or the server holds a copy."""
    with Client() as client:
        found = client.gallery(gallery).check_erasure(receipt)
    if as_json:
        print_json(found)
    else:
        facts(found.model_dump())
    if found.copies or not found.in_force:
        raise typer.Exit(Code.NO)
