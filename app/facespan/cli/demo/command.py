"""facespan demo"""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli.commands.features import show_features
from facespan.cli.decisions import DECIDED, decided
from facespan.cli.demo import people as casting
from facespan.cli.enrolling.bulk import enroll_people
from facespan.cli.enrolling.folders import People
from facespan.cli.enrolling.report import report
from facespan.cli.options import Cropping, Space
from facespan.cli.output import count, say, table
from facespan.cli.temporary_server import temporary_server
from facespan.client import Client, Gallery
from facespan.errors import Invalid, MixedPeople, NothingUsable, TooLarge
from facespan.schemas.base import Crop
from facespan.schemas.mappers import BUILT_IN

SYNTHETIC = "The faces are synthetic: rendered under varied light, and of no real person."
PROBES_SHOWN = 5
NEXT = """\
The temporary server and its data are gone. For your own photos, in a folder for each person:
  facespan serve
  facespan enroll photos/
  facespan identify someone.jpg"""


def demo(
    folder: Annotated[
        Path | None,
        Argument(exists=True, file_okay=False, help="Your photos, in a folder for each person."),
    ] = None,
    space: Space = None,
    crop: Cropping = None,
    save: Annotated[
        Path | None,
        Option(metavar="DIR", file_okay=False, help="Only write the rendered faces, into DIR."),
    ] = None,
) -> None:
    """Start a temporary server, enroll some people, identify them, and try a stranger.

    With no folder it uses rendered faces in the space `pixels`, and downloads nothing.
    """
    if save and folder:
        raise Invalid("--save writes the rendered faces, so it takes no folder of photos.")
    if save:
        casting.rendered(save)
        say(SYNTHETIC, f"Wrote {save / 'enroll'} and {save / 'probe'}, a folder for each person.")
        return
    with tempfile.TemporaryDirectory(prefix="facespan-") as faces, temporary_server() as connect:
        if folder:
            cast = casting.drawn_from(folder)
            say(f"Using some of the photos in {folder}, on a temporary server.")
        else:
            say(SYNTHETIC)
            cast = casting.rendered(Path(faces))
            space, crop = space or "pixels", crop or "aligned"
        client = connect()
        gallery = client.gallery("demo").create(space=space, crop=crop)
        enrolled = _enroll(gallery, cast.enrolled)
        if usable := _identify(gallery, cast.probes, enrolled):
            mapper = None if gallery.info().model else BUILT_IN  # That one needs no download.
            _map(client, usable[0], cast.probes.files[usable[0]], crop, mapper)
    say("", *NEXT.splitlines())


def _enroll(gallery: Gallery, people: People) -> set[str]:
    say("", "1. Enroll: each person's images become one subspace.", bold=True)
    outcomes = list(enroll_people(gallery, people))
    report(people, outcomes)
    return {outcome.subject for outcome in outcomes if outcome.added}


def _identify(gallery: Gallery, probes: People, enrolled: set[str]) -> list[str]:
    """Returns the people whose probes could be used."""
    say("", "2. Identify: other images of them, and a stranger's.", bold=True)
    known, strangers, usable, named = [], [], [], 0
    for name, files in probes.files.items():
        try:
            answer = gallery.identify(files)
        except (NothingUsable, MixedPeople, TooLarge, OSError):
            cells: tuple[str | None, ...] = ("unusable", None, None, None)
        else:
            cells, named = decided(answer), named + (answer.subject == name)
            usable.append(name)
        if name in enrolled:
            known.append((name, len(files), *cells))
        else:
            strangers.append((f"{name} (not enrolled)", len(files), *cells))
    table(["Probe", "Images", *DECIDED], [*known[:PROBES_SHOWN], *strangers])
    say(f"Named {named} of {count(len(known), 'probe set')} of enrolled people rightly.")
    say("A match is an angle, in radians, under the threshold.")
    return usable


def _map(
    client: Client, name: str, files: list[Path], crop: Crop | None, mapper: str | None
) -> None:
    say("", f"3. Features: the faces of {name}, with pose and light taken out.", bold=True)
    show_features(client.features(files, mapper=mapper, crop=crop))
