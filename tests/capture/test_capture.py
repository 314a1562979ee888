"""The capture element in Chromium: on the hosted page, on another origin and in the console."""

import json
import re
from pathlib import Path
from typing import get_args
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import facespan
from facespan.models.chip import from_file
from facespan.schemas.challenge import Hint, Step
from testkit.live import KEY, Server, new_gallery
from tests.capture.conftest import INSECURE_HOST

FINISHED = ("facespan-end", {"reason": "finished"})
FRONT, NO_FACE = "Look straight at the camera", "Bring your face into the picture."

SEND_FRAMES_TO_RECORD = """
window.fetch = async (_, { body }) => {
  if (body) record([...new Uint8Array(await body.get("files").arrayBuffer())]);
  return Response.json({ step: "front", hint: "no_face" });
};
"""


@pytest.fixture
def session(gallery):
    return gallery.sessions.open("Ada", "enroll")


def spoil_three_frames(page):
    def lose_answer(route):
        route.fetch()
        route.abort()

    def bad_gateway(route):
        route.fulfill(status=502, body="<html>")

    for fault in lose_answer, bad_gateway, lambda route: route.abort():
        page.route("**/frames", fault, times=1)


@pytest.mark.parametrize(("place", "person"), [("hosted", 3), ("another origin", 9)])
def test_a_person_enrolls_from_one_series_and_logs_in_with_the_other(
    place, person, visitor, film, gallery, shop
):
    spoil_three_frames(visitor.page)
    for series, purpose in (1, "enroll"), (2, "verify"):
        film.of_turns(person, series)
        session = gallery.sessions.open("Ada", purpose)
        visitor.page.goto("about:blank")
        visitor.start(session.url if place == "hosted" else shop(session.token))
        expect(visitor.message).to_have_text("Finished")
        result = gallery.sessions.get(session.id)
        assert result.status == "passed", result.reason
        assert (visitor.events, visitor.cameras) == ([FINISHED], [False])
        expect(visitor.message).to_be_focused()
    assert visitor.most_in_flight == 1

    visitor.page.reload()
    expect(visitor.message).to_have_text("This face check is already over")
    expect(visitor.button).to_be_hidden()
    assert (visitor.events, visitor.cameras) == ([("facespan-end", {"reason": "used"})], [])


def test_the_preview_is_mirrored_and_the_frames_are_not(visitor, session):
    sent = []
    visitor.page.expose_function("record", sent.append)
    visitor.page.add_init_script(SEND_FRAMES_TO_RECORD)
    visitor.start(session.url)
    expect(visitor.advice).to_have_text(NO_FACE)
    frame, preview = from_file(bytes(sent[0])), from_file(visitor.stage.screenshot())
    assert frame.shape == (480, 640, 3)
    assert frame[:, :100].mean() < frame[:, -100:].mean() - 50
    assert preview[:, -50:].mean() < preview[:, :50].mean() - 50


def test_it_fits_a_phone_and_says_each_thing_once(visitor, session):
    visitor.start(session.url)
    expect(visitor.message).to_have_text(FRONT)
    expect(visitor.advice).to_have_text(NO_FACE)
    visitor.advice.evaluate("""(advice) => {
        window.changes = 0;
        const all = { subtree: true, childList: true, characterData: true };
        new MutationObserver(() => changes++).observe(advice.parentNode, all);
    }""")
    for width, height in (320, 568), (568, 320), (390, 664):
        visitor.page.set_viewport_size({"width": width, "height": height})
        with visitor.page.expect_response("**/frames"):
            assert visitor.fits()
    assert visitor.page.evaluate("changes") == 0


def test_a_long_outage_stops_the_camera_and_can_be_tried_again(visitor, session):
    visitor.page.clock.install()
    visitor.start(session.url)
    expect(visitor.message).to_have_text(FRONT)
    visitor.page.context.set_offline(True)
    expect(visitor.advice).to_have_text("Waiting for the connection…")
    for _ in range(3):
        visitor.page.clock.fast_forward(6000)
        visitor.page.wait_for_timeout(200)
    expect(visitor.message).to_have_text("The server cannot be reached")
    assert visitor.cameras == [False]
    visitor.page.context.set_offline(False)
    visitor.press("Try again")
    expect(visitor.advice).to_have_text(NO_FACE)


def test_cancelling_or_removing_the_element_stops_the_camera(visitor, session, shop):
    visitor.start(shop(session.token))
    expect(visitor.message).to_have_text(FRONT)
    visitor.press("Cancel")
    assert visitor.cameras == [False]
    visitor.press("Start")
    expect(visitor.message).to_have_text(FRONT)
    assert visitor.cameras == [False, True]
    visitor.page.locator("facespan-capture").evaluate("(element) => element.remove()")
    assert (visitor.cameras, visitor.events) == ([False, False], [])


def test_each_fault_of_the_camera_says_what_to_do(visitor, session):
    visitor.page.context.clear_permissions()
    visitor.start(session.url)
    expect(visitor.advice).to_contain_text("Allow the camera for this site")
    visitor.page.context.grant_permissions(["camera"])
    for fault, advice in [
        ("NotFoundError", "Connect a camera"),
        ("NotReadableError", "Close other programs"),
        (None, NO_FACE),
    ]:
        visitor.page.evaluate("(fault) => { window.cameraFault = fault }", fault)
        visitor.press("Try again")
        expect(visitor.advice).to_contain_text(advice)
    reasons = ["camera_refused", "camera_missing", "camera_busy"]
    assert visitor.events == [("facespan-error", {"reason": reason}) for reason in reasons]

    visitor.page.goto(session.url.replace("127.0.0.1", INSECURE_HOST))
    expect(visitor.advice).to_contain_text("https://")


def test_a_token_that_is_expired_or_wrong_is_explained(visitor, sqlite_server, models, tmp_path):
    with Server(tmp_path, models=models, session_seconds=0.001) as server:
        visitor.page.goto(new_gallery(server.client).sessions.open("Ada", "enroll").url)
        expect(visitor.message).to_have_text("This face check has expired")
        assert visitor.events == [("facespan-end", {"reason": "expired"})]
    for fragment in "", "#token=fss_cut", "#token=fss_…":
        visitor.page.goto("about:blank")
        visitor.page.goto(f"{sqlite_server.url}/capture{fragment}")
        expect(visitor.message).to_have_text("This face check was not found")


def test_the_hosted_page_is_translated_and_its_texts_stay_text(visitor, session):
    texts = {"title": "Gesichtsprüfung", "start": "<b>Los</b>", "no_face": "Kein Gesicht"}
    visitor.page.goto(f"{session.url}&{urlencode({'lang': 'de', 'texts': json.dumps(texts)})}")
    expect(visitor.page).to_have_title("Gesichtsprüfung")
    expect(visitor.page.locator("html")).to_have_attribute("lang", "de")
    visitor.press("<b>Los</b>")
    expect(visitor.advice).to_have_text("Kein Gesicht")
    expect(visitor.message).to_have_text(FRONT)


def test_every_step_and_hint_has_a_text():
    texts = (Path(facespan.__file__).with_name("capture") / "texts.js").read_text()
    assert {*get_args(Step), *get_args(Hint)} <= set(re.findall(r"^  (\w+):", texts, re.MULTILINE))


def test_the_console_enrolls_with_a_session(visitor, film, gallery, sqlite_server):
    page = visitor.page
    page.goto(f"{sqlite_server.url}/#key={KEY}")
    expect(page.locator("main h1")).to_be_visible()
    page.goto(f"{sqlite_server.url}/#/galleries/{gallery.name}/enroll")
    visitor.press("Use camera")
    expect(page.get_by_role("alert")).to_contain_text("Enter the name first")

    for person, outcome in (3, "Enrolled"), (9, "Ada was not enrolled"):
        film.of_turns(person, 1)
        page.get_by_label("Name", exact=True).fill("Ada")
        visitor.press("Use camera")
        visitor.press("Start")
        expect(page.locator(".outcome")).to_contain_text(outcome)
    assert gallery.subject("Ada").samples >= 3
    assert visitor.cameras == [False, False]
