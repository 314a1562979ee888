"""facespan identify, verify and compare"""

import base64
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli import options
from facespan.cli.decisions import (
    VERDICTS,
    CheckLiveness,
    TopK,
    exit_unless_match,
    explanation,
    note_left_out,
    odds,
)
from facespan.cli.options import AsJson, Faces, FalseMatchRate, InGallery, MaxAngle, Subject
from facespan.cli.output import angle, note, print_json, say, table
from facespan.client import Client
from facespan.errors import Invalid
from facespan.schemas.liveness import Liveness
from facespan.schemas.matching import Outcome

OneSet = Annotated[Path | None, Argument(exists=True, help="A photo, a clip, or a folder of them.")]


def identify(
    faces: Faces,
    gallery: InGallery = "default",
    top_k: TopK = 5,
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    liveness: CheckLiveness = False,
    as_json: AsJson = False,
) -> None:
    """Rank the gallery's subjects for one person's photos or clips, and name the match.

    Angles are in radians, and smaller is nearer. Exits with 1 if there is no match.
    """
    with Client() as client:
        answer = client.gallery(gallery).identify(
            faces,
            top_k=top_k,
            false_match_rate=false_match_rate,
            max_angle=max_angle,
            liveness=liveness,
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out(answer.inputs)
        verdict = VERDICTS[answer.decision]
        say(f"{verdict}: {answer.subject}" if answer.subject else f"{verdict}.", bold=True)
        say(*explanation(answer))
        if answer.tied:
            say(f"Tied: {', '.join(answer.tied)}")
        _say_liveness(answer.liveness)
        if answer.candidates:
            rows = [
                (
                    each.subject,
                    angle(each.angle),
                    angle(each.threshold),
                    odds(each.false_match_chance),
                )
                for each in answer.candidates
            ]
            table(["Candidate", "Angle", "Threshold", "False match chance"], rows)
    exit_unless_match([answer.decision])


def verify(
    subject: Subject,
    faces: Faces,
    gallery: InGallery = "default",
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    liveness: CheckLiveness = False,
    as_json: AsJson = False,
) -> None:
    """Decide whether photos or clips show this subject. Exits with 1 if there is no match."""
    with Client() as client:
        answer = client.gallery(gallery).verify(
            subject,
            faces,
            false_match_rate=false_match_rate,
            max_angle=max_angle,
            liveness=liveness,
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out(answer.inputs)
        _one_against_one(answer, answer.angle, answer.threshold)
        _say_liveness(answer.liveness)
    exit_unless_match([answer.decision])


def compare(
    left: OneSet = None,
    right: OneSet = None,
    space: options.Space = None,
    crop: options.Cropping = None,
    rank: options.Ranked = None,
    mirror: options.Mirror = None,
    preprocess: options.Preprocess = None,
    mapper: options.SpaceMapper = None,
    model: options.EmbeddingModel = None,
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    pictures: Annotated[
        Path | None,
        Option(metavar="DIR", file_okay=False, help="In `pixels`, save the principal vectors."),
    ] = None,
    pairs: Annotated[
        Path | None,
        Option(
            metavar="FILE", dir_okay=False, help="Score the pairs of a CSV or an LFW pairs.txt."
        ),
    ] = None,
    images: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="Where the files of --pairs are.  [default: beside it]",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="A CSV of each pair's score.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether two sets show the same person. Nothing is stored.

    Exits with 1 if there is no match. With --pairs, it scores a list of pairs of sets instead (the
    columns left, right and same), and prints the ROC figures.
    """
    settings = options.space_options(space, crop, rank, mirror, preprocess, mapper, model)
    if pairs:
        if left or pictures or max_angle is not None:
            raise Invalid("With --pairs, give no sets, no --pictures and no --max-angle.")
        from facespan.cli.pairs.command import compare_pairs  # It loads numpy and scipy.

        compare_pairs(pairs, images, out, settings, as_json, false_match_rate)
        return
    if not (left and right) or images or out:
        raise Invalid("Give two sets to compare. --images and --out go with --pairs FILE.")
    with Client() as client:
        answer = client.compare(
            left,
            right,
            **settings,
            false_match_rate=false_match_rate,
            max_angle=max_angle,
            pictures=pictures is not None,
        )
    if as_json:
        print_json(answer)
    else:
        note_left_out([*answer.inputs.left, *answer.inputs.right])
        _one_against_one(answer, answer.angles[0], answer.threshold)
        if len(answer.angles) > 1:
            say("Principal angles: " + " ".join(map(angle, answer.angles)))
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        for number, pair in enumerate(answer.pictures or [], 1):
            (pictures / f"{number}-left.png").write_bytes(base64.b64decode(pair.left))
            (pictures / f"{number}-right.png").write_bytes(base64.b64decode(pair.right))
        note(f"The principal vectors are in {pictures}.")
    exit_unless_match([answer.decision])


def _say_liveness(liveness: Liveness | None) -> None:
    if liveness:
        say(f"Liveness: {liveness.verdict}")


def _one_against_one(outcome: Outcome, nearest: float, threshold: float | None) -> None:
    limit = "no threshold" if threshold is None else f"threshold {angle(threshold)}"
    say(f"{VERDICTS[outcome.decision]}: angle {angle(nearest)}, {limit}", bold=True)
    say(*explanation(outcome))
