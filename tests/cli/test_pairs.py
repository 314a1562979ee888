import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from facespan.cli.pairs.lists import read_pairs
from facespan.cli.pairs.roc import roc
from facespan.errors import Invalid
from testkit.files import people


def test_pairs_of_sets_get_the_angles_of_compare(facespan, sqlite_client, data, models, tmp_path):
    first, second = people(data, 2)
    (tmp_path / "blank.png").write_bytes(b"")
    sides = [(first[:3], first[3:5], 1), (first[:3], [second[0].parent], 0)]
    sides.append((first[:1], [tmp_path / "blank.png"], 1))
    rows = [f"{'|'.join(map(str, a))},{'|'.join(map(str, b))},{same}" for a, b, same in sides]
    (tmp_path / "pairs.csv").write_text("\n".join(["left,right,same", *rows]))
    answer = facespan.json("compare", "--pairs", "pairs.csv", "--out", "scores.csv")
    for (left, right, _), score in zip(sides[:2], answer["pairs"], strict=False):
        expected = sqlite_client.compare(left, right)
        assert score["angle"] == pytest.approx(expected.angles[0], abs=1e-3)
        assert score["decision"] == expected.decision
    assert (answer["pairs"][2]["angle"], answer["roc"]["auc"]) == (None, 0.5)
    assert len((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()) == 4


@pytest.fixture
def images(tmp_path):
    for name in ["Ada/Ada_0001.jpg", "Ada/Ada_0002.png", "singles/Bo_Li_0012.jpg"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def listed(images, text):
    (images / "list").write_text(text, "utf-8")
    return read_pairs(images / "list", images)


def test_lfws_layout_is_read_with_its_folds(images):
    rows = "Ada\t1\t2\r\nAda\t2\tBo_Li\t12\r\n"
    found = listed(images, "\ufeff2\t1\r\n" + 2 * rows)
    assert (found.folds, [pair.same for pair in found.pairs]) == (2, [True, False] * 2)
    assert found.pairs[1].right.files == (images / "singles/Bo_Li_0012.jpg",)
    assert listed(images, "10\t300\n" + rows).folds == listed(images, "1\n" + rows).folds == 1


def test_a_csv_is_read_as_people_type_it(images):
    (pair,) = listed(images, "Same;Left;Right\n\nYES;ada;Singles\\bo_li_0012.JPG\n").pairs
    assert (pair.same, len(pair.left.files), len(pair.right.files)) == (True, 2, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left,right,same\nAda,Eve,0", "Row 2 .* 'Eve' is not in"),
        ("left,right,same\nAda,Ada,maybe", "Row 2 .* Use 1"),
        ("1\nAda 1 2\nAda 1 3", "Row 3 .* 'Ada_0003' is not in"),
        ("1\nAda one 2", "Row 2 .* NAME N1 N2"),
    ],
)
def test_a_fault_in_the_list_is_named(images, text, message):
    with pytest.raises(Invalid, match=message):
        listed(images, text)


def test_the_roc_figures_are_those_of_two_normal_distributions():
    random = np.random.default_rng(0)
    same = random.random(20_000) < 0.5
    angles = random.normal(np.where(same, 0.8, 1.0), 0.1).round(3)
    figures = roc(angles, same, folds=10)
    pairs = same.sum() * (~same).sum()
    assert figures.auc == pytest.approx(mannwhitneyu(angles[~same], angles[same])[0] / pairs)
    assert figures.equal_error_rate == pytest.approx(0.1587, abs=0.01)
    assert figures.accuracy == pytest.approx(1 - 0.1587, abs=0.01)
    assert figures.points[0].true_match_rate == pytest.approx(0.764, abs=0.02)
