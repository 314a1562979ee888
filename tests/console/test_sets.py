"""Giving a set: by file, by folder and by camera."""

import json
import re
from importlib import resources

import pytest
from playwright.sync_api import expect

from facespan import clutter, synthetic
from testkit.live import new_gallery
from tests.console.tab import scene


def save(folder, pictures):
    folder.mkdir(parents=True)
    for number, picture in enumerate(pictures):
        (folder / f"{number}.png").write_bytes(picture)
    return folder


def test_one_folder_is_a_set_and_a_folder_of_folders_is_not(tab, gallery, tmp_path):
    ada = save(tmp_path / "people" / "Ada", synthetic.photos(0, 3))
    save(tmp_path / "people" / "Grace", synthetic.photos(1, 3))
    (ada / ".DS_Store").touch()
    save(ada / "@eaDir", synthetic.photos(0, 1))
    tab.open("galleries", gallery.name, "enroll")
    tab.drop(tmp_path / "people")
    expect(tab.alert).to_contain_text("2 folders")
    tab.drop(ada)
    expect(tab.page.locator(".file-name")).to_have_text(["0.png", "1.png", "2.png"])
    expect(tab.alert).to_have_count(0)


def test_the_console_skips_the_same_clutter_as_the_client():
    script = resources.files("facespan").joinpath("console/sets/clutter.js").read_text()
    (listed,) = re.findall(r"new Set\((.*?)\);", script, re.DOTALL)
    assert set(map(json.loads, re.findall(r'".*?"', listed))) == clutter.NAMES


def test_each_file_gets_its_status_even_in_a_refused_set(tab, gallery):
    tab.expects_refusals = True
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("Ada")
    tab.choose([b"not a picture"])
    tab.press("Enroll")
    expect(tab.alert).to_be_visible()
    expect(tab.statuses).to_have_text(["Unreadable"])
    tab.press("Add to these")
    tab.choose([synthetic.photo(0)] * 2)
    tab.press("Enroll")
    expect(tab.page.locator(".left-out .badge")).to_have_text(["Unreadable", "Repeated"])


def test_files_after_an_answer_start_a_new_set_even_if_one_was_removed(tab, calibrated):
    tab.open("galleries", calibrated.name, "identify")
    tab.choose([*synthetic.photos(1, 4, seed=1), b"not a picture"])
    tab.press("Identify")
    expect(tab.named).to_have_text("person 1")
    tab.press("Remove 4.png")
    expect(tab.verdict).to_have_count(0)
    tab.choose([synthetic.photo(40)])
    expect(tab.tiles).to_have_count(1)


def test_files_after_a_failed_request_start_a_new_set(tab, calibrated):
    tab.expects_refusals = True
    tab.open("galleries", calibrated.name, "identify")
    tab.page.route("**/identify?*", lambda route: route.abort())
    tab.choose(synthetic.photos(1, 4, seed=1))
    tab.press("Identify")
    expect(tab.alert).to_contain_text("The server did not answer")
    tab.choose([synthetic.photo(40)])
    expect(tab.tiles).to_have_count(1)


def test_files_dropped_during_a_request_stay_and_its_answer_is_not_shown(tab, calibrated, tmp_path):
    tab.open("galleries", calibrated.name, "identify")
    tab.choose(synthetic.photos(1, 4, seed=1))
    with tab.holding("POST", "**/identify?*"):
        tab.press("Identify")
        tab.drop(save(tmp_path / "next", synthetic.photos(2, 3, seed=1)))
        expect(tab.tiles).to_have_count(3)
    tab.page.wait_for_timeout(200)  # For the answer to be ignored.
    expect(tab.verdict).to_have_count(0)
    expect(tab.statuses).to_have_count(0)
    tab.press("Identify")
    expect(tab.named).to_have_text("person 2")


@pytest.mark.usefixtures("models")
def test_a_burst_from_either_lens_is_enrolled(tab, sqlite_client):
    gallery = new_gallery(sqlite_client)
    tab.page.context.grant_permissions(["camera"])
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("Ada")
    tab.press("Use camera")
    tab.confirm("Take pictures instead")
    video = tab.page.locator("video.viewfinder").element_handle()
    lens = "video => video.srcObject.getVideoTracks()[0].getConstraints().facingMode"
    for switch, expected in [("Use rear camera", "environment"), ("Use front camera", "user")]:
        expect(tab.button("Take 5 pictures")).to_be_enabled()
        previous = video.evaluate_handle("video => video.srcObject")
        tab.confirm(switch)
        expect(tab.button("Take 5 pictures")).to_be_enabled()
        assert video.evaluate(lens) == expected
        assert not previous.evaluate("stream => stream.active")
    tab.confirm("Take 5 pictures")
    expect(tab.tiles).to_have_count(5)
    tab.press("Enroll")
    expect(tab.verdict).to_contain_text("Enrolled")
    assert gallery.identify([scene({0: (100, 50)})]).subject == "Ada"
    assert not video.evaluate("video => video.srcObject.active")


def test_a_refused_camera_says_what_to_do(tab, gallery):
    tab.page.context.grant_permissions([])
    tab.open("galleries", gallery.name, "enroll")
    tab.press("Use camera")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Allow this site to use the camera")
