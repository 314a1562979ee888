from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter
from scipy import stats

from facespan.invariance import network
from facespan.invariance.marking import is_marked, marked
from facespan.invariance.network import NetworkMapper
from facespan.subspace.basis import unit

DIMENSION = 32
MEAN, GLASSES, MASK, WOBBLE = np.eye(DIMENSION)[:4]
CONDITIONS = [(), ("glasses",), ("mask",), ("glasses", "mask")]


def faces(people, condition, seed=0, wobble=0.0):
    identities = np.array([np.random.default_rng(each).normal(size=DIMENSION) for each in people])
    rng = np.random.default_rng([seed, len(people), *map(len, condition)])
    noise = 0.3 * rng.normal(size=identities.shape) / DIMENSION**0.5
    shift = 0.3 * MEAN + GLASSES * ("glasses" in condition) + MASK * ("mask" in condition)
    return unit(identities) + noise + shift + wobble * rng.normal(size=(len(people), 1)) * WOBBLE


def fitted(whitening=0, **how):
    people = range(150)
    vectors = np.vstack([faces(people, condition, **how) for condition in CONDITIONS])
    nuisances = [condition for condition in CONDITIONS for _ in people]
    return NetworkMapper.fit(vectors, [*people] * len(CONDITIONS), nuisances, whitening)


@pytest.fixture(scope="module")
def mapper():
    return fitted()


NEW = range(1000, 1200)


@pytest.mark.parametrize("condition", CONDITIONS, ids=str)
def test_new_peoples_nuisances_are_found_and_removed(mapper, condition):
    vectors, plain = faces(NEW, condition), faces(NEW, (), seed=1)
    mapped, posterior = mapper.map(vectors)
    truth = [float(each.name in condition) for each in mapper.nuisances]
    assert posterior.mean(axis=0) == pytest.approx(truth, abs=0.05)
    assert np.mean(mapped @ mapped.T) < 0.02 < np.mean(unit(vectors) @ unit(vectors).T)
    assert np.mean((mapped * mapper.map(plain)[0]).sum(axis=1)) > 0.83


def test_a_plain_face_passes_almost_unchanged(mapper):
    plain = faces(NEW, ())
    assert np.median((mapper.map(plain)[0] * unit(plain)).sum(axis=1)) > 0.95


def test_the_log_odds_are_those_of_two_gaussians(monkeypatch):
    for name, value in {"POOLING": 0, "SHRINKAGE": 0, "AXES": 5, "DIGITS": 12}.items():
        monkeypatch.setattr(network, name, value)
    rng, has = np.random.default_rng(0), np.arange(400) < 150
    vectors = rng.normal(size=(400, 5))
    vectors[has] = vectors[has] @ rng.normal(size=(5, 5)) + 1
    own, other = (
        stats.multivariate_normal(side.mean(axis=0), np.cov(side.T, bias=True)).logpdf(vectors)
        for side in (vectors[has], vectors[~has])
    )
    log_odds = network._LogOdds([network._two_gaussians("any", vectors, has)], 5).of(vectors)
    assert log_odds[:, 0] == pytest.approx(own - other, abs=1e-6)


def test_a_label_that_says_nothing_keeps_its_prior_and_moves_nothing():
    rng = np.random.default_rng(0)
    labels = [("noise",) if each else () for each in rng.random(120) < 0.3]
    mapper = NetworkMapper.fit(faces(range(120), ()), range(120), labels)
    assert mapper.map(faces(NEW, ()))[1] == pytest.approx(0.3, abs=0.2)


def test_a_nuisance_of_one_person_or_of_everyone_is_left_out():
    labels = [("all", "one")] + [("all",)] * 19
    mapper = NetworkMapper.fit(faces(range(20), ()), range(20), labels)
    assert mapper.nuisances == ()
    assert mapper.map(faces(NEW, ()))[1].shape == (len(NEW), 0)


def test_whitening_damps_what_varies_within_a_person():
    def likeness(mapper):
        first, second = (mapper.map(faces(NEW, (), seed, wobble=1))[0] for seed in (1, 2))
        return np.mean((first * second).sum(axis=1))

    assert likeness(fitted(whitening=0.9, wobble=1)) > likeness(fitted(wobble=1)) + 0.2


def test_length_does_not_count_and_zero_stays_zero(mapper):
    vector = faces([1000], ("mask",))[0]
    mapped, posterior = mapper.map(np.array([vector, 1e6 * vector, 0 * vector]))
    assert mapped[1] == pytest.approx(mapped[0])
    assert not mapped[2].any()
    assert not posterior[2].any()


@pytest.mark.parametrize(
    "stored", [np.float32, np.float16, lambda v: v.round(4), lambda v: np.rint(400 * v)]
)
def test_features_are_not_mapped_again_however_they_were_stored(mapper, stored):
    vectors = np.random.default_rng(0).normal(size=(500, 128))
    assert not is_marked(stored(unit(vectors))).any()
    assert is_marked(stored(marked(unit(vectors)))).all()
    assert (unit(marked(vectors)) * unit(vectors)).sum(axis=1).min() > np.cos(0.02)

    features = stored(marked(mapper.map(faces(NEW, ("mask",)))[0]))
    assert mapper.map(features)[0] == pytest.approx(unit(features))


def test_a_sparse_vector_is_not_taken_for_a_feature():
    assert not is_marked(np.eye(128)).any()


def test_the_digest_survives_json_and_tells_mappers_apart(mapper):
    adapter = TypeAdapter(NetworkMapper)
    assert adapter.validate_json(adapter.dump_json(mapper)).digest == mapper.digest
    other = replace(mapper.nuisances[0], bias=0.5), *mapper.nuisances[1:]
    assert replace(mapper, nuisances=other).digest != mapper.digest
