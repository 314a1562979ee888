"""facespan enroll"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from facespan.cli.bulk import JOBS, Outcome, enroll_people
from facespan.cli.failures import Code
from facespan.cli.folders import People, people_in
from facespan.cli.options import AsJson, Cropping, InGallery, Space
from facespan.cli.output import count, note, print_json, say, table
from facespan.client import Client, Gallery
from facespan.client.files import as_path
from facespan.client.transport import checked
from facespan.errors import Invalid, NotFound
from facespan.schemas.base import Crop
from facespan.schemas.galleries import SpaceName

ONE_PERSON = "For one person's photos: facespan enroll --subject NAME FILE..."


def enroll(
    paths: Annotated[
        list[str],
        Argument(help="A folder with a folder for each person; with --subject, photos or clips."),
    ],
    subject: Annotated[
        str | None, Option("--subject", "-s", metavar="NAME", help="Enroll all as this person.")
    ] = None,
    gallery: InGallery = "default",
    space: Space = None,
    crop: Cropping = None,
    force: Annotated[bool, Option("--force", help="Keep faces that seem another's.")] = False,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, max=64, help="People at once.")] = JOBS,
    as_json: AsJson = False,
) -> None:
    """Enroll people from photos and clips, each under the name of their folder.

    It is safe to run again: only new images are added. A gallery that does not exist is created,
    with --space and --crop. Exits with 1 if someone could not be enrolled.
    """
    people = _people([as_path(path) for path in paths], subject)
    with Client() as client:
        target = client.gallery(gallery)
        _prepare(target, space, crop)
        outcomes: list[Outcome] = []
        try:
            for outcome in enroll_people(target, people, force=force, jobs=jobs):
                outcomes.append(outcome)
        except BaseException:
            if outcomes:
                note(f"Stopped after {len(outcomes)} of {len(people.files)}. Run again to go on.")
            raise
    outcomes.sort(key=lambda outcome: outcome.subject)
    if as_json:
        print_json({"gallery": gallery, "subjects": outcomes, "skipped": people.skipped})
    else:
        report(people, outcomes)
    if any(outcome.error for outcome in outcomes):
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
        return find_people(paths[0], ONE_PERSON)
    for path in paths:
        path.stat()  # A mistyped name should stop the command before anything is enrolled.
    people = People()
    people.add(checked(subject), paths)
    if not people.files:
        raise Invalid(f"There are no files in {paths[0]}.")
    return people


def _prepare(gallery: Gallery, space: SpaceName | None, crop: Crop | None) -> None:
    """Only an admin may create a gallery, so that is not asked for unless it is needed."""
    try:
        info = gallery.info()
    except NotFound:
        gallery.create(space=space, crop=crop)
        note(f"Created the gallery {gallery.name}.")
        return
    if space not in (None, info.space) or crop not in (None, info.crop):
        raise Invalid(
            f"The gallery {gallery.name} has --space {info.space} --crop {info.crop}, which cannot "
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
    if skipped:
        table(["Skipped", "Why"], ((each.file, each.reason) for each in skipped), write)
    if failed:
        rows = ((each.subject, each.error) for each in failed)
        table(["Not enrolled", "Why"], rows, write)
    pairs = {tuple(sorted([each.subject, o])) for each in outcomes for o in each.also_matches}
    write(*(f"{one} and {other} seem to be the same person." for one, other in sorted(pairs)))
