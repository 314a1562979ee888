"""facespan group"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli import options
from facespan.cli.enrolling.folders import Skipped, note_unreadable, unreadable
from facespan.cli.faces import FaceReader
from facespan.cli.grouping.heap import UNCLEAR, read_heap
from facespan.cli.grouping.people import Person, find_people, name_people
from facespan.cli.grouping.writing import TABLE, write_people
from facespan.cli.output import count, note, print_json, say, table
from facespan.cli.temporary_server import any_server
from facespan.client import Client, Gallery
from facespan.client.files import files_in
from facespan.errors import Forbidden, Invalid, NotFound
from facespan.schemas.galleries import GalleryInfo

ROWS_SHOWN = 20


def group(
    folder: Annotated[
        Path, Argument(exists=True, file_okay=False, help="Photos and clips, at any depth.")
    ],
    out: Annotated[
        Path, Option("--out", "-o", metavar="DIR", file_okay=False, help="A new or empty folder.")
    ],
    gallery: Annotated[
        str | None,
        Option("--gallery", "-g", metavar="NAME", help="Whose names to use.  [default: default]"),
    ] = None,
    false_match_rate: options.FalseMatchRate = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a folder of face pictures for each person found, and a CSV of where each face is.

    People whom the gallery knows get their names. Rename the other folders, and `facespan enroll`
    takes the result as it is. The originals are not changed. If no server is running, a temporary
    one is started.
    """
    if out.exists() and any(out.iterdir()):
        raise Invalid(f"{out} is not empty. Name a new folder, so that nothing is overwritten.")
    skipped: list[Skipped] = []
    files = list(files_in(folder, lambda path, error: skipped.append(unreadable(path, error))))
    if not files:
        note_unreadable(skipped)
        raise Invalid(f"There are no files in {folder}.")
    with Client() if gallery else any_server() as client:
        known = client.gallery(gallery or "default")
        info = _usable(known, required=gallery is not None)
        reader = FaceReader(client, info.model if info else None)
        statistics, model = reader.statistics(), reader.model_info()
        heap = read_heap(client, reader.model, files, out)
        people = find_people(heap, statistics, model.same_image_angle)
        taken: set[str] = set()
        if info and info.subjects:
            people = name_people(heap, people, known, false_match_rate)
            with suppress(Forbidden):  # Not every key that may match may list the subjects.
                taken = {each.subject for each in known.subjects()}
    folders = write_people(heap, people, folder, out, taken)
    skipped += heap.skipped
    unclear = len(heap.faces) - sum(len(person.faces) for person in people)
    if as_json:
        listed = [
            {"folder": name, "subject": person.subject, "faces": len(person.faces)}
            for name, person in folders.items()
        ]
        print_json({"people": listed, "unclear": unclear, "skipped": skipped})
        return
    say(f"Found {count(len(people), 'person', 'people')} in {count(len(files), 'file')}.")
    _show(folders)
    if unclear:
        note(f"Too poor to group: {count(unclear, 'face')}, in {out / UNCLEAR}.")
    if faceless := sum(each.status == "no_face" for each in skipped):
        note(f"No face was found in {count(faceless, 'file')}.")
    note(*(f"Skipped {e.file}: {e.reason}" for e in skipped if e.status != "no_face"))
    note(f"{out / TABLE} says where each face is. To enroll everyone: facespan enroll {out}")


def _usable(gallery: Gallery, *, required: bool) -> GalleryInfo | None:
    """The gallery's settings, if it can name single faces."""
    try:
        info = gallery.info()
    except (NotFound, Forbidden):
        if required:
            raise
        return None
    if info.space != "embedding" and required:
        raise Invalid(f"Only a gallery in the space embedding can name faces, not in {info.space}.")
    return info if info.space == "embedding" else None


def _show(folders: dict[str, Person]) -> None:
    rows = [(name, len(person.faces), person.subject) for name, person in folders.items()]
    if rows:
        table(["Folder", "Faces", "Known as"], rows[:ROWS_SHOWN])
    if len(rows) > ROWS_SHOWN:
        say(f"and {len(rows) - ROWS_SHOWN:,} more")
