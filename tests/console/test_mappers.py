from functools import partial

import numpy as np
from playwright.sync_api import expect

from facespan import synthetic
from testkit.live import new_gallery


def test_a_slider_redraws_the_face(tab, sqlite_client):
    tab.open("mappers")
    tab.heading("builtin").click()
    tab.choose([synthetic.photo(0)])
    tab.page.locator("[name=crop]").select_option("aligned")
    tab.press("Render")
    sliders = tab.page.get_by_role("slider")
    expect(sliders).to_have_count(len(sqlite_client.mapper().info().nuisances))
    seen = set()
    for key in ("Home", "End"):
        sliders.first.press(key)
        seen.add(tab.page.locator("canvas").first.evaluate("canvas => canvas.toDataURL()"))
    assert len(seen) == 2


def test_training_is_followed_through_a_failed_request(tab, sqlite_client):
    tab.expects_refusals = True
    ready = sqlite_client.mapper().info().model_dump(mode="json")
    training = ready | {"status": "training", "progress": 0.5}
    tab.open()
    for place, as_answer, done in [
        (["mappers"], lambda info: {"mappers": [info]}, tab.page.get_by_text("Ready").first),
        (["mappers", "builtin"], lambda info: info, tab.button("Render")),
    ]:
        pattern = f"**/v1/{'/'.join(place)}"
        tab.page.route(pattern, partial(answer_with, as_answer(training)))
        tab.go(*place)
        expect(tab.page.get_by_text("Training", exact=True)).to_be_visible()
        tab.page.route(pattern, lambda route: route.abort())
        expect(tab.alert).to_contain_text("Trying again")
        tab.page.unroute(pattern)
        expect(done).to_be_visible()
        expect(tab.alert).to_have_count(0)


def answer_with(content, route):
    route.fulfill(json=content)


def test_a_mapper_is_used_with_the_crop_that_it_was_trained_on(tab, sqlite_client):
    cases = [(person, light) for person in range(12) for light in (-40, 0, 40)]
    images = {f"{n}.png": synthetic.photo(p, (light, 0)) for n, (p, light) in enumerate(cases)}
    rows = [f"{n}.png,{person},{light}" for n, (person, light) in enumerate(cases)]
    labels = "\n".join(["file,subject,<i>lamp", *rows]).encode()
    sqlite_client.mapper("lamps?").train(images, labels, crop="aligned")
    tab.open("mappers", "lamps?")
    tab.choose([synthetic.photo(20)])
    expect(tab.page.locator("[name=crop]")).to_have_value("aligned")
    tab.press("Render")
    expect(tab.page.get_by_role("slider", name="<i>lamp")).to_be_visible()

    tab.link("Galleries").click()
    tab.press("New gallery")
    tab.field("Name").fill("rig")
    tab.unfold()
    tab.field("Method").select_option("invariant")
    tab.page.locator("[name=mapper]").select_option("lamps?")
    tab.confirm("Create")
    expect(tab.heading("rig")).to_be_visible()
    assert sqlite_client.gallery("rig").info().crop == "aligned"
    sqlite_client.gallery("rig").erase()

    tab.go("mappers", "lamps?")
    tab.press("Erase mapper")
    tab.confirm("Erase")
    expect(tab.heading("Mappers")).to_be_visible()
    assert "lamps?" not in [each.mapper for each in sqlite_client.mappers()]


def test_a_mapper_on_vectors_shows_its_metrics_and_cannot_render(tab, sqlite_client):
    gallery, rng = new_gallery(sqlite_client), np.random.default_rng(0)
    for person, face in enumerate(rng.normal(size=(15, 128))):
        gallery.enroll(f"p{person}", face + rng.normal(0, 0.5, (2, 128)))
    mapper = sqlite_client.mapper("doors").train_on_gallery(gallery.name)
    tab.open("mappers", "doors")
    expect(tab.heading("On the vectors of sface")).to_be_visible()
    expect(tab.heading("On people held out of training")).to_be_visible()
    expect(tab.button("Render")).to_have_count(0)
    mapper.erase()
