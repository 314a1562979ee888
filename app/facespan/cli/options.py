"""The arguments and options that several commands share."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from facespan.cli.output import plain
from facespan.client.options import SpaceOptions
from facespan.errors import Invalid
from facespan.schemas.base import Crop
from facespan.schemas.galleries import Preprocessing, Rank, SpaceName

# Not list[Path], for which Typer builds a validator for each file.
Faces = Annotated[list[str], Argument(help="Photos, clips, or folders of them.")]
Subject = Annotated[str, Argument(help="The subject's name.")]
InGallery = Annotated[str, Option("--gallery", "-g", metavar="NAME", help="The gallery to use.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, for scripts.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]

FalseMatchRate = Annotated[
    float | None, Option(metavar="RATE", help="The chance that a stranger is taken for a match.")
]
MaxAngle = Annotated[float | None, Option(metavar="RADIANS", help="A threshold of your own.")]

Space = Annotated[
    SpaceName | None, Option(help="How a face becomes a vector.  [default: embedding]")
]
Cropping = Annotated[
    Crop | None, Option(help="`aligned` takes each whole image as the face.  [default: detect]")
]
Ranked = Annotated[
    str | None, Option(metavar="auto|full|N", help="The rank of each basis.  [default: auto]")
]
Mirror = Annotated[
    bool | None, Option(help="In `pixels`, add each image's mirror.  [default: mirror]")
]
Preprocess = Annotated[Preprocessing | None, Option(help="In `pixels`, a filter.  [default: raw]")]
SpaceMapper = Annotated[
    str | None, Option(metavar="NAME", help="A trained mapper. See `facespan mapper list`.")
]
EmbeddingModel = Annotated[
    str | None,
    Option(metavar="NAME", help="In `embedding`, the face model. See `facespan models`."),
]


def space_options(
    space: SpaceName | None,
    crop: Crop | None,
    rank: str | None,
    mirror: bool | None,
    preprocess: Preprocessing | None,
    mapper: str | None,
    model: str | None = None,
) -> SpaceOptions:
    return SpaceOptions(
        space=space,
        crop=crop,
        rank=_rank(rank),
        mirror=mirror,
        preprocess=preprocess,
        mapper=mapper,
        model=model,
    )


def _rank(text: str | None) -> Rank | None:
    match text:
        case None | "auto" | "full":
            return text
        case _ if text.isdecimal():
            return int(text)
    raise Invalid(f"--rank is auto, full or a number, not {text!r}.")


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise Invalid("This cannot be undone, and there is no terminal to ask on. Add --yes.")
    typer.confirm(plain(question), abort=True, err=True)
