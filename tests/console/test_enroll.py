import pytest
from playwright.sync_api import expect

from facespan import synthetic
from testkit.live import new_gallery


def test_the_form_is_emptied_for_the_next_person(tab, gallery):
    tab.open("galleries", gallery.name)
    tab.field("Name").fill("<b>x")
    tab.choose(synthetic.photos(0, 3))
    tab.press("Enroll")
    expect(tab.named).to_have_text("<b>x")
    expect(tab.field("Name")).to_have_value("")
    expect(tab.tiles).to_have_count(0)
    assert gallery.subject("<b>x").samples == 3


def test_a_similar_name_is_asked_about_first_and_a_new_consent_is_reported(tab, gallery):
    gallery.enroll("Zoë", [synthetic.photo(0)])
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("zoe")
    tab.choose([synthetic.photo(0)])
    tab.unfold()
    tab.field("Last day").fill("2900-06-15")
    tab.press("Enroll")
    tab.press("It is Zoë")
    expect(tab.verdict).to_contain_text("Consent saved")
    expect(tab.verdict).to_contain_text("Jun 15, 2900")
    assert [(each.subject, each.expires_at.year) for each in gallery.subjects()] == [("Zoë", 2900)]


def test_a_name_that_a_url_would_resolve_is_refused(tab, gallery):
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("..")
    tab.choose([synthetic.photo(0)])
    tab.press("Enroll")
    expect(tab.alert).to_contain_text("A name cannot be")


@pytest.mark.parametrize(("usable", "report"), [(0, "Ada: failed"), (1, "1 file left out")])
def test_the_outcome_is_reported_after_leaving_the_page(tab, gallery, usable, report):
    tab.expects_refusals = True
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("Ada")
    tab.choose([b"not a picture", *synthetic.photos(0, usable)])
    with tab.holding("POST", "**/samples?*"):
        tab.press("Enroll")
        tab.link("Galleries").click()
        expect(tab.heading("Galleries")).to_be_visible()
    expect(tab.toast).to_contain_text(report)


def test_a_face_is_picked_from_a_group_photo_and_another_person_is_doubted(
    tab, sqlite_client, photos, two_people
):
    tab.expects_refusals = True
    gallery = new_gallery(sqlite_client)
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("Alan")
    tab.choose([two_people])
    tab.press("Enroll")
    expect(tab.alert).to_contain_text("Which is Alan?")
    tab.press("Face 2")
    expect(tab.named).to_have_text("Alan")
    assert gallery.identify(photos["Alan"][:3]).subject == "Alan"

    tab.field("Name").fill("Alan")
    tab.choose([photos["Grace"][0], photos["stranger"][0]])
    tab.press("Enroll")
    expect(tab.alert).to_contain_text("does not look like Alan")
    expect(tab.alert).not_to_contain_text("force")
    tab.press("I am sure that it is the same person")
    expect(tab.alert).to_contain_text("more than one person")
    tab.press("Use only person 1")
    tab.press("I am sure that it is the same person")
    expect(tab.verdict).to_contain_text("Pictures added")
    assert gallery.subject("Alan").samples == 2
    expect(tab.page.locator("[name=force]")).not_to_be_checked()


def test_a_suspended_person_is_enrolled_again_only_knowingly(tab, sqlite_client, photos):
    def enroll_as_eve():
        tab.field("Name").fill("Eve")
        tab.choose(photos["Ada"][3:6])
        tab.press("Enroll")

    tab.expects_refusals = True
    gallery = new_gallery(sqlite_client)
    gallery.enroll("Ada", photos["Ada"][:3])
    tab.open(key=sqlite_client.create_key("desk", ["add"], [gallery.name]).key)
    enroll_as_eve()
    expect(tab.alert).to_contain_text("enrolled under another name")
    gallery.suspend("Ada")
    enroll_as_eve()
    expect(tab.alert).to_contain_text("someone who is suspended")
    expect(tab.alert.get_by_role("button")).to_have_count(0)

    tab.open("galleries", gallery.name, "identify")
    tab.choose(photos["Ada"][3:6])
    tab.press("Identify")
    expect(tab.named).to_have_text("Suspended")
    tab.link("Enroll").click()
    enroll_as_eve()
    tab.press("I am sure that this is someone else")
    expect(tab.page.get_by_text("matches the suspended Ada")).to_be_visible()

    gallery.enroll("Grace", photos["Grace"][:1])
    tab.field("Name").fill("Grace")
    tab.choose(photos["Ada"][6:7])
    tab.press("Enroll")
    tab.press("I am sure that it is the same person")
    expect(tab.alert).to_contain_text("This seems to be Ada, who is suspended")
    assert gallery.subject("Grace").samples == 1


def test_a_face_that_was_picked_for_one_name_is_not_enrolled_under_another(
    tab, sqlite_client, two_people
):
    tab.expects_refusals = True
    gallery = new_gallery(sqlite_client)
    tab.open("galleries", gallery.name, "enroll")
    tab.page.route("**/samples?face=*", lambda route: route.abort(), times=1)
    tab.field("Name").fill("Alan")
    tab.choose([two_people])
    tab.press("Enroll")
    tab.press("Face 2")
    expect(tab.alert).to_contain_text("The server did not answer")
    tab.field("Name").fill("Ada")
    tab.press("Enroll")
    expect(tab.alert).to_contain_text("Which is Ada?")
    assert gallery.info().subjects == 0
