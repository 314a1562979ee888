import numpy as np
import pytest
from scipy.linalg import subspace_angles

from facespan.subspace.angles import Panel, principal_angles, principal_vectors

RANKS = [(1, 1), (1, 5), (6, 2), (8, 8)]


def random_basis(rng, rank, dimension=40):
    return np.linalg.qr(rng.standard_normal((dimension, rank)))[0].T.astype(np.float32)


@pytest.mark.parametrize("ranks", RANKS)
def test_angles_equal_scipys_in_either_order(ranks):
    rng = np.random.default_rng(ranks)
    left, right = (random_basis(rng, rank) for rank in ranks)
    expected = subspace_angles(np.float64(left).T, np.float64(right).T)[::-1]
    np.testing.assert_allclose(principal_angles(left, right), expected, atol=1e-10)
    np.testing.assert_allclose(principal_angles(right, left), expected, atol=1e-10)


def test_planted_angles_are_recovered_from_tiny_to_right():
    planted = np.array([0, 1e-12, 1e-9, 1e-5, 0.3, 1.2, np.pi / 2 - 1e-6, np.pi / 2])
    left = np.eye(8, 16, dtype=np.float32)
    right = np.hstack([np.diag(np.cos(planted)), np.diag(np.sin(planted))]).astype(np.float32)
    np.testing.assert_allclose(principal_angles(left, right), planted, rtol=1e-6, atol=1e-15)


def test_a_subspace_meets_itself_at_zero_in_any_basis():
    rng = np.random.default_rng(0)
    basis = random_basis(rng, 6)
    assert principal_angles(basis, basis).max() < 1e-12
    assert principal_angles(basis, random_basis(rng, 6, 6) @ basis).max() < 1e-6


@pytest.mark.parametrize("ranks", RANKS)
def test_principal_vectors_lie_in_their_subspaces_and_enclose_the_angles(ranks):
    rng = np.random.default_rng(ranks)
    left, right = (random_basis(rng, rank) for rank in ranks)
    angles, in_left, in_right = principal_vectors(left, right)
    np.testing.assert_allclose(in_left @ in_right.T, np.diag(np.cos(angles)), atol=1e-10)
    for vectors, basis in ((in_left, left), (in_right, right)):
        np.testing.assert_allclose(vectors @ vectors.T, np.eye(min(ranks)), atol=1e-10)
        np.testing.assert_allclose(vectors @ basis.T @ basis, vectors, atol=1e-6)


def test_the_table_of_minimal_angles_agrees_pair_by_pair():
    rng = np.random.default_rng(0)
    lefts, rights = ([random_basis(rng, r) for r in rng.integers(1, 5, n)] for n in (7, 9))
    expected = [[principal_angles(left, right)[0] for right in rights] for left in lefts]
    np.testing.assert_allclose(Panel(rights).minimal_angles(lefts), expected, atol=1e-5)
