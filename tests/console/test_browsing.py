import json

from playwright.sync_api import expect

from facespan import synthetic
from tests.conftest import new_gallery

NAMES = ["<b>x", "a?b", "100%", "李明", "a#b", "a\\b", "O'Neil", "`x`"]


def test_names_stay_text_through_renames_and_reloads(tab, gallery):
    gallery.enroll("Ada", synthetic.photos(0, 2))
    tab.open("galleries", gallery.name, "subjects", "Ada")
    for name in NAMES:
        tab.press("Rename")
        tab.field("New name").fill(name)
        tab.confirm("Rename")
        expect(tab.heading(name)).to_be_visible()
        assert [each.subject for each in gallery.subjects()] == [name]
    tab.page.reload()
    expect(tab.heading(NAMES[-1])).to_be_visible()


def test_a_name_that_a_url_would_resolve_is_refused(tab, gallery):
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("..")
    tab.choose([synthetic.photo(0)])
    tab.press("Enroll")
    expect(tab.alert).to_contain_text("The name is not valid")


def test_a_subject_goes_with_its_last_sample(tab, gallery):
    first, last = (each.samples[0] for each in gallery.enroll("Ada", synthetic.photos(0, 2)).inputs)
    tab.open("galleries", gallery.name, "subjects", "Ada")
    tab.press(f"Erase sample {first}")
    tab.confirm("Erase")
    expect(tab.page.locator("td code")).to_have_text([last])
    tab.press(f"Erase sample {last}")
    expect(tab.page.get_by_role("dialog")).to_contain_text("the subject goes too")
    tab.confirm("Erase")
    expect(tab.heading("No subjects yet")).to_be_visible()


def test_metadata_keeps_a_long_number_through_an_edit(tab, gallery):
    gallery.enroll("Ada", [synthetic.photo(0)])
    gallery.set_metadata("Ada", {"id": 2**60 + 1, "team": "old"})
    tab.open("galleries", gallery.name, "subjects", "Ada")
    editor = tab.field("A JSON object")
    editor.fill(editor.input_value().replace("old", "new"))
    tab.press("Save")
    expect(tab.page.get_by_text("Saved.")).to_be_visible()
    assert gallery.subject("Ada").metadata == {"id": 2**60 + 1, "team": "new"}


def test_a_large_gallery_is_paged_and_searched(tab, sqlite_client):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=4)
    names = [*(f"person {number}" for number in range(1100)), "José"]
    lines = (json.dumps({"subject": name, "vectors": [[1, 2, 3, 4]]}) for name in names)
    gallery.import_("\n".join(lines).encode())
    tab.open("galleries", gallery.name)
    shown = tab.page.locator("td a")
    expect(shown).to_have_text(names[:50])
    tab.press("Next")
    expect(shown).to_have_text(names[50:100])
    tab.press("Previous")
    expect(shown).to_have_text(names[:50])
    tab.field("Find by name").fill("jose")
    expect(shown).to_have_text(["José"])


def test_a_gallery_is_made_and_erased_by_keyboard_alone(tab, sqlite_client):
    keyboard = tab.page.keyboard

    def reach(control):
        expect(control).to_be_visible()
        for _ in range(20):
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
    reach(tab.field("Space"))
    keyboard.type("pixels")
    activate("button", "Create")
    expect(tab.heading("100% <i>")).to_be_visible()
    assert sqlite_client.gallery("100% <i>").info().space == "pixels"
    for step in [("link", "Settings"), ("button", "Erase gallery"), ("button", "Erase")]:
        activate(*step)
    expect(tab.heading("Galleries")).to_be_visible()
    assert "100% <i>" not in [each.gallery for each in sqlite_client.galleries()]


def test_a_new_gallery_cannot_change_one_that_exists(tab, sqlite_client):
    gallery = new_gallery(sqlite_client)
    tab.open()
    tab.press("New gallery")
    tab.field("Name").fill(gallery.name)
    tab.page.get_by_text("Options").click()
    tab.field("Retention").fill("1")
    tab.confirm("Create")
    expect(tab.alert).to_contain_text("has this name already")
    assert gallery.info().retention_days is None


def test_the_longest_name_fits_a_phone(tab, gallery):
    name = "W" * 128
    gallery.enroll(name, synthetic.photos(0, 2))
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.open("galleries", gallery.name, "subjects")
    expect(tab.link("Settings")).to_be_in_viewport(ratio=0.99)
    assert tab.fits()
    tab.link(name).click()
    expect(tab.heading(name)).to_be_visible()
    assert tab.fits()
