import pytest
from playwright.sync_api import expect

from facespan import synthetic
from testkit import files
from testkit.live import new_gallery
from tests.console.tab import FACE, SCENE, expect_drawn, scene


def test_a_match_is_given_in_words_and_faces_with_the_angles_one_click_away(tab, staff, photos):
    probe = photos["Ada"][3:6]
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.open("galleries", staff.name, "identify")
    tab.choose(probe)
    tab.press("Identify")
    expect(tab.named).to_have_text("Ada")
    expect(tab.named).to_be_in_viewport()
    expect(tab.verdict).to_contain_text("Very strong match")
    expect(tab.page.get_by_text("Analysis")).to_be_visible()
    expect_drawn(tab.verdict.locator("img"), 2)
    best = staff.identify(probe).candidates[0]
    angle = tab.page.get_by_text(f"{best.angle:.3f}", exact=True)
    expect(angle).to_be_hidden()
    tab.unfold("Show the numbers")
    expect(angle).to_be_visible()
    assert tab.fits()


def test_a_narrow_match_is_worded_unlike_a_sure_one(tab):
    tab.open()
    words = tab.page.evaluate(
        """async () => {
            const { strengthOf } = await import("./console/parts/certainty.js");
            return [1e-9, 5e-5, 9e-4, 0.05].map((chance) => strengthOf(chance)[0]);
        }"""
    )
    assert words == ["Very strong match", "Strong match", "Likely match", "Weak match"]


def test_a_stranger_is_shown_no_names(tab, staff, photos):
    tab.open("galleries", staff.name, "identify")
    tab.choose(photos["stranger"][:2])
    tab.press("Identify")
    expect(tab.named).to_have_text("Not recognised")
    shown = tab.page.locator(".outcome").inner_text()
    assert not any(name in shown for name in ("Ada", "Grace", "Alan"))
    expect(tab.page.locator(".outcome .good")).to_have_count(0)


def test_a_tie_and_a_print_name_nobody_and_say_why(tab, sqlite_client, photos, data):
    gallery = new_gallery(sqlite_client)
    for name in ("Ada", "Ada L"):
        gallery.enroll(name, photos["Ada"][:3])
    tab.open("galleries", gallery.name, "identify")
    tab.choose(photos["Ada"][3:6])
    tab.press("Identify")
    expect(tab.named).to_have_text("Cannot tell who")
    expect(tab.page.get_by_text("It could be").get_by_role("link")).to_have_count(2)
    gallery.create(liveness=True)
    tab.choose([(data / "webcam/print/0001/sitting02_g00_p01.mp4").read_bytes()], kind="video/mp4")
    tab.press("Identify")
    expect(tab.named).to_have_text("Printed photo")


def test_a_clip_of_a_stranger_and_then_a_subject_shows_the_face_that_matched(tab, staff, photos):
    def frames(photo, count):
        return [files.scene((320, 320), (photo, 2 * step, 20, 250)) for step in range(count)]

    film = frames(photos["stranger"][0], 10) + frames(photos["Ada"][3], 30)
    clip = files.clip(film, "avi", "mjpeg")  # No browser can show it.
    (report,) = staff.identify([clip], crops=True).inputs
    tab.open("galleries", staff.name, "identify")
    tab.choose([clip], kind="video/avi")
    tab.press("Identify")
    expect(tab.named).to_have_text("Ada")
    for place, crop in [
        (".verdict-faces > .face img", report.crop),
        (".tile .crops img", report.crop),
        (".outcome .notice img", report.others[0].crop),
    ]:
        expect(tab.page.locator(place)).to_be_visible()
        expect(tab.page.locator(place)).to_have_attribute("src", f"data:image/jpeg;base64,{crop}")
    expect(tab.page.locator(".outcome .notice")).to_contain_text("Someone else")
    expect(tab.tiles).not_to_contain_text("faces")

    tab.press("Identify everyone")
    expect(tab.heading("2 people seen, 1 recognised")).to_be_visible()
    expect(tab.page.locator(".tile .crops .tag")).to_have_text(["1", "2"])
    tab.field("One person").check()
    expect(tab.verdict).to_have_count(0)


def test_a_refused_set_is_sorted_by_person_and_none_of_it_is_used(tab, staff, photos):
    tab.expects_refusals = True
    tab.open("galleries", staff.name, "identify")
    tab.choose([*photos["Grace"][3:5], *photos["Alan"][3:5]])
    tab.press("Identify")
    expect(tab.statuses).to_have_text(["Not used"] * 4)
    expect_drawn(tab.alert.locator("img"), 4)
    tab.press("Use only person 1")
    expect(tab.named).to_have_text("Grace")
    expect(tab.statuses).to_have_text(["Used"] * 2)


def test_a_group_photo_is_offered_everyone(tab, staff, two_people):
    tab.expects_refusals = True
    tab.open("galleries", staff.name, "identify")
    tab.choose([two_people])
    tab.press("Identify")
    expect(tab.alert).to_contain_text("more than one person")
    tab.press("Identify everyone")
    expect(tab.named).to_have_count(2)
    assert sorted(tab.named.all_inner_texts()) == ["Ada", "Alan"]


def test_a_late_answer_leaves_the_boxes_of_a_newer_one(tab, staff, two_people):
    tab.expects_refusals = True
    tab.open("galleries", staff.name, "identify")
    tab.choose([two_people])
    with tab.holding("POST", "**/identify?*"):
        tab.press("Identify")
        tab.field("Everyone").check()
        tab.press("Identify")
        expect(tab.named).to_have_count(2)
    tab.page.wait_for_timeout(200)  # For the answer to be ignored.
    expect(tab.page.locator(".box .tag")).to_have_text(["1", "2"])


def test_a_threshold_of_ones_own_stays_in_sight_and_a_change_removes_the_answer(tab, gallery):
    gallery.enroll("Ada", synthetic.photos(0, 6))
    tab.open("galleries", gallery.name, "identify")
    tab.choose(synthetic.photos(0, 4, seed=1))
    tab.press("Identify")
    expect(tab.verdict).to_be_visible()
    tab.unfold()
    tab.field("largest angle").fill("0.1")
    expect(tab.verdict).to_have_count(0)
    tab.unfold()
    expect(tab.page.get_by_text("largest angle: 0.1")).to_be_visible()
    tab.press("Identify")
    expect(tab.named).to_have_text("Ada")
    expect(tab.verdict).to_contain_text("your own threshold")


def test_a_refused_option_is_named_by_its_label(tab, calibrated):
    tab.expects_refusals = True
    tab.open("galleries", calibrated.name, "identify")
    tab.choose([synthetic.photo(0)])
    tab.unfold()
    tab.field("Candidates to list").fill("5000")
    tab.unfold()
    tab.press("Identify")
    expect(tab.alert).to_contain_text("Candidates to list: ")
    expect(tab.alert).not_to_contain_text("top_k")
    expect(tab.field("Candidates to list")).to_be_visible()


@pytest.mark.usefixtures("models")
def test_boxes_lie_on_the_faces_of_a_photo_stored_sideways(tab, sqlite_client):
    corners = {0: (40, 30), 1: (340, 110)}
    gallery = new_gallery(sqlite_client)
    gallery.enroll("Ada", [scene({0: (200, 70)})])
    tab.open("galleries", gallery.name, "identify")
    tab.field("Everyone").check()
    tab.choose([scene(corners, orientation=6)])
    tab.press("Identify")
    expect_drawn(tab.verdict.locator("img"), 2)

    expect(tab.page.locator(".tile .picture")).to_have_css("--across", str(SCENE[0]))
    picture = tab.page.locator(".tile .picture img").bounding_box()
    scale = SCENE[0] / picture["width"]
    boxes = [box.bounding_box() for box in tab.page.locator(".box").all()]
    boxes.sort(key=lambda box: box["x"])
    for box, (x, y) in zip(boxes, corners.values(), strict=True):
        across = scale * (box["x"] + box["width"] / 2 - picture["x"])
        down = scale * (box["y"] + box["height"] / 2 - picture["y"])
        assert (across, down) == pytest.approx((x + FACE[0] / 2, y + FACE[1] / 2), abs=12)
