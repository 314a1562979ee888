"""facespan identify-all"""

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
from facespan.schemas.crowds import Person

PHOTOS_SHOWN = 2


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
        rows = [(*decided(person), _seen(person)) for person in crowd.people]
        table([*DECIDED, "Seen in"], rows)
    exit_unless_match(person.decision for person in crowd.people)


def _seen(person: Person) -> list[str]:
    """Every appearance in a clip, and the first few photos."""
    clips = [f"{each.name} at {each.start:.1f}-{each.end:.1f} s" for each in person.appearances]
    in_clips = {each.index for each in person.appearances}
    photos = [
        f"{each.name} at x={each.box[0]} y={each.box[1]}" if each.box else f"{each.name}"
        for each in person.sightings
        if each.index not in in_clips
    ]
    photos = list(dict.fromkeys(photos))
    if (more := len(photos) - PHOTOS_SHOWN) > 1:
        photos[PHOTOS_SHOWN:] = [f"and {more} more"]
    return clips + photos
