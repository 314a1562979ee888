from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from facespan.client import Vectors
from facespan.errors import Invalid
from facespan.service.evaluation.evaluate import MAX_IN_TRIAL
from facespan.service.evaluation.examined import MAX_EXAMINED
from testkit.live import new_gallery
from testkit.vectors import DIMENSION, lines, person
from tests.decisions.test_screening import faces

SVG = "{http://www.w3.org/2000/svg}"


def people(count, photos=6):
    return {f"p{number}": person(number, photos) for number in range(count)}


def given(samples):
    return Vectors(samples.vectors, qualities=samples.qualities.tolist())


def test_a_clean_gallery_separates_and_has_no_suspects(vectors):
    vectors.import_(lines(people(20)))
    result = vectors.evaluate(false_match_rate=[0.01, 0.0001])
    assert (result.subjects, result.enroll_size, result.probe_size) == (20, 3, 3)
    assert (result.match.count, result.non_match.count) == (200, 3800)
    assert result.match.maximum < result.non_match.minimum
    assert (result.overlaps, result.rank1, result.duplicates, result.mislabels) == (0, 1, [], [])
    loose, strict = result.error_rates
    assert (loose.verify.miss_rate, loose.identify.miss_rate) == (0, 0)
    assert strict.identify.threshold < loose.identify.threshold < loose.verify.threshold
    own = result.at_own_rate.identify
    assert (own.false_match_rate, own.misses.trials, own.false_matches.count) == (0.001, 200, 0)
    assert own.misses.high == pytest.approx(1 - 0.025 ** (1 / 20))


def test_misses_are_those_of_identify_at_the_gallerys_own_rate(sqlite_client):
    """Mediocre faces, of which a strict rate misses many, and one person under two names."""
    gallery = new_gallery(sqlite_client, false_match_rate=1e-4)
    for number in range(40):
        gallery.enroll(f"p{number}", given(faces(number, 2, noise=0.95)), force=True)
    gallery.enroll("again", given(faces(0, 2, draw=2)))
    single = new_gallery(sqlite_client, false_match_rate=1e-4)
    for number in range(40):
        single.enroll(f"p{number}", given(faces(number, 1, noise=0.95)))
    missed = [
        single.identify(given(faces(number, 1, noise=0.95, draw=1))).subject != f"p{number}"
        for number in range(40)
    ]
    result = gallery.evaluate()
    own = result.at_own_rate.identify
    assert own.false_match_rate == 1e-4
    assert 0.02 < own.misses.low < np.mean(missed) < own.misses.high < 0.95
    assert result.needs is None
    assert result.summary.startswith("At its false match rate of 0.01%, identify named")


def test_the_seed_decides_the_draws(vectors):
    vectors.import_(lines(people(5)))
    assert vectors.evaluate(seed=1) == vectors.evaluate(seed=1) != vectors.evaluate(seed=2)


@pytest.mark.parametrize("count", [4, 20], ids=["uncalibrated", "calibrated"])
def test_one_person_under_two_names_is_reported(vectors, count):
    vectors.import_(lines(people(count) | {"again": person(2, 6, draw=1)}))
    result = vectors.evaluate()
    assert [each.subjects for each in result.duplicates] == [("again", "p2")]
    assert result.overlaps > 0
    assert result.rank1 < 1


def test_a_sample_under_the_wrong_name_is_reported_and_can_be_removed(vectors):
    vectors.import_(lines(people(8)))
    (wrong,) = vectors.enroll("p1", person(5, 1, draw=1)).inputs[0].samples
    (found,) = vectors.evaluate().mislabels
    assert (found.subject, found.sample, found.resembles) == ("p1", wrong, "p5")
    vectors.erase_sample(found.subject, found.sample)
    assert vectors.evaluate().mislabels == []


def test_in_embedding_a_forced_stranger_is_reported_though_not_enrolled(sqlite_client):
    gallery = new_gallery(sqlite_client)
    for number in range(6):
        gallery.enroll(f"p{number}", given(faces(number, 4)))
    (wrong,) = gallery.enroll("p1", given(faces(99, 1)), force=True).inputs[0].samples
    assert [(each.sample, each.resembles) for each in gallery.evaluate().mislabels] == [
        (wrong, None)
    ]


def test_subjects_with_too_few_samples_sit_out(vectors):
    vectors.import_(lines(people(3) | {"lone": person(7, 1), "few": person(8, 4)}))
    result = vectors.evaluate(enroll_size=4, probe_size=1)
    assert (result.subjects, result.examined) == (3, 5)


@pytest.mark.parametrize("gallery", [{}, people(1), people(5, photos=1)])
def test_a_gallery_with_nothing_to_compare_says_what_it_needs(vectors, gallery):
    for name, samples in gallery.items():
        vectors.enroll(name, samples)
    result = vectors.evaluate()
    assert (result.subjects, result.at_own_rate, result.plots) == (0, None, None)
    assert f"30 subjects with at least {result.needs.sources_each} photos" in result.summary


def test_two_subjects_alone_are_not_taken_for_one_person(vectors):
    scattered = np.random.default_rng(0).normal(size=(2, 6, DIMENSION)).astype(np.float32) + 1
    vectors.import_(lines({"a": scattered[0], "b": scattered[1]}))
    result = vectors.evaluate()
    assert vectors.identify(scattered[0]).candidates[1].angle < result.match.median
    assert result.duplicates == []


def test_duplicates_are_found_with_one_photo_each(sqlite_client):
    gallery = new_gallery(sqlite_client)
    for name, number, draw in [("a", 1, 0), ("b", 2, 0), ("c", 3, 0), ("again", 2, 1)]:
        gallery.enroll(name, given(faces(number, 1, draw=draw)))
    assert [each.subjects for each in gallery.evaluate().duplicates] == [("again", "b")]


def test_the_plots_are_svg_with_no_ones_name_in_them(vectors):
    names = ["<script>x", "]]>&amp;", "=1+1"]
    vectors.import_(lines({name: person(number) for number, name in enumerate(names)}))
    plots = vectors.evaluate().plots
    box, det = ElementTree.fromstring(plots.box), ElementTree.fromstring(plots.det)
    assert box.findtext(f"{SVG}title") == "Overlaps: 0 of 30 match angles"
    same, different = (float(each.get("y")) for each in box.iterfind(f"{SVG}g/{SVG}rect"))
    assert same > different  # Lower on the page.
    assert det.find(f"{SVG}polyline").get("points")
    assert not any(name[:3] in plots.box + plots.det for name in ["script", *names[1:]])


def test_a_part_stands_for_a_large_gallery(sqlite_client):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=8)
    rows = np.random.default_rng(0).normal(size=(MAX_EXAMINED + 50, 2, 8))
    gallery.import_(lines({f"p{number}": own for number, own in enumerate(rows)}))
    result = gallery.evaluate(draws=1)
    assert (result.examined, result.subjects) == (MAX_EXAMINED, MAX_IN_TRIAL)
    assert result.rank1 < 0.05


def test_a_roster_with_one_photo_each_has_a_false_match_rate(sqlite_client):
    gallery = new_gallery(sqlite_client, false_match_rate=0.3)
    photos = {f"p{number}": given(faces(number, 1)) for number in range(40)}
    for name, photo in photos.items():
        gallery.enroll(name, photo)
    result = gallery.evaluate()
    identify, verify = result.at_own_rate.identify, result.at_own_rate.verify
    assert (result.subjects, identify.misses, identify.miss_rate) == (0, None, None)
    assert (identify.false_matches.trials, verify.false_matches.trials) == (40, 40 * 39)
    assert f"a stranger in {identify.false_matches.count} of 40 tries" in result.summary
    passed = sum(
        gallery.verify(name, photo).decision == "match"
        for name in list(photos)[:10]
        for other, photo in photos.items()
        if other != name
    )
    assert verify.false_matches.rate == pytest.approx(passed / 390, abs=0.06)
    assert passed > 20


def test_rates_are_split_by_a_key_of_the_metadata(sqlite_client):
    """The people of one site resemble each other, which the gallery at large does not show."""
    gallery, alike = new_gallery(sqlite_client), faces(999, 1).vectors
    for number in range(80):
        own, site = faces(number, 2), ["North", " north"][number % 2]
        if number < 6:
            own, site = replace(own, vectors=own.vectors + 0.9 * alike), "South"
        gallery.enroll(f"p{number}", given(own), force=True, metadata={"site": site})
    gallery.enroll("guest", given(faces(100, 1)))
    result = gallery.evaluate(group_by="Site", draws=2)
    north, south, none = result.groups
    assert [(each.value, each.subjects) for each in (south, none)] == [("South", 6), (None, 1)]
    assert (north.value.lower(), north.subjects) == ("north", 74)
    assert (north.too_small, north.over_rate) == (False, False)
    assert (south.too_small, south.over_rate) == (True, True)
    assert (north.identify.misses.trials, north.verify.false_matches.trials) == (148, 148 * 73)
    assert none.identify.misses is None
    assert "over the stated rate for 'South'" in result.summary
    with pytest.raises(Invalid, match="The keys are: site"):
        gallery.evaluate(group_by="town")
