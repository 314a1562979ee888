"""Each equation against an independent oracle."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, ndimage, special, stats

from facespan.errors import BadLabels
from facespan.invariance import photometric
from facespan.invariance.eigenfaces import SIDE, describe, fit_eigenfaces
from facespan.invariance.manifold import MIN_VARIANCE, POOLING, RIDGE, fit_manifold, posterior
from facespan.invariance.metrics import discriminability, rank1, smooth_accuracy
from facespan.invariance.nuisances import MAX_BINS, Nuisance, assign, quantise
from facespan.invariance.transforms import Moments, learn_linear, learn_rotations, procrustes


@pytest.fixture(params=range(4))
def random(request):
    return np.random.default_rng(request.param)


def normal(random, *shape):
    return random.standard_normal(shape, dtype=np.float32)


@pytest.mark.parametrize("count", [30, 600])  # One for each decomposition.
def test_eigenfaces_are_the_principal_components_of_standardised_images(count):
    random = np.random.default_rng(count)
    rows = (normal(random, count, 6) * np.arange(1, 7)) @ normal(random, 6, SIDE * SIDE)
    images = rows.reshape(-1, SIDE, SIDE).astype(np.float32)
    eigenfaces = fit_eigenfaces(images, "pixels", 100)

    standard = stats.zscore(rows, axis=1) / SIDE
    expected = linalg.orth((standard - standard.mean(axis=0)).T, rcond=1e-4)
    assert eigenfaces.axes.shape == expected.shape
    assert linalg.subspace_angles(eigenfaces.axes, expected).max() < 1e-3
    redrawn = eigenfaces.draw(eigenfaces.project(images))
    assert_allclose(redrawn.reshape(count, -1), standard, atol=1e-4)


def test_the_manifold_is_equations_1_2_and_7(random):
    angles = np.linspace(-1, 1, 300)
    features = normal(random, 300, 4) + np.outer(angles, [3, -2, 1, 0]).astype(np.float32)
    centres = np.array([-1.0, 0.0, 1.0])
    bins = assign([Nuisance("angle", tuple(centres))], {"angle": angles}, smoothing=0.8)
    manifold = fit_manifold(features, bins)

    weights = stats.norm.pdf(angles, centres[:, None], 0.8)
    means = np.array([np.average(features, axis=0, weights=row) for row in weights])
    assert_allclose(manifold.means, means, atol=1e-4)

    offsets = features - means[np.abs(angles - centres[:, None]).argmin(axis=0)]
    own = np.einsum("kn,ni,nj->kij", weights / weights.sum(1, keepdims=True), offsets, offsets)
    ridge = (RIDGE * np.trace(own.mean(axis=0)) / 4 + MIN_VARIANCE) * np.eye(4)
    covariances = (1 - POOLING) * own + POOLING * own.mean(axis=0) + ridge
    densities = np.column_stack(
        [
            stats.multivariate_normal.logpdf(features, *each)
            for each in zip(means, covariances, strict=True)
        ]
    )
    scores = manifold.log_likelihoods(features)
    assert_allclose(posterior(scores, 1), special.softmax(densities, axis=1), atol=1e-3)
    assert_allclose(posterior(scores, 0), np.eye(3)[densities.argmax(axis=1)])


def test_procrustes_agrees_with_scipy(random):
    source, target = normal(random, 2, 40, 7)
    expected, _ = linalg.orthogonal_procrustes(source, target)
    assert_allclose(procrustes(source.T @ target), expected, atol=1e-4)


def views(random, distortions, people):
    """Each person's hidden vector through each distortion, as (people, bins, dimension)."""
    hidden = normal(random, people, distortions.shape[-1])
    return np.einsum("pi,kij->pkj", hidden, distortions).astype(np.float32)


def leftover(random, distortions, learn):
    """The transforms, and the share of new people's variance that still lies within them."""
    bins, dimension, _ = distortions.shape
    subjects = np.repeat(np.arange(200), bins)
    weights = np.tile(np.eye(bins, dtype=np.float32), 200)
    offsets = views(random, distortions, 200).reshape(-1, dimension)
    transforms = learn(Moments.of(offsets, subjects, weights), 1e-4)
    mapped = np.einsum("pki,kij->pkj", views(random, distortions, 50), transforms)
    assert np.linalg.matrix_rank(mapped[:, 0], rtol=0.01) == dimension
    return transforms, mapped.var(axis=1).mean() / mapped.var()


def test_algorithm_1_undoes_planted_rotations(random):
    planted = stats.special_ortho_group.rvs(6, size=5, random_state=random)
    transforms, within = leftover(random, planted, learn_rotations)
    assert within < 1e-3
    assert_allclose(transforms @ transforms.mT, np.broadcast_to(np.eye(6), (5, 6, 6)), atol=1e-4)


def test_linear_transforms_undo_stretches_that_rotations_cannot(random):
    planted = linalg.expm(0.2 * normal(random, 5, 6, 6))
    assert leftover(random, planted, learn_linear)[1] < 1e-3
    assert leftover(random, planted, learn_rotations)[1] > 0.03


def test_linear_transforms_can_start_from_rotations(random):
    turns = stats.special_ortho_group.rvs(6, size=5, random_state=random)

    def learn(moments, ridge):
        return learn_linear(moments, 10, learn_rotations(moments, ridge))

    assert leftover(random, turns, learn)[1] < 0.01


def test_discriminability_is_equations_8_to_10(random):
    people, each = 7, 5
    identification = np.kron(np.eye(people), np.ones(each))  # T
    columns = random.normal(size=(4, people)) @ identification + random.normal(size=(4, 35))
    columns -= columns.mean(axis=1, keepdims=True)  # Y
    apart = columns - columns @ identification.T @ identification / each
    within = apart @ apart.T / (each * people)
    between = columns @ identification.T @ identification @ columns.T / (each**2 * people)
    expected = np.trace(between) / (np.trace(between) + np.trace(within))
    subjects = identification.argmax(axis=0)
    assert discriminability(columns.T + 3, subjects) == pytest.approx(expected)


def test_rank1_and_clearance_run_from_chance_to_certainty(random):
    subjects = np.repeat(np.arange(10), 30)
    noise, people = normal(random, 300, 64), normal(random, 10, 64)[subjects]
    assert rank1(noise, subjects) == pytest.approx(0.1, abs=0.03)
    assert rank1(people + 0.1 * noise, subjects) == 1
    scores = [smooth_accuracy(people * signal + noise, subjects) for signal in (0, 1, 2, 4)]
    assert scores == sorted(scores)
    assert scores[0] < 0.1 < 0.9 < scores[-1]


def test_joint_bins_stay_under_their_cap(random):
    labels = {name: random.uniform(-90, 90, 500) for name in ("pan", "tilt")}
    labels["camera"] = random.choice(["a", "b", "c"], 500)
    counts = [len(each.values) for each in quantise(labels, joint=True)]
    assert counts[2] == 3
    assert MAX_BINS / 2 < np.prod(counts) <= MAX_BINS


def test_too_many_labels_point_to_sequential_invariance():
    labels = {name: np.arange(20).astype(str) for name in ("camera", "lamp")}
    with pytest.raises(BadLabels, match="invariance=sequential"):
        quantise(labels, joint=True)
    assert [len(each.values) for each in quantise(labels, joint=False)] == [20, 20]


def test_blur_agrees_with_scipy_away_from_the_edges(random):
    image = normal(random, SIDE, SIDE)
    expected = ndimage.gaussian_filter(image, 1.5, truncate=6)
    assert_allclose(photometric.blur(image, 1.5)[9:-9, 9:-9], expected[9:-9, 9:-9], atol=1e-5)


def test_descriptors_ignore_exposure(random):
    images = random.uniform(0.1, 1, (3, SIDE, SIDE)).astype(np.float32)
    for descriptor in ("pixels", "edges"):
        assert_allclose(describe(images / 4, descriptor), describe(images, descriptor), atol=1e-3)
    assert_allclose(photometric.tan_triggs(images / 4), photometric.tan_triggs(images), atol=1e-2)


def test_a_flat_image_has_no_edges():
    flat = np.full((1, SIDE, SIDE), 0.3, np.float32)
    assert not photometric.edges_and_lines(flat).any()
    assert not photometric.tan_triggs(flat).any()
