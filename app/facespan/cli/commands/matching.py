"""facespan identify, identify-all, verify and compare"""

import base64
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from facespan.cli import options
from facespan.cli.advice import in_cli_words
from facespan.cli.failures import Code
from facespan.cli.options import AsJson, Faces, FalseMatchRate, InGallery, MaxAngle, Subject
from facespan.cli.output import angle, note, print_json, say, table
from facespan.client import Client
from facespan.schemas.matching import Decision, Ranking, Sighting
from facespan.schemas.sets import InputReport

TopK = Annotated[int, Option("--top-k", "-k", metavar="N", help="How many candidates to give.")]
OneSet = Annotated[Path, Argument(exists=True, help="A photo, a clip, or a folder of them.")]

VERDICTS: dict[Decision, str] = {
    "match": "Match",
    "unknown": "No match",
    "uncalibrated": "No decision",
}
DECIDED = ("Decision", "Subject", "Angle", "Threshold")
PLACES_SHOWN = 2


def identify(
    faces: Faces,
    gallery: InGallery = "default",
    top_k: TopK = 5,
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    as_json: AsJson = False,
) -> None:
    """Rank the gallery's subjects for one person's photos or clips, and name the match.

    Angles are in radians, and smaller is nearer. Exits with 1 if there is no match.
    """
    with Client() as client:
        answer = client.gallery(gallery).identify(
            faces, top_k=top_k, false_match_rate=false_match_rate, max_angle=max_angle
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out(answer.inputs)
        say(_verdict(answer), bold=True)
        if answer.candidates:
            rows = [(c.subject, angle(c.angle), angle(c.threshold)) for c in answer.candidates]
            table(["Candidate", "Angle", "Threshold"], rows)
    _exit_unless_match([answer.decision])


def identify_all(
    faces: Faces,
    gallery: InGallery = "default",
    top_k: TopK = 5,
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    as_json: AsJson = False,
) -> None:
    """Group the faces in photos and clips into people, and decide on each.

    Exits with 1 if no one is a match.
    """
    with Client() as client:
        crowd = client.gallery(gallery).identify_all(
            faces, top_k=top_k, false_match_rate=false_match_rate, max_angle=max_angle
        )
    if as_json:
        print_json(crowd)
    else:
        note_left_out(crowd.inputs)
        rows = [(*decided(person), _seen(person.sightings)) for person in crowd.people]
        table([*DECIDED, "Seen in"], rows)
    _exit_unless_match(person.decision for person in crowd.people)


def verify(
    subject: Subject,
    faces: Faces,
    gallery: InGallery = "default",
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether photos or clips show this subject. Exits with 1 if there is no match."""
    with Client() as client:
        answer = client.gallery(gallery).verify(
            subject, faces, false_match_rate=false_match_rate, max_angle=max_angle
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out(answer.inputs)
        _one_against_one(answer.decision, answer.angle, answer.threshold)
    _exit_unless_match([answer.decision])


def compare(
    left: OneSet,
    right: OneSet,
    space: options.Space = None,
    crop: options.Cropping = None,
    rank: options.Ranked = None,
    mirror: options.Mirror = None,
    preprocess: options.Preprocess = None,
    mapper: options.SpaceMapper = None,
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    pictures: Annotated[
        Path | None,
        Option(metavar="DIR", file_okay=False, help="In `pixels`, save the principal vectors."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether two sets show the same person. Nothing is stored.

    Exits with 1 if there is no match.
    """
    with Client() as client:
        answer = client.compare(
            left,
            right,
            **options.space_options(space, crop, rank, mirror, preprocess, mapper),
            false_match_rate=false_match_rate,
            max_angle=max_angle,
            pictures=pictures is not None,
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out([*answer.inputs.left, *answer.inputs.right])
        _one_against_one(answer.decision, answer.angles[0], answer.threshold)
        if len(answer.angles) > 1:
            say("Principal angles: " + " ".join(map(angle, answer.angles)))
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        for number, pair in enumerate(answer.pictures or [], 1):
            (pictures / f"{number}-left.png").write_bytes(base64.b64decode(pair.left))
            (pictures / f"{number}-right.png").write_bytes(base64.b64decode(pair.right))
        note(f"The principal vectors are in {pictures}.")
    _exit_unless_match([answer.decision])


def decided(ranking: Ranking) -> tuple[str, str | None, str, str]:
    """The cells of DECIDED. Unless it is a match, the nearest subject goes unnamed."""
    best = next(iter(ranking.candidates), None)
    nearest, threshold = (best.angle, best.threshold) if best else (None, None)
    return ranking.decision, ranking.subject, angle(nearest), angle(threshold)


def note_left_out(inputs: Sequence[InputReport]) -> None:
    note(*(f"Left out {each.name}: {each.detail}" for each in inputs if each.status != "used"))


def _verdict(ranking: Ranking) -> str:
    if ranking.subject:
        return f"Match: {ranking.subject}"
    return f"{VERDICTS[ranking.decision]}. {in_cli_words(ranking.reason or '')}"


def _one_against_one(decision: Decision, nearest: float, threshold: float | None) -> None:
    bar = "no threshold (give --max-angle)" if threshold is None else f"threshold {threshold:.4f}"
    say(f"{VERDICTS[decision]}: angle {angle(nearest)}, {bar}", bold=True)


def _seen(sightings: Sequence[Sighting]) -> list[str]:
    places = []
    for (_, name), group in groupby(sightings, lambda each: (each.index, each.name)):
        first, *later = group
        if first.time is not None:
            until = f"-{later[-1].time:.1f}" if later else ""
            places.append(f"{name} at {first.time:.1f}{until} s")
        else:
            places.append(
                f"{name} at x={first.box[0]} y={first.box[1]}" if first.box else f"{name}"
            )
    more = len(places) - PLACES_SHOWN
    return [*places[:PLACES_SHOWN], f"and {more} more"] if more > 1 else places


def _exit_unless_match(decisions: Iterable[Decision]) -> None:
    if "match" not in decisions:
        raise typer.Exit(Code.NO)
