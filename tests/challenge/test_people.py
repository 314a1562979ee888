"""Honest people pass, however their client sends the frames."""

import cv2
import numpy as np
import pytest

from testkit.cameras import scenes
from testkit.live import new_gallery
from testkit.sessions import pictures
from testkit.sessions.browser import Browser
from testkit.sessions.people import SIDES, Turner, jpeg, looping, poses, sweeping
from testkit.sessions.playing import play

pytestmark = pytest.mark.usefixtures("data", "models")


@pytest.fixture
def gallery(sqlite_client):
    return new_gallery(sqlite_client)


@pytest.fixture
def browser(sqlite_client, gallery):
    return Browser(sqlite_client, gallery.sessions.open("p", "enroll").token)


def at(*pans, person=12):
    return [poses(person, 1)[pan].read_bytes() for pan in pans]


@pytest.mark.parametrize("person", [11, 13, 15])
def test_a_person_enrolls_by_one_series_and_logs_in_with_the_other(sqlite_client, gallery, person):
    assert play(sqlite_client, gallery, "p", Turner(person, 1), "enroll")[0] == "passed"
    assert play(sqlite_client, gallery, "p", sweeping(person, 2))[0] == "passed"


def test_a_client_may_send_each_turn_from_the_centre_in_one_call(sqlite_client, gallery):
    def camera(step):
        return at(*(SIDES[step] * pan for pan in (0, 15, 30, 45, 60)))

    assert play(sqlite_client, gallery, "p", camera, "enroll", calls=3)[0] == "passed"


def test_frames_without_a_face_are_passed_over(sqlite_client, gallery):
    person, empty = Turner(12, 1), jpeg(np.full((288, 384, 3), 150, np.uint8))
    outcome, _ = play(sqlite_client, gallery, "p", lambda step: [empty, *person(step)], "enroll")
    assert outcome == "passed"


def test_someone_walking_past_behind_does_not_break_the_scene(sqlite_client, gallery):
    frames = map(jpeg, scenes.frames_of(scenes.live("0004", 2))[:24:2])
    assert play(sqlite_client, gallery, "p", looping(frames), "enroll", calls=12)[0] == "open"


def test_one_call_completes_only_the_step_that_was_asked(browser):
    whole_turn = at(0, -15, -30, -45, -30, -15, 0, 15, 30, 45, 30, 15, 0)
    assert browser.send(*whole_turn).json()["step"] in ("left", "right")


def test_hints_lead_through_a_turn(browser):
    assert browser.send(*at(45)).json() == {"step": "front", "hint": "face_camera"}
    step = browser.send(*at(0)).json()["step"]
    for pans, hint in [
        ((-15, -30, -45), "other_way"),
        ((45,), "slower"),
        ((45,), "face_camera"),
        ((30, 15), "turn_further"),
    ]:
        answer = browser.send(*at(*(SIDES[step] * pan for pan in pans)))
        assert answer.json() == {"step": step, "hint": hint}


def test_a_frame_that_cannot_be_judged_gets_a_hint(browser):
    photo, other = (pictures.read(poses(person, 1)[0]) for person in (12, 13))
    faults = {
        "no_face": np.full_like(photo, 150),
        "too_dark": photo // 6,
        "too_far": cv2.copyMakeBorder(photo[::3, ::3], *[150] * 4, cv2.BORDER_REPLICATE),
        "several_faces": np.hstack([photo, other]),
    }
    for hint, pixels in faults.items():
        assert browser.send(jpeg(pixels)).json() == {"step": "front", "hint": hint}
