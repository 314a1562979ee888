"""Creating a gallery, and its Settings tab."""

from playwright.sync_api import expect

from facespan import synthetic
from testkit.live import Server


def test_a_gallery_is_made_and_erased_by_keyboard_alone(tab, sqlite_client):
    keyboard = tab.page.keyboard

    def reach(control):
        expect(control).to_be_visible()
        for _ in range(30):
            if control.evaluate("control => control === document.activeElement"):
                break
            keyboard.press("Tab")
        expect(control).to_be_focused()

    def activate(role, name):
        reach(tab.page.get_by_role(role, name=name, exact=True))
        keyboard.press("Enter")

    tab.open()
    activate("button", "New gallery")
    keyboard.type("100% <i>")
    reach(tab.field("Keep faces"))
    keyboard.press("Space")
    reach(tab.page.locator("summary"))
    keyboard.press("Enter")
    reach(tab.field("Method"))
    keyboard.type("pixels")
    activate("button", "Create")
    expect(tab.heading("100% <i>")).to_be_visible()
    info = sqlite_client.gallery("100% <i>").info()
    assert (info.space, info.keep_faces) == ("pixels", True)
    activate("link", "Settings")
    activate("button", "Erase gallery")
    expect(tab.effects).to_have_text("This erases 0 people.")
    activate("button", "Erase")
    expect(tab.heading("Galleries")).to_be_visible()
    assert "100% <i>" not in [each.gallery for each in sqlite_client.galleries()]


def test_a_new_gallery_cannot_change_one_that_exists(tab, gallery):
    tab.expects_refusals = True
    tab.open()
    tab.press("New gallery")
    tab.field("Name").fill(gallery.name)
    tab.unfold()
    tab.field("Erase people after").fill("1")
    tab.confirm("Create")
    expect(tab.alert).to_contain_text("Choose another name")
    assert gallery.info().retention_days is None


def test_the_rate_and_retention_are_changed_listed_and_reset(tab, gallery):
    gallery.enroll("Ada", [synthetic.photo(0)])
    tab.open("galleries", gallery.name, "settings")
    tab.field("Erase people after").fill("0.000000001")
    tab.press("Save")
    expect(tab.effects).to_have_text("This erases 1 person and 1 picture.")
    tab.confirm("Cancel")
    tab.field("False match rate").select_option(label="1 in 100,000")
    tab.field("Erase people after").fill("30")
    tab.field("Erase the faces of visits after").fill("2")
    tab.press("Save")
    expect(tab.dialog).to_contain_text("over 30 days ago is erased")
    expect(tab.dialog).to_contain_text("After 2 days, visits lose their faces")
    assert gallery.info().retention_days is None
    tab.confirm("Save and erase")
    expect(tab.toast).to_contain_text("saved")
    assert gallery.info().visit_face_retention_days == 2
    tab.link("Galleries").click()
    card = tab.page.locator("a.card", has_text=gallery.name)
    expect(card).to_contain_text("1 in 100,000")
    expect(card).to_contain_text("After 30 days")

    tab.page.go_back()
    tab.field("False match rate").select_option("")
    tab.field("Erase people after").fill("")
    tab.press("Save")
    expect(tab.toast).to_have_count(2)
    assert (gallery.info().false_match_rate, gallery.info().retention_days) == (None, None)


def test_a_gallery_that_is_gone_is_explained_without_http_and_not_made_again(tab, gallery):
    tab.expects_refusals = True
    tab.open("galleries", gallery.name, "settings")
    tab.field("Keep faces").check()
    gallery.erase()
    tab.press("Save")
    expect(tab.alert).to_contain_text("not found")
    tab.page.reload()
    expect(tab.alert).to_contain_text("not found")
    expect(tab.alert).not_to_contain_text("PUT")


def test_a_gallery_is_rebuilt_once_the_missing_faces_are_sent(tab, tmp_path, two_models, photos):
    tab.expects_refusals = True
    with Server(tmp_path, models=two_models) as server:
        gallery = server.client.gallery()
        gallery.enroll("Ada", photos["Ada"][:2])
        tab.url = server.url
        tab.open("galleries", gallery.name, "settings")
        expect(tab.page.get_by_text("Only a gallery that keeps faces")).to_be_visible()
        tab.field("Keep faces").check()
        tab.press("Save")
        tab.press("Rebuild")
        expect(tab.alert).to_contain_text("They are pictures of Ada")
        gallery.enroll("Ada", photos["Ada"][:2])
        before = gallery.info().model
        tab.press("Rebuild")
        expect(tab.page.locator("[name=model]")).to_have_value(before)
        assert gallery.info().model != before
