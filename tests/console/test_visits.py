from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from testkit.live import new_gallery
from tests.console.tab import expect_drawn


@pytest.fixture
def lobby(sqlite_client, photos):
    gallery = new_gallery(sqlite_client)
    for name in ("Ada", "Grace"):
        gallery.enroll(name, photos[name][:3])
    return gallery


@pytest.fixture
def visit(sqlite_client, lobby):
    """Post a visit, as a camera would."""

    def post(pictures, camera="door", **options):
        path = f"/v1/galleries/{lobby.name}/visits"
        files = [("files", picture) for picture in pictures]
        answer = sqlite_client.http.post(path, params={"camera": camera, **options}, files=files)
        return answer.raise_for_status().json()

    return post


def test_visits_arrive_with_their_faces_and_a_print_is_marked(tab, lobby, visit, photos, data):
    visit(photos["Ada"][3:6], "gate", ended_at=(datetime.now(UTC) - timedelta(days=2)).isoformat())
    tab.open("galleries", lobby.name, "visits")
    names = tab.page.locator(".visit h3")
    expect(names).to_have_text(["Ada"])
    visit([(data / "webcam/print/0001/sitting02_g00_p01.mp4").read_bytes()])
    visit(photos["Grace"][3:6], id="still-here", ongoing=True)
    expect(names).to_have_text(["Grace", "Printed photo", "Ada"])
    expect(tab.page.locator(".print")).to_contain_text("Not a live face")
    expect_drawn(tab.page.locator(".visit img"), 3)
    expect(tab.page.get_by_text("In view now")).to_be_visible()
    visit(photos["Grace"][3:7], id="still-here")
    expect(tab.page.get_by_text("In view now")).to_have_count(0)
    expect(names).to_have_count(3)

    tab.field("Show").select_option("prints")
    expect(names).to_have_text(["Printed photo"])
    tab.field("Show").select_option("named")
    tab.field("Day").fill(tab.page.evaluate("new Date().toLocaleDateString('sv')"))
    expect(names).to_have_text(["Grace"])
    expect(tab.page.get_by_text("may have been erased")).to_have_count(0)
    tab.link("Grace").click()
    expect(tab.button("Rename")).to_be_visible()
    tab.page.go_back()
    expect(names).to_have_text(["Grace"])
    tab.field("Day").fill("2020-01-01")
    expect(tab.page.get_by_text("may have been erased")).to_be_visible()


def test_one_naming_covers_a_visitor_and_a_wrong_name_is_corrected(tab, lobby, visit, photos):
    tab.expects_refusals = True
    visit(photos["Alan"][:3])
    visit(photos["Alan"][3:6])
    tab.open("galleries", lobby.name, "visits")
    names = tab.page.locator(".visit h3")
    expect(names).to_have_text(["Unknown visitor"] * 2)
    expect(tab.page.get_by_text("Seen 2 times")).to_have_count(2)
    tab.button("Name").first.click()
    tab.field("Who is it?").fill("Ada")
    tab.confirm("Save")
    expect(tab.alert).to_contain_text("does not look like Ada")
    tab.field("I am sure").check()
    tab.confirm_after("Save", "2 visits change")
    expect(names).to_have_text(["Ada"] * 2)

    tab.button("Correct name").first.click()
    expect(tab.field("Who is it?")).to_have_value("Ada")
    tab.field("Who is it?").fill("grace")
    tab.confirm("Save")
    expect(tab.effects).to_contain_text("A very similar name is enrolled already.Grace")
    tab.field("Who is it?").fill("Alan")
    tab.confirm("Save")
    expect(tab.effects).to_contain_text("2 visits change. 3 pictures are withdrawn.")
    assert lobby.subject("Ada").samples == 6
    tab.confirm("Confirm")
    expect(names).to_have_text(["Alan"] * 2)
    assert lobby.identify(photos["Alan"][5:]).subject == "Alan"
    assert lobby.subject("Ada").samples == 3

    tab.button("Erase").first.click()
    expect(tab.effects).to_contain_text("This erases 3 pictures and 1 visit.")
    tab.confirm("Erase")
    expect(names).to_have_count(1)
    expect(tab.page.locator(".visit :focus")).to_be_visible()
    assert lobby.subject("Alan").samples == 0


def test_pictures_that_a_correction_withdraws_are_no_look_alike(tab, lobby, visit, photos):
    lobby.visits.enroll(visit(photos["Alan"][:3])["id"], "Zoë")
    tab.open("galleries", lobby.name, "visits")
    tab.press("Correct name")
    tab.field("Who is it?").fill("Brenda")
    tab.confirm("Save")
    expect(tab.effects).to_contain_text("3 pictures are withdrawn")
    expect(tab.effects).not_to_contain_text("under another name")


def test_the_visit_that_taught_a_face_is_shown_and_withdrawn(tab, lobby, visit, photos):
    lobby.visits.enroll(visit(photos["Alan"][:3], "gate")["id"], "Dann")
    visit(photos["Alan"][3:6])
    tab.open("galleries", lobby.name, "subjects", "Dann")
    expect(tab.page.get_by_text("From a visit")).to_have_count(3)
    tab.link("Visits").click()
    tab.button("Correct name").first.click()
    tab.field("Who is it?").fill("")
    tab.confirm_after("Save", "The name is removed")
    expect(tab.heading("This face is still recognised as Dann")).to_be_visible()
    expect(tab.dialog).to_contain_text("gate")
    expect_drawn(tab.dialog.locator("img"), 1)
    tab.confirm("Withdraw")
    expect(tab.toast.last).to_contain_text("3 pictures are withdrawn")
    expect(tab.page.locator(".visit h3")).to_have_text(["Unknown visitor"] * 2)
    assert lobby.identify(photos["Alan"][5:]).subject is None


def test_a_suspended_visitor_is_marked_and_renamed_only_knowingly(tab, lobby, visit, photos):
    tab.expects_refusals = True
    lobby.suspend("Ada")
    seen = visit(photos["Ada"][3:6])
    assert list(lobby.visits.find(subject="Ada")) == []
    assert [each.id for each in lobby.visits.find(subject="Ada", resembling=True)] == [seen["id"]]
    tab.open("galleries", lobby.name, "visits")
    tab.link("All their visits").click()
    expect(tab.field("Person")).to_have_value("Ada")
    expect(tab.page.locator(".visit.suspended h3")).to_have_text("Ada")
    tab.link("Visits").click()
    expect(tab.field("Person")).to_have_value("")
    tab.press("Correct name")
    tab.field("Who is it?").fill("Eve")
    tab.confirm("Save")
    expect(tab.alert).to_contain_text("This seems to be Ada, who is suspended.")
    assert lobby.info().subjects == 2
    tab.field("I am sure that this is someone else").check()
    tab.confirm_after("Save", "matches the suspended Ada")
    expect(tab.toast).to_contain_text("matches the suspended Ada")
    expect(tab.page.locator(".visit:not(.suspended) h3")).to_have_text("Eve")

    tab.press("Correct name")
    lobby.visits.name(seen["id"], None)
    tab.confirm("Save")
    expect(tab.alert).to_contain_text("Someone else has just listed this visit as unknown")


def test_a_dead_camera_is_not_taken_for_an_empty_room(tab, sqlite_client, lobby, visit, photos):
    def report(**state):
        path = f"/v1/galleries/{lobby.name}/cameras/door"
        sqlite_client.http.put(path, json=state).raise_for_status()

    visit(photos["Ada"][3:6], id="still-here", ongoing=True)
    tab.open("galleries", lobby.name, "visits")
    expect(tab.page.get_by_text("No camera says if it is working")).to_be_visible()
    expect(tab.page.get_by_text("In view now")).to_be_visible()
    report(status="offline", reason="Connection refused")
    expect(tab.alert).to_contain_text("“door” is offline")
    expect(tab.alert).to_contain_text("Connection refused")
    expect(tab.page.get_by_text("In view now")).to_have_count(0)
    report(status="online")
    expect(tab.page.get_by_text("door: working")).to_be_visible()
    expect(tab.alert).to_have_count(0)
    report(status="offline")
    tab.press("Forget this camera")
    tab.confirm("Forget")
    expect(tab.page.get_by_text("No camera says if it is working")).to_be_visible()


def test_the_feed_catches_up_after_a_lost_connection(tab, sqlite_client, lobby, visit, photos):
    tab.expects_refusals = True
    erased = visit(photos["Alan"][:1])
    visit(photos["Ada"][3:6], id="still-here", ongoing=True)
    tab.page.route("**/face", lambda route: route.abort())
    tab.open(key=sqlite_client.create_key("guard", ["visits"], [lobby.name]).key)
    expect(tab.page.get_by_text("In view now")).to_be_visible()
    tab.page.route("**/v1/**", lambda route: route.abort())
    expect(tab.alert).to_contain_text("Trying again")
    expect(tab.page.get_by_text("In view now")).to_be_hidden()
    visit(photos["Grace"][3:6], "new gate")
    lobby.rename("Ada", "Ada L")
    lobby.visits.erase(erased["id"])
    tab.page.unroute_all()
    expect(tab.page.locator(".visit h3")).to_have_text(["Grace", "Ada L"])
    expect_drawn(tab.page.locator(".visit img"), 2)
    expect(tab.alert).to_have_count(0)
    expect(tab.field("Camera")).to_contain_text("new gate")
    tab.field("Person").fill("ada l")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".visit h3")).to_have_text(["Ada L"])
    expect(tab.page.locator(".visit").get_by_role("button")).to_have_count(0)
