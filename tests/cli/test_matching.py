import pytest
from PIL import Image

from testkit.live import new_gallery

PIXELS = ["--space", "pixels", "--crop", "aligned"]
INVARIANT = ["--space", "invariant", "--crop", "aligned"]


@pytest.fixture(scope="module")
def gallery(sqlite_client, faces):
    gallery = new_gallery(sqlite_client, space="pixels", crop="aligned")
    for folder in (faces / "enroll").iterdir():
        gallery.enroll(folder.name, folder)
    return gallery


def test_identify_names_the_match_and_exits_with_1_for_a_stranger(facespan, gallery, faces):
    lines = facespan("identify", faces / "probe/face-07", "-g", gallery.name, "-k", 2).stdout
    assert [line.split()[0] for line in lines.splitlines()[2:4]] == ["Candidate", "face-07"]
    assert lines.startswith("Match: face-07\nThe chance that a stranger comes this near is ")
    assert "A match needs 1 in 1,000 or less." in lines
    stranger = facespan.json("identify", faces / "probe/stranger", "-g", gallery.name, code=1)
    assert stranger == gallery.identify(faces / "probe/stranger").model_dump(mode="json")
    assert stranger["decision"] == "unknown"


def test_verify_exits_with_0_only_for_a_match(facespan, gallery, faces):
    probe = [faces / "probe/face-07", "-g", gallery.name]
    assert facespan("verify", "face-07", *probe).stdout.startswith("Match")
    assert facespan("verify", "face-08", *probe, code=1).stdout.startswith("No match")


def test_compare_decides_in_pixels_and_draws_the_vectors(facespan, faces, tmp_path):
    sets = [faces / "probe/face-07", faces / "enroll/face-07", *PIXELS]
    assert facespan("compare", *sets).stdout.startswith("Match")
    assert "--max-angle" in facespan("compare", *sets[:2], *INVARIANT, code=1).stdout
    answer = facespan.json("compare", *sets, "--max-angle", 0.1, "--rank", 3, "--pictures", "pv")
    assert len(answer["angles"]) == 3
    with Image.open(tmp_path / "pv" / "1-left.png") as picture:
        assert picture.format == "PNG"


def test_identify_all_says_who_was_seen_where(facespan, sqlite_client, data, models):
    gallery = new_gallery(sqlite_client)
    photos = sorted(min((data / "lfw" / "sets").iterdir()).iterdir())
    gallery.enroll("Ada", photos[1:])
    clip = min((data / "video").glob("grid_*"))
    rows = facespan("identify-all", photos[0], clip, "-g", gallery.name).stdout.splitlines()
    assert rows[1].split()[:2] == ["match", "Ada"]
    assert f"{photos[0].name} at x=" in rows[1]
    assert rows[-1].startswith("unknown")
    assert f"{clip.name} at " in rows[-1]


def test_evaluate_reports_on_a_gallery_and_writes_the_plots(facespan, gallery, tmp_path):
    assert "Rank-1: 100.0%" in facespan("evaluate", "-g", gallery.name, "--draws", 2).stdout
    for plot in "box.svg", "det.svg":
        assert "<svg" in (tmp_path / "evaluation" / plot).read_text()


def test_evaluate_leaves_no_gallery_behind_even_if_it_fails(facespan, sqlite_client, faces):
    before = [each.gallery for each in sqlite_client.galleries()]
    result = facespan.json("evaluate", faces / "probe", *PIXELS, "--draws", 2)
    assert (result["subjects"], result["draws"]) == (21, 2)
    too_many = facespan("evaluate", faces / "probe", *PIXELS, "--enroll-size", 99, code=2)
    assert "--enroll-size" in too_many.stderr
    assert [each.gallery for each in sqlite_client.galleries()] == before
