import pytest
from playwright.sync_api import expect

from facespan import synthetic
from tests.conftest import new_gallery
from tests.console.tab import FACE, SCENE, scene


def save(folder, pictures):
    folder.mkdir(parents=True)
    for number, picture in enumerate(pictures):
        (folder / f"{number}.png").write_bytes(picture)
    return folder


def test_a_subject_is_enrolled_identified_and_erased(tab, calibrated, tmp_path):
    probe = synthetic.photos(0, 4, seed=1)
    tab.open()
    tab.page.get_by_role("link", name=calibrated.name).click()
    tab.link("Enroll").click()
    tab.field("Name").fill("<b>x")
    tab.drop(*save(tmp_path / "x", synthetic.photos(0, 8)).iterdir())
    expect(tab.page.get_by_text("8 files")).to_be_visible()
    tab.press("Enroll")
    expect(tab.heading("Enrolled <b>x")).to_be_visible()
    expect(tab.statuses).to_have_text(["Used"] * 8)

    tab.link("Identify").click()
    tab.choose(probe)
    tab.press("Identify")
    expect(tab.decision).to_have_text("<b>xMatch")
    best = calibrated.identify(probe).candidates[0]
    numbers = tab.page.locator(".angles .numbers")
    expect(numbers).to_have_count(5)
    expect(numbers.first).to_have_text(f"{best.angle:.3f} ≤ {best.threshold:.3f}")
    expect(tab.page.locator("b")).to_have_count(0)

    tab.link("<b>x").click()
    tab.press("Erase subject")
    tab.confirm("Erase")
    expect(tab.link("person 1")).to_be_visible()
    expect(tab.link("<b>x")).to_have_count(0)

    tab.link("Identify").click()
    tab.choose(probe)
    tab.press("Identify")
    expect(tab.decision).to_contain_text("Unknown")
    assert "<b>x" not in [each.subject for each in calibrated.subjects()]


def test_a_name_does_not_stay_beside_new_pictures(tab, calibrated):
    tab.open("galleries", calibrated.name, "identify")
    tab.choose(synthetic.photos(1, 4, seed=1))
    tab.press("Identify")
    expect(tab.decision).to_have_text("person 1Match")
    tab.choose(synthetic.photos(2, 3, seed=1))
    expect(tab.page.locator(".tile")).to_have_count(3)
    expect(tab.decision).to_have_count(0)


def test_a_small_gallery_is_uncalibrated_until_an_angle_is_given(tab, gallery):
    gallery.enroll("Ada", synthetic.photos(0, 6))
    tab.open("galleries", gallery.name, "identify")
    tab.choose(synthetic.photos(0, 4, seed=1))
    tab.press("Identify")
    expect(tab.decision).to_contain_text("Uncalibrated")
    tab.page.get_by_text("Options", exact=True).click()
    tab.field("largest angle").fill("0.1")
    tab.press("Identify")
    expect(tab.decision).to_have_text("AdaMatch")


def test_one_folder_is_a_set_and_a_folder_of_folders_is_not(tab, gallery, tmp_path):
    ada = save(tmp_path / "people" / "Ada", synthetic.photos(0, 3))
    save(tmp_path / "people" / "Grace", synthetic.photos(1, 3))
    (ada / ".DS_Store").touch()
    tab.open("galleries", gallery.name, "enroll")
    tab.drop(tmp_path / "people")
    expect(tab.alert).to_contain_text("2 folders")
    tab.drop(ada)
    expect(tab.page.locator(".file-name")).to_have_text(["0.png", "1.png", "2.png"])
    expect(tab.alert).to_have_count(0)


def test_each_file_gets_its_status_even_in_a_refused_set(tab, gallery):
    tab.expects_refusals = True
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("Ada")
    tab.choose([b"not a picture"])
    tab.press("Enroll")
    expect(tab.alert).to_be_visible()
    expect(tab.statuses).to_have_text(["Unreadable"])
    tab.choose([synthetic.photo(0)] * 2)
    tab.press("Enroll")
    expect(tab.statuses).to_have_text(["Unreadable", "Used", "Duplicate"])


@pytest.mark.usefixtures("models")
def test_boxes_lie_on_the_faces_of_a_photo_stored_sideways(tab, sqlite_client):
    corners = {0: (40, 30), 1: (340, 110)}
    gallery = new_gallery(sqlite_client)
    gallery.enroll("Ada", [scene({0: (200, 70)})])
    tab.open("galleries", gallery.name, "identify")
    tab.field("Everyone").check()
    tab.choose([scene(corners, orientation=6)])
    tab.press("Identify")
    expect(tab.decision).to_have_count(2)
    expect(tab.page.locator(".close-up img")).to_have_count(2)

    expect(tab.page.locator(".tile .picture")).to_have_css("--across", str(SCENE[0]))
    picture = tab.page.locator(".tile img").bounding_box()
    scale = SCENE[0] / picture["width"]
    boxes = [box.bounding_box() for box in tab.page.locator(".box").all()]
    boxes.sort(key=lambda box: box["x"])
    for box, (x, y) in zip(boxes, corners.values(), strict=True):
        across = scale * (box["x"] + box["width"] / 2 - picture["x"])
        down = scale * (box["y"] + box["height"] / 2 - picture["y"])
        assert (across, down) == pytest.approx((x + FACE[0] / 2, y + FACE[1] / 2), abs=12)


@pytest.mark.usefixtures("models")
def test_a_burst_from_the_camera_is_enrolled(tab, sqlite_client):
    gallery = new_gallery(sqlite_client)
    tab.page.context.grant_permissions(["camera"])
    tab.open("galleries", gallery.name, "enroll")
    tab.field("Name").fill("Ada")
    tab.press("Use camera")
    video = tab.page.locator("video").element_handle()
    tab.confirm("Take 5 pictures")
    expect(tab.page.locator(".tile")).to_have_count(5)
    tab.press("Enroll")
    expect(tab.heading("Enrolled Ada")).to_be_visible()
    assert gallery.identify([scene({0: (100, 50)})]).subject == "Ada"
    assert not video.evaluate("video => video.srcObject.active")


def test_a_refused_camera_says_what_to_do(tab, gallery):
    tab.page.context.grant_permissions([])
    tab.open("galleries", gallery.name, "enroll")
    tab.press("Use camera")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Allow this site to use the camera")
