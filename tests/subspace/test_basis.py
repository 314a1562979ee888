import numpy as np
import pytest
from scipy.linalg import subspace_angles

from facespan.errors import Invalid, RankTooHigh
from facespan.subspace.basis import MAX_AUTO_RANK, BasisRule, SampleSet, estimate, unit

FULL = BasisRule(rank="full")


def gap(left, right):
    return subspace_angles(np.float64(left).T, np.float64(right).T).max()


def noise(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


@pytest.mark.parametrize("by_quality", [False, True])
@pytest.mark.parametrize("count", [1, 2, 7, 32])
def test_full_rank_spans_exactly_the_vectors(count, by_quality):
    vectors = noise(count, count, 128) * np.geomspace(0.1, 10, count, dtype=np.float32)[:, None]
    basis = estimate(SampleSet.of(vectors), BasisRule("full", by_quality=by_quality)).basis
    assert basis.shape == (count, 128)
    assert basis.dtype == np.float32
    np.testing.assert_allclose(basis @ basis.T, np.eye(count), atol=1e-6)
    assert gap(basis, vectors) < 1e-6


def test_nearly_parallel_vectors_keep_their_difference():
    vectors = noise(0, 1, 64) + 1e-4 * noise(1, 5, 64)
    basis = estimate(SampleSet.of(vectors), FULL).basis
    np.testing.assert_allclose(basis @ basis.T, np.eye(5), atol=1e-5)
    assert gap(basis, vectors) < 1e-5


@pytest.mark.parametrize("count", [9, 10_000])
def test_dependent_samples_add_no_rank(count):
    spanning = noise(0, 3, 64)
    basis = estimate(SampleSet.of(noise(1, count, 3) @ spanning), FULL).basis
    assert len(basis) == 3
    assert gap(basis, spanning) < 1e-6


def test_a_repeated_vector_has_rank_one_whatever_rank_is_asked():
    samples = SampleSet.of(np.repeat(noise(0, 1, 64), 5, axis=0))
    assert [estimate(samples, BasisRule(rank)).rank for rank in ("auto", "full", 4)] == [1, 1, 1]


@pytest.mark.parametrize("count", [12, 300])
def test_a_fixed_rank_keeps_the_leading_singular_directions(count):
    vectors = noise(count, count, 40)
    basis = estimate(SampleSet.of(vectors), BasisRule(rank=4)).basis
    assert gap(basis, np.linalg.svd(unit(vectors))[2][:4]) < 1e-6


def test_auto_keeps_the_person_and_drops_what_varies():
    person = noise(0, 1, 128)
    basis = estimate(SampleSet.of(person + 0.6 * noise(1, 8, 128)), BasisRule()).basis
    assert len(basis) == 1
    assert gap(basis, person) < 0.3


def test_one_embedding_among_four_gets_no_direction_of_its_own():
    samples = SampleSet.of(
        unit(np.vstack([noise(0, 1, 128) + 1.2 * noise(1, 3, 128), noise(2, 1, 128)]))
    )
    assert estimate(samples, BasisRule()).rank == 2
    assert estimate(samples, BasisRule(by_quality=True)).rank == 1


def test_auto_stops_at_the_limits():
    every = BasisRule(strong_only=False)
    assert estimate(SampleSet.of(noise(0, 50, 40)), every).rank == 10
    assert estimate(SampleSet.of(noise(0, 50, 400)), every).rank == MAX_AUTO_RANK
    assert estimate(SampleSet.of(noise(0, 50, 3)), every).rank == 1


@pytest.mark.parametrize("rank", ["full", 11])
def test_a_rank_past_a_quarter_of_the_dimension_is_refused(rank):
    with pytest.raises(RankTooHigh, match="at most 10"):
        estimate(SampleSet.of(noise(0, 11, 40)), BasisRule(rank))


def test_mirrors_join_the_span():
    images = noise(0, 3, 6, 8)
    rule = BasisRule("full", mirror=np.arange(48).reshape(6, 8)[:, ::-1].ravel())
    subspace = estimate(SampleSet.of(images.reshape(3, 48)), rule)
    assert (subspace.rank, subspace.size) == (6, 3)
    assert gap(subspace.basis, np.concatenate([images, images[..., ::-1]]).reshape(6, 48)) < 1e-6


def test_a_long_clip_weighs_as_much_as_one_photo():
    photos, frame = noise(0, 3, 32), noise(1, 1, 32)
    sources = np.array([4, 9, 2] + [7] * 50)
    with_clip = SampleSet(np.concatenate([photos, *[frame] * 50]), sources, np.ones(53))
    with_photo = SampleSet.of(np.concatenate([photos, frame]))
    clip, photo = (estimate(samples, BasisRule(1)) for samples in (with_clip, with_photo))
    assert gap(clip.basis, photo.basis) < 1e-6


def test_quality_is_weight_only_where_the_rule_says_so():
    good, poor = unit(noise(0, 1, 32) + noise(1, 2, 32))
    samples = SampleSet.of(np.stack([good, poor]), [1, 0.1])
    assert gap(estimate(samples, BasisRule(1, by_quality=True)).basis, [good]) < 0.02
    assert gap(estimate(samples, BasisRule(1)).basis, [good + poor]) < 1e-6


def test_order_changes_nothing_even_when_directions_tie():
    samples = SampleSet.of(np.eye(16))
    shuffled = samples.take(np.random.default_rng(0).permutation(16))
    np.testing.assert_array_equal(*(estimate(s, BasisRule(2)).basis for s in (samples, shuffled)))


@pytest.mark.parametrize("scale", [1e-40, 1e37])
def test_extreme_lengths_neither_overflow_nor_vanish(scale):
    vectors = noise(0, 3, 32)
    assert gap(estimate(SampleSet.of(vectors * np.float32(scale)), FULL).basis, vectors) < 1e-4


def test_a_set_of_zeros_is_refused():
    with pytest.raises(Invalid, match="is zero"):
        estimate(SampleSet.of(np.zeros((2, 8))), FULL)
