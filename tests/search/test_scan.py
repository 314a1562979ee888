import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from scipy.linalg import subspace_angles

from facespan.search.scan import scanner as scanning
from facespan.search.scan.fixed_point import ONE, angle_error, join, length_error, quantise, split
from facespan.search.scan.pages import Page
from facespan.search.scan.scanner import Scanner
from facespan.subspace.angles import principal_angles


def span(rows):
    return np.ascontiguousarray(np.linalg.qr(np.transpose(rows))[0].T, np.float32)


def paged(bases, per_page=70):
    """Pages in which a subject's id is its position in `bases`."""
    pages = []
    for first in range(0, len(bases), per_page):
        some = bases[first : first + per_page]
        page = Page.empty(some[0].shape[1]).grown(sum(map(len, some)))
        pages.append(page.extended(range(first, first + len(some)), some))
    return pages


def assert_ranks_like(hits, angles, top_k, tolerance):
    expected = np.argsort(angles, kind="stable")[:top_k]
    assert [hit.subject_id for hit in hits] == expected.tolist()
    assert [hit.angle for hit in hits] == pytest.approx(np.take(angles, expected), abs=tolerance)


@pytest.fixture(params=["small", "large"])
def nearest(request, monkeypatch):
    """A large gallery is scanned by the compiled loop, on several threads."""
    if large := request.param == "large":
        monkeypatch.setattr(scanning, "MIN_COMPILED_VALUES", 0)
    with closing(Scanner(3 if large else 1)) as scanner:
        yield scanner.nearest


@pytest.mark.parametrize(
    ("dimension", "top_rank", "shared"),
    [(4, 1, 0), (32, 8, 0), (128, 5, 0), (128, 12, 1), (2016, 20, 5)],
    ids=["tiny", "crowded", "embeddings", "look-alikes", "pixels"],
)
def test_the_ranking_is_scipys(nearest, dimension, top_rank, shared):
    rng = np.random.default_rng(dimension)
    mean = shared * rng.standard_normal(dimension)

    def draw(rank):
        return span(mean + rng.standard_normal((rank, dimension)))

    bases = [draw(rank) for rank in rng.integers(1, top_rank + 1, 400)]
    for probe in draw(1), draw(top_rank):
        angles = [
            subspace_angles(basis.T.astype(float), probe.T.astype(float))[-1] for basis in bases
        ]
        for top_k in 1, 10, 100, 1000:
            assert_ranks_like(nearest(paged(bases), probe, top_k), angles, top_k, 1e-6)


@pytest.mark.parametrize("dimension", [128, 2016])
def test_subjects_closer_than_float32_cosines_can_tell_are_still_in_order(nearest, dimension):
    rng = np.random.default_rng(0)
    first, second, third, away = span(1 + rng.standard_normal((4, dimension))).astype(float)
    angles = 1e-6 * (1 + rng.permutation(200))
    bases = [np.float32([np.cos(each) * first + np.sin(each) * away, third]) for each in angles]
    hits = nearest(paged(bases), np.float32([second, first]), 10)
    assert_ranks_like(hits, angles, 10, 2e-7)


@pytest.mark.parametrize("angle", [0.001, 0.05, 1, 1.57])
@pytest.mark.parametrize("dimension", [4, 128])
def test_subjects_that_high_halves_put_out_of_order_are_still_in_order(nearest, dimension, angle):
    rng = np.random.default_rng(0)
    probe = span(rng.standard_normal((1, dimension)))
    angles = angle + 5e-7 * rng.permutation(200)
    aways = [span([probe[0], each])[1] for each in rng.standard_normal((200, dimension))]
    bases = [
        np.cos(each) * probe + np.sin(each) * away for each, away in zip(angles, aways, strict=True)
    ]
    assert_ranks_like(nearest(paged(bases), probe, 10), angles, 10, 2e-7)


@pytest.mark.parametrize(("rank", "dimension"), [(1, 4), (3, 128), (20, 1584)])
def test_high_halves_distort_a_basis_by_no_more_than_is_allowed_for(rank, dimension):
    for rows in np.random.default_rng(0).standard_normal((20, rank, dimension)):
        high, _ = split(basis := span(rows))
        assert subspace_angles(high.T / ONE, basis.T.astype(float))[0] <= angle_error(
            rank, dimension
        )
        lengths = np.linalg.svd(high / ONE, compute_uv=False)
        assert np.abs(lengths - 1).max() <= length_error(high[None]) + 1e-15
        coarse, scales, error = quantise(high)
        distortion = np.linalg.norm((coarse * scales[:, None].astype(float) - high) / ONE, 2)
        assert distortion <= error * rank**0.5 * 1.001


def test_halves_join_to_the_values_that_were_split():
    values = np.float32([[-1, 0, 1, 0.5 / ONE, *np.random.default_rng(0).uniform(-1, 1, 1000)]])
    joined = join(*split(values))
    assert np.abs(joined - values).max() < 3e-10
    assert np.array_equal(split(joined), split(values))


def test_much_energy_in_many_directions_does_not_hide_one_close_direction(nearest):
    rng = np.random.default_rng(0)
    axes = span(rng.standard_normal((64, 64)))
    diffuse = [span(axes[:6] + 0.1 * rng.standard_normal((6, 64))) for _ in range(300)]
    pointed = span(axes[:1] + 0.3 * axes[-1:])
    (hit,) = nearest(paged([*diffuse, pointed], per_page=500), axes[:6], 1)
    assert hit.subject_id == len(diffuse)


def test_equal_subjects_tie_exactly_and_come_by_id(nearest):
    rng = np.random.default_rng(0)
    twin, probe = span(rng.standard_normal((3, 128))), span(rng.standard_normal((2, 128)))
    hits = nearest(paged([twin] * 500)[::-1], probe, 80)
    assert [hit.subject_id for hit in hits] == list(range(80))
    assert len({hit.angle for hit in hits}) == 1
    assert hits[0].angle == pytest.approx(principal_angles(twin, probe)[0], abs=1e-7)


def test_subjects_at_right_angles_to_the_probe_are_still_listed(nearest):
    axes = np.eye(64, dtype=np.float32)
    hits = nearest(paged([axes[[row]] for row in range(2, 64)]), axes[:2], 3)
    assert [(hit.subject_id, hit.angle) for hit in hits] == [(id_, np.pi / 2) for id_ in range(3)]


def test_a_subject_that_has_left_its_page_is_not_found(nearest):
    bases = [span(rows) for rows in np.random.default_rng(0).standard_normal((60, 2, 32))]
    (page,) = paged(bases)
    angles = [principal_angles(basis, bases[7])[0] for basis in bases]
    angles[0] = angles[7] = np.inf
    assert_ranks_like(nearest([page.without([0, 7])], bases[7], 5), angles, 5, 1e-6)


def test_no_pages_give_no_hits(nearest):
    assert nearest([], np.eye(1, 8, dtype=np.float32), 5) == []


@pytest.mark.parametrize("rows", [1, 2, 33, 71])
def test_the_last_subject_of_a_page_is_scanned_too(nearest, rows):
    *bases, probe = map(span, np.random.default_rng(rows).standard_normal((rows + 1, 1, 32)))
    angles = [principal_angles(basis, probe)[0] for basis in bases]
    assert_ranks_like(nearest(paged(bases), probe, 3), angles, 3, 1e-6)


def test_a_small_gallery_is_scanned_without_loading_the_compiler():
    script = """
import sys, numpy
from facespan.search.index import Index
from facespan.search.scan.scanner import Scanner
index, basis = Index(128), numpy.eye(3, 128, dtype="f4")
index.update(dict.fromkeys(range(5000), basis))
print(Scanner(2).nearest(index.pages, basis, 1)[0].subject_id, "numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"0", b"False"]
