"""Put each person's face pictures into a folder, and list them in a CSV."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from facespan.cli.grouping.heap import UNCLEAR, Heap
from facespan.cli.grouping.people import Person
from facespan.client.files import upload_name
from facespan.clutter import is_clutter
from facespan.tabular import writer

TABLE = "faces.csv"
HEADER = ("person", "subject", "picture", "file", "time", "x", "y", "width", "height", "quality")


def write_people(
    heap: Heap, people: Sequence[Person], source: Path, out: Path, subjects: Collection[str]
) -> dict[str, Person]:
    """The people by the names of their folders, largest group first.

    An unknown person's folder is never called after one of the gallery's `subjects`.
    """
    people = sorted(people, key=lambda person: -len(person.faces))
    (out / TABLE).touch()  # So that no subject's folder takes its name.
    named = {each.subject for each in people if each.subject and _make(out, each.subject)}
    digits = max(len(str(len(people))), 3)
    numbered = (f"person-{number:0{digits}}" for number in count(1))
    free = (name for name in numbered if name not in subjects and not (out / name).exists())
    folders = {
        person.subject if person.subject and person.subject in named else next(free): person
        for person in people
    }
    placed: dict[int, tuple[str | None, str | None]] = {}
    for name, person in folders.items():
        (out / name).mkdir(exist_ok=True)
        for face in person.faces:
            picture = heap.faces[face].picture
            (out / UNCLEAR / picture).rename(out / name / picture)
            placed[face] = name, person.subject
    placed |= {face: (None, None) for face in range(len(heap.faces)) if face not in placed}
    with suppress(OSError):  # It stays if it has pictures.
        (out / UNCLEAR).rmdir()
    with (out / TABLE).open("w", newline="", encoding=writer.ENCODING) as file:
        rows = (_row(heap, face, source, *place) for face, place in placed.items())
        writer.write_table(file, HEADER, rows)
    return folders


def _make(out: Path, subject: str) -> bool:
    """Make a subject's folder, unless this system forbids the name or enroll would skip it."""
    if Path(subject).name != subject or is_clutter(subject):
        return False
    try:
        (out / subject).mkdir()
    except OSError:
        return False
    return True


def _row(
    heap: Heap, position: int, source: Path, folder: str | None, subject: str | None
) -> tuple[object, ...]:
    face = heap.faces[position]
    return (
        folder,
        subject,
        upload_name(Path(folder or UNCLEAR, face.picture)),
        upload_name(face.file.relative_to(source)),
        face.time and round(face.time, 2),
        *(face.box or [None] * 4),
        round(float(heap.samples.qualities[position]), 2),
    )
