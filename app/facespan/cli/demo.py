"""facespan demo"""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli import cast as casting
from facespan.cli.bulk import enroll_people
from facespan.cli.cast import Cast
from facespan.cli.enroll import report
from facespan.cli.features import show_features
from facespan.cli.matching import DECIDED, decided
from facespan.cli.options import Cropping, Space
from facespan.cli.output import count, say, table
from facespan.cli.scratch import scratch_server
from facespan.client import Client, Gallery
from facespan.errors import Invalid, MixedPeople, NothingUsable
from facespan.schemas.base import Crop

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
    with tempfile.TemporaryDirectory(prefix="facespan-") as faces, scratch_server() as connect:
        if folder:
            cast = casting.drawn_from(folder)
            say(f"Using some of the photos in {folder}, on a temporary server.")
        else:
            say(SYNTHETIC)
            cast = casting.rendered(Path(faces))
            space, crop = space or "pixels", crop or "aligned"
        client = connect()
        gallery = client.gallery("demo").create(space=space, crop=crop)
        _enroll(gallery, cast)
        _identify(gallery, cast)
        _map(client, cast, crop)
    say("", *NEXT.splitlines())


def _enroll(gallery: Gallery, cast: Cast) -> None:
    say("", "1. Enroll: each person's images become one subspace.", bold=True)
    report(cast.enrolled, list(enroll_people(gallery, cast.enrolled)))


def _identify(gallery: Gallery, cast: Cast) -> None:
    say("", "2. Identify: other images of them, and a stranger's.", bold=True)
    known, strangers = [], []
    named = 0
    for name, files in cast.probes.files.items():
        try:
            answer = gallery.identify(files)
        except (NothingUsable, MixedPeople) as error:
            cells: tuple[str | None, ...] = (error.code, None, None, None)
        else:
            cells, named = decided(answer), named + (answer.subject == name)
        if name in cast.enrolled.files:
            known.append((name, len(files), *cells))
        else:
            strangers.append((f"{name} (not enrolled)", len(files), *cells))
    table(["Probe", "Images", *DECIDED], [*known[:PROBES_SHOWN], *strangers])
    say(f"Named {named} of {count(len(known), 'probe set')} of enrolled people rightly.")
    say("A match is an angle, in radians, under the threshold.")


def _map(client: Client, cast: Cast, crop: Crop | None) -> None:
    say("", "3. Features: a vector for each face, with pose and light taken out.", bold=True)
    name, files = next(iter(cast.probes.files.items()))
    say(f"These are of {name}.")
    show_features(client.mapper().features(files, crop=crop))
