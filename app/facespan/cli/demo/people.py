"""Who appears in the demo: rendered faces, or some people of a folder."""

from dataclasses import dataclass
from pathlib import Path

from facespan.cli.enrolling.folders import People, note_unreadable, people_in
from facespan.errors import Invalid

SUBJECTS = 20  # Enough for `pixels` to learn its threshold from.
ENROLLED_EACH, PROBE_EACH = 10, 5
STRANGER = "stranger"


@dataclass(frozen=True)
class Cast:
    enrolled: People
    probes: People
    """Other photos of the same people, and one person who is not enrolled."""


def rendered(folder: Path) -> Cast:
    """Write enroll/PERSON/NN.png and probe/PERSON/NN.png into the folder."""
    from facespan import synthetic

    for person in range(SUBJECTS + 1):
        name = f"face-{person:02}" if person else STRANGER
        photos = synthetic.photos(person, PROBE_EACH + ENROLLED_EACH)
        _save(photos[:PROBE_EACH], folder / "probe" / name)
        if name != STRANGER:
            _save(photos[PROBE_EACH:], folder / "enroll" / name)
    return Cast(people_in(folder / "enroll"), people_in(folder / "probe"))


def _save(photos: list[bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, photo in enumerate(photos, 1):
        (folder / f"{number:02}.png").write_bytes(photo)


def drawn_from(folder: Path) -> Cast:
    """A third of each person's photos is kept back as their probe, and one person altogether."""
    found = people_in(folder)
    note_unreadable(found.skipped)
    everyone = found.files
    # Those with a single photo cannot be probed, so they come last.
    names = sorted(everyone, key=lambda name: len(everyone[name]) < 2)[: SUBJECTS + 1]
    if len(names) < 2 or len(everyone[names[0]]) < 2:
        raise Invalid(
            f"{folder} must have a folder for each person, such as {folder / 'Ada'}: at least two "
            "people, and one of them with two photos or more."
        )
    cast = Cast(People(), People())
    for name in names[:-1]:
        files = everyone[name][: ENROLLED_EACH + PROBE_EACH]
        cast.probes.add(name, files[1::3])
        cast.enrolled.add(name, [file for file in files if file not in files[1::3]])
    cast.probes.add(names[-1], everyone[names[-1]][:PROBE_EACH])
    return cast
