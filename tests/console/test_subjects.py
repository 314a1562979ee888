import json
import zipfile
from datetime import UTC, datetime

from playwright.sync_api import expect

from facespan import synthetic
from testkit.live import new_gallery
from tests.console.tab import expect_drawn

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


def test_people_and_their_samples_are_shown_as_faces(tab, staff):
    tab.open("galleries", staff.name, "subjects")
    expect_drawn(tab.page.locator(".people img"), 3)
    tab.heading("Grace").click()
    expect_drawn(tab.page.locator(".sample img"), 3)
    expect(tab.page.locator(".sample").first).to_contain_text("quality")


def test_erasing_a_sample_from_a_stale_page_keeps_the_subject(tab, gallery):
    tab.expects_refusals = True
    enrollment = gallery.enroll("Ada", synthetic.photos(0, 3))
    first, second, last = (each.samples[0] for each in enrollment.inputs)
    tab.open("galleries", gallery.name, "subjects", "Ada")
    tab.press(f"Erase picture {first}")
    tab.confirm("Erase")
    expect(tab.page.locator(".sample code")).to_have_text([last, second])
    tab.press(f"Erase picture {last}")
    gallery.erase_sample("Ada", second)
    tab.confirm("Erase")
    expect(tab.alert).to_contain_text("Someone else has changed")
    assert gallery.subject("Ada").samples == 1


def test_an_open_dialog_changes_only_the_person_as_it_showed_them(tab, gallery):
    tab.expects_refusals = True
    for number, name in enumerate(["Noël", "José"]):
        gallery.enroll(name, [synthetic.photo(number)])
    tab.open("galleries", gallery.name, "subjects", "Noël")
    tab.press("Erase person")
    expect(tab.effects).to_contain_text("1 person")
    gallery.rename("Noël", "Noël B")
    gallery.rename("José", "Noël")
    tab.confirm("Erase")
    expect(tab.dialog).to_contain_text("Someone else has changed")
    assert gallery.info().subjects == 2

    tab.confirm("Close and reload")
    tab.press("Consent")
    theirs = datetime(2900, 6, 15, tzinfo=UTC)
    gallery.enroll("Noël", [synthetic.photo(1)], expires_at=theirs)
    tab.confirm("Save")
    expect(tab.dialog).to_contain_text("Someone else has changed")
    assert gallery.subject("Noël").expires_at == theirs


def test_an_erasure_that_is_under_way_does_not_offer_to_be_cancelled(tab, gallery):
    gallery.enroll("Ada", [synthetic.photo(0)])
    tab.open("galleries", gallery.name, "subjects", "Ada")
    tab.press("Erase person")
    expect(tab.effects).to_have_text("This erases 1 person and 1 picture.")
    with tab.holding("DELETE", "**/subjects/Ada"):
        tab.confirm("Erase")
        expect(tab.button("Cancel")).to_be_disabled()
        for _ in range(2):  # A browser lets a page refuse only the first.
            tab.page.keyboard.press("Escape")
        expect(tab.dialog).to_be_visible()
    expect(tab.heading("Nobody is enrolled yet")).to_be_visible()


def test_consent_is_dated_and_the_data_and_the_receipt_are_saved(tab, gallery):
    def saved_by(button):
        with tab.page.expect_download() as download:
            tab.press(button)
        return download.value.path()

    gallery.enroll("Ada", [synthetic.photo(0)], metadata={"badge": 4711})
    gallery.enroll("Grace", [synthetic.photo(1)])
    tab.open("galleries", gallery.name, "subjects")
    tab.field("Find by").fill("4711")
    expect(tab.page.locator(".people h3")).to_have_text(["Ada"])
    tab.heading("Ada").click()
    tab.press("Consent")
    tab.field("Last day").fill("2900-06-15")
    tab.confirm("Save")
    expect(tab.page.get_by_text("Consent ends Jun 15, 2900")).to_be_visible()
    assert gallery.subject("Ada").expires_at.year == 2900
    assert zipfile.is_zipfile(saved_by("Download their data"))
    tab.press("Erase person")
    tab.confirm("Erase")
    assert json.loads(saved_by("Save the receipt").read_text())["samples"] == 1


def test_details_keep_their_types_and_may_have_any_name(tab, gallery):
    gallery.enroll("Ada", [synthetic.photo(0)])
    untouched = {"id": 2**60 + 1, "notes": "two\nlines", "__proto__": [1, {"a": None}]}
    gallery.set_metadata("Ada", untouched | {"constructor": "old", "floor": 1})
    tab.open("galleries", gallery.name, "subjects", "Ada")
    tab.press("Edit details")
    tab.field("Value of constructor").fill("007")
    tab.field("Value of floor").fill("2")
    tab.confirm("Save")
    expect(tab.page.get_by_text("007", exact=True)).to_be_visible()
    assert gallery.subject("Ada").metadata == untouched | {"constructor": "007", "floor": 2}


def test_details_do_not_overwrite_those_of_another_editor(tab, gallery):
    tab.expects_refusals = True
    gallery.enroll("Ada", [synthetic.photo(0)])
    tab.open("galleries", gallery.name, "subjects", "Ada")
    tab.press("Edit details")
    gallery.set_metadata("Ada", {"team": "theirs"})
    tab.field("Name of the detail").fill("team")
    tab.field("Value").fill("mine")
    tab.confirm("Save")
    expect(tab.alert).to_contain_text("Someone else has changed")
    assert gallery.subject("Ada").metadata == {"team": "theirs"}


def test_a_person_is_suspended_reinstated_and_merged(tab, gallery):
    tab.expects_refusals = True
    gallery.enroll("Ada", synthetic.photos(0, 2), metadata={"badge": "12"})
    gallery.enroll("Ada L", synthetic.photos(0, 2, seed=1), metadata={"badge": "34"})
    tab.open("galleries", gallery.name, "subjects", "Ada")
    for action, next_action in [("Suspend", "Reinstate"), ("Reinstate", "Suspend")]:
        tab.press(action)
        tab.confirm(action)
        expect(tab.button(next_action)).to_be_visible()
        assert gallery.subject("Ada").suspended == (action == "Suspend")
    tab.press("Rename")
    tab.field("New name").fill("ada l")
    tab.confirm("Rename")
    expect(tab.effects).to_contain_text("A very similar name")
    tab.confirm("Cancel")

    gallery.suspend("Ada L")
    tab.press("Merge")
    tab.dialog.locator("[name=subject]").fill("ada l")
    tab.field("Name to keep").select_option("Ada")
    tab.confirm_after("Merge", "“12” stays, and “34” is dropped", "Ada becomes suspended")
    expect(tab.heading("4 pictures")).to_be_visible()
    assert [each.subject for each in gallery.subjects()] == ["Ada"]


def test_back_restores_the_search_and_the_page(tab, sqlite_client):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=4)
    names = [f"José {number:03}" for number in range(100)]
    lines = (json.dumps({"subject": name, "vectors": [[1, 2, 3, 4]]}) for name in ["Ada", *names])
    gallery.import_("\n".join(lines).encode())
    tab.open("galleries", gallery.name, "subjects")
    shown = tab.page.locator(".people h3")
    tab.field("Find by").fill("jose")
    expect(shown).to_have_text(names[:48])
    tab.press("Next")
    tab.heading(names[50]).click()
    expect(tab.button("Rename")).to_be_visible()
    tab.page.go_back()
    expect(shown).to_have_text(names[48:96])
    expect(tab.field("Find by")).to_have_value("jose")
    tab.press("Previous")
    expect(shown).to_have_text(names[:48])


def test_the_longest_name_fits_a_phone(tab, gallery):
    name = "W" * 128
    gallery.enroll(name, synthetic.photos(0, 2))
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.open("galleries", gallery.name, "subjects")
    expect(tab.link("Settings")).to_be_in_viewport(ratio=0.99)
    assert tab.fits()
    tab.heading(name).click()
    expect(tab.button("Rename")).to_be_visible()
    assert tab.fits()


def test_details_cannot_be_left_unsaved_behind_another_action(tab, gallery):
    gallery.enroll("Ada", [synthetic.photo(0)])
    gallery.set_metadata("Ada", {"team": "saved"})
    tab.open("galleries", gallery.name, "subjects", "Ada")
    tab.press("Edit details")
    tab.field("Value of team").fill("unsaved")
    expect(tab.page.locator("dialog:modal")).to_be_visible()
    tab.confirm("Cancel")
    tab.press("Edit details")
    expect(tab.field("Value of team")).to_have_value("saved")
