"""The views that show what the server has drawn."""

from playwright.sync_api import expect

from facespan import synthetic


def expect_drawn(images, count):
    expect(images).to_have_count(count)
    for image in images.all():
        expect(image).not_to_have_js_property("naturalWidth", 0)


def test_compare_shows_the_principal_vectors(tab, sqlite_client):
    left, right = synthetic.photos(0, 4), synthetic.photos(0, 4, seed=1)
    tab.open("compare")
    tab.choose(left)
    tab.choose(right, picker=1)
    tab.field("Space").select_option("pixels")
    tab.field("Crop").select_option("aligned")
    tab.press("Compare")
    expect_drawn(tab.page.locator(".pairs img"), 6)
    angles = sqlite_client.compare(left, right, space="pixels", crop="aligned").angles
    captions = [f"Angle {angle:.3f}" for angle in angles[:3]]
    expect(tab.page.locator(".pairs figcaption")).to_have_text(captions)


def test_evaluate_shows_both_plots(tab, calibrated):
    tab.open("galleries", calibrated.name, "evaluate")
    tab.press("Evaluate")
    subjects = calibrated.info().subjects
    expect(tab.heading(f"{subjects} subjects, sets of 4 against 4")).to_be_visible()
    expect_drawn(tab.page.locator(".plot"), 2)


def test_a_slider_redraws_the_face(tab, sqlite_client):
    tab.open("mappers")
    tab.heading("builtin").click()
    tab.choose([synthetic.photo(0)])
    tab.field("Crop").select_option("aligned")
    tab.press("Render")
    sliders = tab.page.get_by_role("slider")
    expect(sliders).to_have_count(len(sqlite_client.mapper().info().nuisances))
    seen = set()
    for key in ("Home", "End"):
        sliders.first.press(key)
        seen.add(tab.page.locator("canvas").first.evaluate("canvas => canvas.toDataURL()"))
    assert len(seen) == 2


def test_a_mapper_is_followed_through_training_and_erased(tab, sqlite_client):
    cases = [(person, light) for person in range(12) for light in (-40, 0, 40)]
    images = {f"{n}.png": synthetic.photo(p, (light, 0)) for n, (p, light) in enumerate(cases)}
    rows = [f"{n}.png,{person},{light}" for n, (person, light) in enumerate(cases)]
    labels = "\n".join(["file,subject,<i>lamp", *rows]).encode()
    tab.open()
    sqlite_client.mapper("lamps?").train(images, labels, crop="aligned")
    tab.link("Mappers").click()
    tab.heading("lamps?").click()
    tab.choose([synthetic.photo(20)])
    tab.field("Crop").select_option("aligned")
    tab.press("Render")
    expect(tab.page.get_by_role("slider", name="<i>lamp")).to_be_visible()
    tab.press("Erase mapper")
    tab.confirm("Erase")
    expect(tab.heading("Mappers")).to_be_visible()
    assert "lamps?" not in [each.mapper for each in sqlite_client.mappers()]
