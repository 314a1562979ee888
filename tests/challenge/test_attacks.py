"""Short forms of the attacks of benchmarks/sessions.py."""

from dataclasses import replace

import pytest

from facespan.challenge.judge import MAX_FRAMES, advance
from facespan.challenge.state import Challenge
from testkit import people
from testkit.cameras import scenes
from testkit.live import new_gallery
from testkit.sessions import attacks, pictures
from testkit.sessions.people import Turner, jpeg, looping, poses
from testkit.sessions.playing import play

pytestmark = pytest.mark.usefixtures("data", "models")


@pytest.fixture
def gallery(sqlite_client):
    return new_gallery(sqlite_client)


@pytest.fixture
def outcome(sqlite_client, gallery):
    """It enrolls unless told otherwise, so that the challenge alone decides."""
    return lambda camera, purpose="enroll", calls=45: play(
        sqlite_client, gallery, "p", camera, purpose, calls
    )[0]


def test_a_frozen_picture_fails(outcome):
    assert outcome(attacks.still(poses(12, 1)[0])) == "not_live"


def test_a_bent_photo_fails_although_its_nose_moves(outcome):
    assert outcome(attacks.tilted(poses(4, 1)[30], bend=1.2)) == "not_live"


def test_a_print_does_not_turn(outcome):
    frames = scenes.frames_of(scenes.printed("0010", 3))[::4]
    assert outcome(looping(map(jpeg, frames)), calls=len(frames)) != "passed"


def test_one_side_and_its_mirror_image_fail(outcome):
    photos = [pictures.read(poses(8, 1)[pan]) for pan in (0, 15, 30, 45)]
    assert outcome(attacks.slides(photos, mirror=True)) == "not_live"


def test_slide_shows_do_not_pass(outcome):
    frontals, profiles = people.cfp(fitted=False)
    name = next(iter(frontals))
    photos = [*map(attacks.framed, frontals[name] + profiles[name])]
    assert outcome(attacks.slides(photos), calls=12) != "passed"
    assert outcome(attacks.shuffled([*poses(12, 1).values()], seed=0)) == "not_continuous"


def test_nobody_can_turn_for_another(outcome):
    victim, helper = Turner(12, 1), Turner(13, 1)
    assert outcome(lambda step: (victim if step == "front" else helper)(step)) == "several_people"


@pytest.mark.parametrize("disguise", ["quality 10", "blurred", "noisy", "all at once"])
def test_an_earlier_session_is_recognised(outcome, disguise):
    assert outcome(Turner(12, 1)) == "passed"
    assert outcome(Turner(12, 1, disguise=disguise), "verify") == "replayed"


def test_an_imported_enrollment_is_recognised(sqlite_client, gallery, outcome):
    assert outcome(Turner(2, 1)) == "passed"
    copy = new_gallery(sqlite_client)
    copy.import_(b"".join(gallery.export()))
    replay = Turner(2, 1, disguise="shrunk, quality 50")
    assert play(sqlite_client, copy, "p", replay)[0] == "replayed"
    assert play(sqlite_client, copy, "p", Turner(2, 2))[0] == "passed"


@pytest.mark.parametrize("disguise", ["compressed", "mirrored"])
def test_enrolled_photos_are_recognised(outcome, gallery, disguise):
    gallery.enroll("p", [photo for pan, photo in poses(12, 1).items() if abs(pan) <= 60])
    assert outcome(Turner(12, 1, disguise=disguise), "verify") == "replayed"
    assert outcome(Turner(12, 2), "verify") == "passed"


def test_a_turn_ends_by_the_servers_clock_and_by_its_count_of_frames():
    turning = Challenge.from_bytes(replace(Challenge.begin(), deadline=100.0).to_bytes())
    assert advance(None, turning, ["no_face"], now=99).hint == "no_face"
    assert advance(None, turning, ["no_face"], now=101).cause == "too_slow"
    assert advance(None, turning, ["no_face"] * (MAX_FRAMES + 1), now=99).cause == "too_slow"


def test_either_side_can_come_first():
    assert {Challenge.begin().steps[1] for _ in range(64)} == {"left", "right"}
