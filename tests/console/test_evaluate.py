from playwright.sync_api import expect

from facespan import synthetic
from testkit.live import new_gallery
from tests.console.tab import expect_drawn


def test_the_result_gives_the_gallerys_own_rate_and_folds_the_plots_away(tab, calibrated):
    tab.open("galleries", calibrated.name, "evaluate")
    tab.press("Evaluate")
    misses = calibrated.evaluate().at_own_rate.identify.misses
    expect(tab.page.locator(".lead")).to_be_visible()
    expect(tab.page.locator("dd").first).to_contain_text(f"{misses.count} of {misses.trials} tries")
    expect(tab.page.locator(".plot").first).to_be_hidden()
    tab.unfold("Show the numbers")
    expect_drawn(tab.page.locator(".plot"), 2)


def test_a_gallery_of_two_is_told_what_it_needs(tab, gallery):
    for person in range(2):
        gallery.enroll(f"person {person}", [synthetic.photo(person)])
    evaluation = gallery.evaluate()
    tab.open("galleries", gallery.name, "evaluate")
    tab.press("Evaluate")
    expect(tab.page.locator(".lead")).to_contain_text(str(evaluation.needs.subjects))
    expect(tab.page.locator("table")).to_have_count(0)


def test_suspects_are_seen_and_fixed_from_their_rows_also_after_back(tab, sqlite_client, photos):
    gallery = new_gallery(sqlite_client, keep_faces=True)
    for name in ("Ada", "Grace", "Alan"):
        gallery.enroll(name, photos[name][:4])
    gallery.enroll("Alan T", photos["Alan"][4:7])
    (misfiled,) = gallery.enroll("Ada", photos["Grace"][4:5], force=True).inputs[0].samples
    tab.open("galleries", gallery.name, "evaluate")
    tab.press("Evaluate")
    rows = tab.page.locator(".suspects > li")
    expect(rows).to_contain_text(["A picture of Ada looks like Grace", "look like one person"])
    expect_drawn(rows.first.locator("img"), 2)

    tab.link("See all their pictures").click()
    expect(tab.page.locator(".sample").first).to_contain_text(misfiled)
    expect(tab.page.locator(".sample .badge")).to_have_text(["Someone else?"])
    tab.page.go_back()
    tab.press(f"Move picture {misfiled}")
    tab.confirm("Move")
    expect(rows).to_have_count(1)
    assert misfiled in [each.id for each in gallery.subject("Grace").sample_details]
    tab.press("Merge")
    expect(tab.effects).to_contain_text("Alan stays")
    tab.confirm("Merge")
    expect(rows).to_have_count(0)
    assert gallery.info().subjects == 3
