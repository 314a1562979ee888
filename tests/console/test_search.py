from datetime import UTC, datetime, timedelta

import numpy as np
from playwright.sync_api import expect

from facespan.client import Appearance
from testkit.live import new_gallery
from tests.console.tab import expect_drawn

# A cosine to Ada's face that is too low for a match, and too high for a stranger.
HALF_ALIKE = 0.4


def half_alike(face):
    own = np.array(face.vector) / np.linalg.norm(face.vector)
    other = np.random.default_rng(0).normal(size=len(own))
    other -= own * (own @ other)
    vector = HALF_ALIKE * own + np.sqrt(1 - HALF_ALIKE**2) * other / np.linalg.norm(other)
    return face.model_copy(update={"vector": vector.tolist()})


def test_an_archive_is_searched_and_what_is_found_is_confirmed_and_erased(
    tab, sqlite_client, staff, photos
):
    def face_in(name, number):
        return sqlite_client.faces([photos[name][number]], crops=True).faces[0]

    archive = new_gallery(sqlite_client, archive=True, keep_faces=True)
    places = [
        (face_in("Ada", 3), {"file": "<b>party.jpg"}),
        (face_in("Ada", 4), {"file": "talk.mp4", "start": 3725.2, "end": 3731}),
        (half_alike(face_in("Ada", 0)), {"file": "far.jpg"}),
        (face_in("stranger", 0), {"file": "talk.mp4", "start": 2, "end": 4}),
    ]
    archive.add_appearances(
        Appearance(f"face {number}", [face], place) for number, (face, place) in enumerate(places)
    )
    tab.open("galleries", archive.name, "identify")
    expect(tab.tabs).to_have_text(["Search", "Settings"])
    tab.choose(photos["Ada"][:1])
    tab.press("Search")
    matches, possible = (tab.page.get_by_role("region", name=n) for n in ("Matches", "Possible"))
    expect(tab.named).to_have_text("2 appearances in 2 files")
    expect(matches.locator("h3")).to_have_text(["<b>party.jpg", "talk.mp4"])
    expect(matches).to_contain_text("1:02:05\N{EN DASH}1:02:11")
    expect_drawn(matches.locator("img"), 2)
    possible.locator(".card", has_text="far.jpg").get_by_label("It is them").check()
    tab.press("Search again")
    expect(matches.locator(".card", has_text="far.jpg")).to_contain_text("Confirmed by you")
    matches.get_by_label("It is them").uncheck()
    expect(tab.page.get_by_role("button", name="Erase")).to_be_disabled()
    tab.press("Search again")
    tab.press("Erase 2 appearances")
    tab.confirm("Erase")
    expect(tab.named).to_have_text("Nothing found")
    assert [each.subject for each in archive.subjects()] == ["face 2", "face 3"]

    archive.add_appearances([Appearance("face 4", [face_in("Grace", 3)], {"file": "grace.jpg"})])
    archive.suspend("face 4")
    tab.field("Enrolled person").check()
    tab.field("Enrolled in").select_option(staff.name)
    tab.field("Name").fill("Grace")
    tab.press("Search")
    expect(tab.page.get_by_text("1 appearance withheld")).to_be_visible()
    expect(tab.named).to_have_text("Nothing to show")


def test_earlier_visits_are_named_on_enrolling_and_found_by_day(tab, sqlite_client, photos):
    lobby = new_gallery(sqlite_client)
    lobby.visits.post("gate", photos["Ada"][3:5], ended_at=datetime.now(UTC) - timedelta(days=2))
    lobby.visits.post("door", photos["Ada"][5:7])
    lobby.visits.post("door", photos["Alan"][:2])
    tab.open("galleries", lobby.name, "enroll")
    tab.field("Name").fill("Ada")
    tab.choose(photos["Ada"][:3])
    tab.field("earlier visits").check()
    tab.press("Enroll")
    expect(tab.verdict).to_contain_text("2 earlier visits got their name")

    tab.link("Open their page").click()
    tab.link("Search visits").click()
    tab.page.route(
        "**/search?*", lambda route: route.continue_(url=route.request.url + "&limit=1"), times=1
    )
    tab.press("Search")
    expect(tab.page.get_by_text("This list is not complete")).to_be_visible()
    tab.press("Search")
    expect(tab.named).to_have_text("2 visits on 2 days")
    expect(tab.page.get_by_role("region", name="Matches").locator(".words h3")).to_have_text(
        ["Ada"] * 2
    )
    tab.press("Erase 2 visits")
    tab.confirm("Erase")
    expect(tab.named).to_have_text("Nothing found")
    assert [visit.subject for visit in lobby.visits.find()] == [None]


def test_results_follow_erasures_and_erasing_them_tells_what_they_taught(
    tab, sqlite_client, photos
):
    lobby = new_gallery(sqlite_client)
    ids = [lobby.visits.post("door", photos["Ada"][at : at + 2]).id for at in (0, 2, 4)]
    for teacher in ids[:2]:
        lobby.visits.enroll(teacher, "Ada")
    tab.open("galleries", lobby.name, "search")
    tab.choose(photos["Ada"][6:8])
    tab.press("Search")
    expect(tab.named).to_contain_text("3 visits")
    assert lobby.visits.erase_many([ids[2], "never-recorded"]) == 1
    tab.press("Erase 2 visits")
    expect(tab.effects).to_contain_text("This erases 4 pictures and 2 visits.")
    tab.confirm("Cancel")
    lobby.erase_subject("Ada")
    expect(tab.named).to_have_text("Nothing found")
