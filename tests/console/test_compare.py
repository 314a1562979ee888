from playwright.sync_api import expect

from facespan import synthetic
from tests.console.tab import expect_drawn


def test_two_sets_are_compared_in_words(tab, photos):
    tab.open("compare")
    tab.choose(photos["Ada"][:2])
    for name, answer in [("Ada", "The same person"), ("Grace", "Not shown to be the same person")]:
        tab.choose(photos[name][3:5], picker=1)
        tab.press("Compare")
        expect(tab.named).to_have_text(answer)
        expect_drawn(tab.verdict.locator("img"), 2)


def test_pixels_obeys_the_rate_and_shows_the_principal_vectors(tab, sqlite_client):
    left, right = synthetic.photos(0, 4), synthetic.photos(0, 4, seed=1)
    tab.open("compare")
    tab.choose(left)
    tab.choose(right, picker=1)
    tab.unfold()
    tab.field("Method").select_option("pixels")
    tab.page.locator("[name=crop]").select_option("aligned")
    tab.field("False match rate").select_option(label="1 in 100")
    tab.press("Compare")
    expect_drawn(tab.page.locator(".pairs img"), 6)
    options = {"space": "pixels", "crop": "aligned", "false_match_rate": 0.01}
    expected = sqlite_client.compare(left, right, **options)
    captions = [f"Angle {angle:.3f}" for angle in expected.angles[:3]]
    expect(tab.page.locator(".pairs figcaption")).to_have_text(captions)
    expect(tab.page.locator("tbody tr").first).to_contain_text(f"{expected.threshold:.3f}")
