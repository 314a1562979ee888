import json
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from facespan.decisions.calibration import ImpostorModel, calibrate
from facespan.decisions.cohort import COHORT, COHORT_ROWS, MIN_SUBJECTS
from facespan.decisions.prior import embedding_prior
from facespan.models.files import DETECTOR_FINGERPRINT, EMBEDDER_FINGERPRINT
from facespan.subspace.angles import Panel
from facespan.subspace.basis import UNKNOWN_QUALITY, BasisRule, SampleSet, estimate, unit
from tests.decisions.faces import faces

EMBEDDING = BasisRule(by_quality=True)


def embedded(vectors, rule=EMBEDDING):
    return estimate(SampleSet(vectors.astype(np.float32), np.arange(len(vectors))), rule)


def threshold(probe, subject, rate=0.001, subjects=100, model=None):
    return (model or ImpostorModel(embedding_prior())).thresholds(probe, [subject], rate, subjects)[
        0
    ]


def population(seed, count, rank, shared=0.0, dimension=128):
    """Unrelated people, who all lean to one direction by `shared`."""
    rows = unit(np.random.default_rng(seed).normal(size=(count, rank, dimension))) + shared * unit(
        np.ones(dimension)
    )
    return [embedded(1.05 * unit(own), BasisRule("full", by_quality=True)) for own in rows]


def share_named(model, gallery, strangers, rate):
    angles = Panel([each.basis for each in gallery]).minimal_angles([s.basis for s in strangers])
    return np.mean(
        [
            row.min() <= threshold(probe, gallery[row.argmin()], rate, len(gallery), model)
            for probe, row in zip(strangers, angles, strict=True)
        ]
    )


def test_the_prior_was_fitted_on_this_versions_embeddings():
    fitted = json.loads(files("facespan.decisions").joinpath("embedding_prior.json").read_text())
    assert set(fitted["made_with"].values()) == {DETECTOR_FINGERPRINT, EMBEDDER_FINGERPRINT}


def test_whatever_helps_a_stranger_tightens_the_threshold():
    one, poor = embedded(faces(1, 1)), embedded(faces(1, 1, length=0.7))
    usual = threshold(one, one)
    assert threshold(one, one, rate=0.0001) < usual
    assert threshold(one, one, subjects=1000) < usual
    assert threshold(one, embedded(faces(1, 5))) < usual
    assert threshold(one, embedded(faces(1, 5), BasisRule("full"))) < usual
    assert threshold(poor, poor) < threshold(poor, one) == usual
    assert threshold(poor, poor, model=ImpostorModel(embedding_prior("aligned"))) < threshold(
        poor, poor
    )


def test_a_clip_counts_as_many_photos():
    frames, one = faces(1, 5), embedded(faces(2, 1))
    clip = estimate(SampleSet(frames, np.zeros(5, int)), EMBEDDING)
    assert threshold(clip, one) == threshold(embedded(frames), one)


@pytest.mark.parametrize("length", [1, 12, 1e30])
def test_a_length_that_the_network_cannot_make_is_no_quality(length):
    scaled, poor = embedded(faces(1, 3, length)), embedded(faces(2, 3, length=0.7))
    assert scaled.quality == UNKNOWN_QUALITY
    assert threshold(poor, scaled) == threshold(poor, poor)
    assert threshold(scaled, scaled) < threshold(scaled, replace(scaled, quality=1))


@pytest.mark.parametrize("rate", [1e-300, 0.999999])
def test_extreme_rates_give_an_angle(rate):
    gallery = population(0, 20, 2)
    for prior in (None, embedding_prior()):
        assert 0 <= threshold(*gallery[:2], rate, 1, calibrate(gallery, prior)) <= np.pi / 2


@pytest.mark.parametrize("with_prior", [False, True])
@pytest.mark.parametrize(
    ("subjects", "ranks", "shared"),
    [(15, (1, 1), 0), (15, (1, 8), 0.5), (60, (8, 1), 1.5), (600, (2, 3), 0.8)],
)
def test_the_rate_holds_for_any_size_rank_and_likeness(subjects, ranks, shared, with_prior):
    gallery = population(1, subjects, ranks[0], shared)
    model = calibrate(gallery, embedding_prior() if with_prior else None)
    strangers = population(2, 400, ranks[1], shared)
    assert share_named(model, gallery, strangers, rate=0.02) <= 0.02
    assert share_named(model, gallery, gallery[:10], rate=0.001) == 1


def test_a_gallery_never_loosens_the_prior():
    gallery = population(0, 50, 1)
    own = threshold(*gallery[:2], model=calibrate(gallery, embedding_prior()))
    assert own <= threshold(*gallery[:2])


@pytest.mark.parametrize("prior", [None, embedding_prior()])
def test_people_under_two_names_do_not_throw_the_threshold(prior):
    gallery = [embedded(faces(person, 3)) for person in range(20)]
    twins = [embedded(faces(person, 3, draw=1)) for person in range(4)]
    clean, doubled = (
        threshold(*gallery[-2:], model=calibrate(each, prior))
        for each in (gallery, twins + gallery)
    )
    assert doubled == pytest.approx(clean, abs=0.08)


def test_without_a_prior_too_few_subjects_give_no_threshold():
    gallery = population(0, MIN_SUBJECTS, 1)
    assert calibrate(gallery[1:], None).thresholds(gallery[0], gallery, 0.01, 1) is None
    assert len(calibrate(gallery, None).thresholds(gallery[0], gallery, 0.01, 1)) == MIN_SUBJECTS


def test_a_model_that_is_brought_up_to_date_equals_a_new_one():
    everyone = population(0, 30, 2, 0.5) + population(1, 10, 3, 0.5)
    after = everyone[:4:-1]
    updated, new = calibrate(after, None, calibrate(everyone[:30], None)), calibrate(after, None)
    assert threshold(*everyone[:2], model=updated) == pytest.approx(
        threshold(*everyone[:2], model=new), abs=1e-5
    )


@pytest.mark.parametrize(("rank", "read"), [(1, COHORT), (20, COHORT_ROWS // 20 + 1)])
def test_only_the_first_subjects_of_a_large_gallery_are_read(rank, read):
    subjects = iter(population(0, 300, rank))
    calibrate(subjects, None)
    assert len(list(subjects)) == 300 - read
