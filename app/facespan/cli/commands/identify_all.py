"""facespan identify-all"""

from collections.abc import Sequence
from itertools import groupby

from facespan.cli.decisions import (
    DECIDED,
    CheckLiveness,
    TopK,
    decided,
    exit_unless_match,
    note_left_out,
)
from facespan.cli.options import AsJson, Faces, FalseMatchRate, InGallery, MaxAngle
from facespan.cli.output import print_json, table
from facespan.client import Client
from facespan.schemas.sets import Sighting

PLACES_SHOWN = 2


def identify_all(
    faces: Faces,
    gallery: InGallery = "default",
    top_k: TopK = 5,
    false_match_rate: FalseMatchRate = None,
    max_angle: MaxAngle = None,
    liveness: CheckLiveness = False,
    as_json: AsJson = False,
) -> None:
    """Group the faces in photos and clips into people, and decide on each.

    Exits with 1 if no one is a match.
    """
    with Client() as client:
        crowd = client.gallery(gallery).identify_all(
            faces,
            top_k=top_k,
            false_match_rate=false_match_rate,
            max_angle=max_angle,
            liveness=liveness,
        )
    if as_json:
        print_json(crowd)
    else:
        note_left_out(crowd.inputs)
        rows = [(*decided(person), _seen(person.sightings)) for person in crowd.people]
        table([*DECIDED, "Seen in"], rows)
    exit_unless_match(person.decision for person in crowd.people)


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
