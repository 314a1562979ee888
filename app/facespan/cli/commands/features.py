"""facespan features and render"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli.decisions import note_left_out
from facespan.cli.options import AsJson, Cropping, EmbeddingModel, Faces
from facespan.cli.output import cell, print_json, say, table
from facespan.client import Client
from facespan.errors import Invalid
from facespan.schemas.mappers import BUILT_IN, Features

Known = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="A nuisance that you know, like mask=1. Can be repeated."),
]
VALUES_SHOWN = 3


def features(
    faces: Faces,
    mapper: Annotated[
        str | None, Option(metavar="NAME", help="Another mapper than the face model's own.")
    ] = None,
    model: EmbeddingModel = None,
    crop: Cropping = None,
    known: Known = None,
    everyone: Annotated[bool, Option("--everyone", help="Also faces in the background.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give each face's invariant vector, and its estimated nuisances. --json has all values."""
    with Client() as client:
        answer = client.features(
            faces, mapper=mapper, model=model, crop=crop, known=_parse(known), everyone=everyone
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out(answer.inputs)
        show_features(answer)


def render(
    face: Annotated[Path, Argument(exists=True, dir_okay=False, help="A photo of one face.")],
    out: Annotated[
        Path, Option("--out", "-o", metavar="FILE", dir_okay=False, help="The PNG to write.")
    ] = Path("render.png"),
    mapper: Annotated[str, Option(metavar="NAME", help="A mapper on pixels.")] = BUILT_IN,
    crop: Cropping = None,
    known: Known = None,
) -> None:
    """Draw a face as the mapper expects it to look at each value of each nuisance."""
    if out.exists() and out.samefile(face):
        raise Invalid(f"The picture would replace {face}. Name another file with --out.")
    with Client() as client:
        out.write_bytes(client.mapper(mapper).render(face, crop=crop, known=_parse(known)))
    say(f"Wrote {out}: a row for each nuisance, and a column for each of its values.")


def show_features(answer: Features) -> None:
    rows = [
        (
            cell(answer.inputs[each.index].name)
            + ("" if each.time is None else f" at {each.time:.1f} s"),
            _rounded(each.nuisance, without_zeros=answer.model is not None),
            " ".join(f"{value:+.3f}" for value in each.vector[:VALUES_SHOWN])
            + f" ... ({len(each.vector)} values)",
        )
        for each in answer.features
    ]
    table(["File", "Nuisances", "Vector"], rows)


def _rounded(nuisances: dict[str, float | str], without_zeros: bool) -> dict[str, float | str]:
    """A face model knows a dozen nuisances, and a face has few of them."""
    rounded = {k: round(v, 1) if isinstance(v, float) else v for k, v in nuisances.items()}
    return {name: value for name, value in rounded.items() if value or not without_zeros}


def _parse(known: list[str] | None) -> dict[str, str]:
    if bad := [text for text in known or [] if "=" not in text]:
        raise Invalid(f"--known takes NAME=VALUE, such as mask=1, not {bad[0]!r}.")
    return dict(text.split("=", 1) for text in known or [])
