"""facespan enroll"""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Unpack

import typer
from typer import Argument, Option

from facespan.cli.bulk import JOBS, Outcome, enroll_people
from facespan.cli.failures import Code
from facespan.cli.folders import People, people_in
from facespan.cli.options import AsJson, Cropping, EmbeddingModel, InGallery, Space
from facespan.cli.output import count, note, print_json, say, table
from facespan.cli.roster import read_roster
from facespan.client import Client, Gallery
from facespan.client.files import as_path
from facespan.client.options import SpaceOptions
from facespan.client.transport import checked
from facespan.errors import Invalid, NotFound

ONE_PERSON = "For one person's photos: facespan enroll --subject NAME FILE..."
WITH_ROSTER = "For a CSV that says who is in each file, add --roster."


def enroll(
    paths: Annotated[
        list[str],
        Argument(help="A folder with a folder for each person; with --subject, photos or clips."),
    ],
    subject: Annotated[
        str | None, Option("--subject", "-s", metavar="NAME", help="Enroll all as this person.")
    ] = None,
    roster: Annotated[
        Path | None,
        Option(metavar="FILE.csv", help="Who is in each file of the folder, and their metadata."),
    ] = None,
    face: Annotated[
        str | None,
        Option(metavar="X,Y,WIDTH,HEIGHT", help="With --subject and one photo, the face to take."),
    ] = None,
    gallery: InGallery = "default",
    model: EmbeddingModel = None,
    space: Space = None,
    crop: Cropping = None,
    force: Annotated[bool, Option("--force", help="Keep faces that seem another's.")] = False,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, max=64, help="People at once.")] = JOBS,
    as_json: AsJson = False,
) -> None:
    """Enroll people from photos and clips, each under the name of their folder.

    With --roster, the names come from a CSV with the columns `file` and `subject`, and its other
    columns become metadata.

    It is safe to run again: only new images are added. A gallery that does not exist is created,
    with --model, --space and --crop. Exits with 1 if someone could not be enrolled.
    """
    given = [as_path(path) for path in paths]
    if roster and (subject or len(given) > 1 or not given[0].is_dir()):
        raise Invalid("--roster goes with the one folder that holds its files, and no --subject.")
    people = read_roster(roster, given[0]) if roster else _people(given, subject)
    if face and (subject is None or len(given) > 1 or given[0].is_dir()):
        raise Invalid("--face goes with --subject and one photo.")
    people.face = face
    with Client() as client:
        target = client.gallery(gallery)
        prepare_gallery(target, space=space, crop=crop, model=model)
        outcomes: list[Outcome] = []
        try:
            for outcome in enroll_people(target, people, force=force, jobs=jobs):
                outcomes.append(outcome)
        except BaseException:
            if outcomes:
                note(f"Stopped after {len(outcomes)} of {len(people.files)}. Run again to go on.")
            raise
    finish(gallery, people, outcomes, as_json)


def finish(gallery: str, people: People, outcomes: list[Outcome], as_json: bool) -> None:
    """Print what became of everyone, and exit with 1 if someone was not enrolled."""
    outcomes.sort(key=lambda outcome: outcome.subject)
    if as_json:
        left_out = {"skipped": people.skipped, "unused_rows": people.unused_rows}
        print_json({"gallery": gallery, "subjects": outcomes, **left_out})
    else:
        report(people, outcomes)
    if people.unused_rows or any(outcome.error for outcome in outcomes):
        raise typer.Exit(Code.NO)


def find_people(folder: Path, hint: str = "") -> People:
    if not (people := people_in(folder)).files:
        raise Invalid(
            f"{folder} must have a folder for each person, with their photos in it, such as "
            f"{folder / 'Ada' / '1.jpg'}. {hint}".rstrip()
        )
    return people


def _people(paths: list[Path], subject: str | None) -> People:
    if subject is None:
        # Given photos/*, Ada/2019 and Grace/2019 would become one subject.
        if len(paths) > 1:
            raise Invalid(f"Name just the folder that holds the people's folders. {ONE_PERSON}")
        if not paths[0].is_dir():
            raise Invalid(f"There is no folder {paths[0]}. {ONE_PERSON}")
        return find_people(paths[0], f"{WITH_ROSTER} {ONE_PERSON}")
    for path in paths:
        path.stat()  # A mistyped name should stop the command before anything is enrolled.
    people = People()
    people.add(checked(subject), paths)
    if not people.files:
        raise Invalid(f"There are no files in {paths[0]}.")
    return people


def prepare_gallery(gallery: Gallery, **settings: Unpack[SpaceOptions]) -> None:
    """Only an admin may create a gallery, so that is not asked for unless it is needed."""
    try:
        info = gallery.info()
    except NotFound:
        gallery.create(**settings)
        note(f"Created the gallery {gallery.name}.")
        return
    for name, asked in settings.items():
        if asked not in (None, stored := getattr(info, name)):
            raise Invalid(
                f"The gallery {gallery.name} has --{name} {stored}, which this command cannot "
                "change. Name a new one with --gallery."
            )


def report(people: People, outcomes: Sequence[Outcome], write: Callable[..., None] = say) -> None:
    skipped = [*people.skipped, *(each for outcome in outcomes for each in outcome.skipped)]
    failed = [outcome for outcome in outcomes if outcome.error]
    added = sum(outcome.added for outcome in outcomes)
    known = sum(outcome.already_enrolled for outcome in outcomes)
    write(
        f"Enrolled {count(len(outcomes) - len(failed), 'subject')}: {count(added, 'file')} added, "
        f"{known:,} there already, {len(skipped):,} skipped."
    )
    if updated := sum(outcome.metadata_updated for outcome in outcomes):
        write(f"Updated the metadata of {count(updated, 'subject')}.")
    if people.unused_rows:
        table(
            ["Row", "Subject", "File", "Why it was not used"],
            map(astuple, people.unused_rows),
            write,
        )
    if skipped:
        table(["Skipped", "Why"], ((each.file, each.reason) for each in skipped), write)
    if failed:
        rows = ((each.subject, each.error) for each in failed)
        table(["Not enrolled", "Why"], rows, write)
    pairs = {tuple(sorted([each.subject, o])) for each in outcomes for o in each.also_matches}
    names = {tuple(sorted([each.subject, o])) for each in outcomes for o in each.similar_names}
    write(
        *(f"The names {one!r} and {other!r} are almost the same." for one, other in sorted(names))
    )
    write(*(f"{one} and {other} seem to be the same person." for one, other in sorted(pairs)))
