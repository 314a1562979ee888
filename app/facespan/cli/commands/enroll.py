"""facespan enroll"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli.enrolling.bulk import JOBS, Outcome, enroll_people, prepare_gallery
from facespan.cli.enrolling.folders import People, find_people, note_unreadable
from facespan.cli.enrolling.report import finish
from facespan.cli.enrolling.roster import FILE, SUBJECT, Roster, read_roster
from facespan.cli.options import AsJson, Cropping, EmbeddingModel, InGallery, Space
from facespan.cli.output import note
from facespan.client import Client
from facespan.client.files import as_path
from facespan.client.transport import checked
from facespan.errors import Invalid
from facespan.tabular import dates

ONE_PERSON = "For one person's photos: facespan enroll --subject NAME FILE..."
WITH_ROSTER = "For a table that says who is in each file, add --roster."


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
        Option(metavar="FILE", help="A CSV or workbook that says who is in each file."),
    ] = None,
    file_column: Annotated[
        str, Option(metavar="HEADING", help="The roster's column that names the file.")
    ] = FILE,
    subject_column: Annotated[
        list[str] | None,
        Option(
            metavar="HEADING",
            help="Its column with the name. Repeat it for a name in parts.  [default: subject]",
        ),
    ] = None,
    expiry_column: Annotated[
        str | None,
        Option(
            metavar="HEADING",
            help="Its column with the day after which a person is erased.  [default: expires_at]",
        ),
    ] = None,
    encoding: Annotated[
        str, Option(metavar="NAME", help="The roster's encoding, such as cp1252.")
    ] = "UTF-8",
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The roster's sheet, if several could be meant.")
    ] = None,
    face: Annotated[
        str | None,
        Option(metavar="X,Y,WIDTH,HEIGHT", help="With --subject and one photo, the face to take."),
    ] = None,
    expires: Annotated[
        str | None, Option(metavar="DATE", help="Erase these people after this day or time.")
    ] = None,
    gallery: InGallery = "default",
    model: EmbeddingModel = None,
    space: Space = None,
    crop: Cropping = None,
    force: Annotated[bool, Option("--force", help="Keep faces that seem another's.")] = False,
    name_visits: Annotated[
        bool, Option("--name-visits", help="Also name each person's earlier unknown visits.")
    ] = False,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, max=64, help="People at once.")] = JOBS,
    as_json: AsJson = False,
) -> None:
    """Enroll people from photos and clips, each under the name of their folder.

    With --roster, the names come from a table with the columns `file` and `subject`. A column
    `expires_at` says when each is erased, and the others become metadata.

    It is safe to run again: only new images are added. A gallery that does not exist is created,
    with --model, --space and --crop. Exits with 1 if someone could not be enrolled.
    """
    given = [as_path(path) for path in paths]
    if roster and (subject or len(given) > 1 or not given[0].is_dir()):
        raise Invalid("--roster goes with the one folder that holds its files, and no --subject.")
    if roster:
        table = Roster(
            roster, file_column, subject_column or [SUBJECT], encoding, sheet, expiry_column
        )
        people = read_roster(table, given[0])
    elif subject_column or file_column != FILE or sheet or expiry_column:
        raise Invalid("--sheet and the options that name columns go with --roster.")
    else:
        people = _people(given, subject)
    if face and (subject is None or len(given) > 1 or given[0].is_dir()):
        raise Invalid("--face goes with --subject and one photo.")
    people.face = face
    if expires and (moment := dates.end_of(expires)):
        people.expiries = dict.fromkeys(people.files, moment) | people.expiries
    with Client() as client:
        target = client.gallery(gallery)
        prepare_gallery(target, space=space, crop=crop, model=model)
        outcomes: list[Outcome] = []
        try:
            for outcome in enroll_people(
                target, people, force=force, name_visits=name_visits, jobs=jobs
            ):
                outcomes.append(outcome)
        except BaseException:
            if outcomes:
                note(f"Stopped after {len(outcomes)} of {len(people.files)}. Run again to go on.")
            raise
    finish(gallery, people, outcomes, as_json)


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
        note_unreadable(people.skipped)
        raise Invalid(f"There are no files in {paths[0]}.")
    return people
