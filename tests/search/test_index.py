import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from facespan.search.index import Index
from facespan.search.scan.fixed_point import join, split
from facespan.search.scan.pages import Page
from facespan.search.scan.scanner import Scanner
from tests.search.test_scan import span

DIMENSION = 32
PAGE_BYTES = 128 * DIMENSION * 4


def draw(rng, ids, dimension=DIMENSION):
    return {int(id_): span(rng.standard_normal((rng.integers(1, 9), dimension))) for id_ in ids}


def contents(pages):
    return sorted(
        (id_, page.basis(slot).tobytes()) for page in pages for slot, id_ in enumerate(page.ids)
    )


def expected(bases):
    return sorted((id_, join(*split(basis)).tobytes()) for id_, basis in bases.items())


def test_any_run_of_writes_leaves_exactly_the_subjects_written():
    rng, index, bases = np.random.default_rng(0), Index(DIMENSION, PAGE_BYTES), {}
    for size in rng.choice([1, 1, 1, 5, 80], 150):
        ids = rng.permutation(200)
        written, erased = draw(rng, ids[: rng.integers(size + 1)]), ids[-size:].tolist()
        index.update(written, erased)
        bases = {id_: basis for id_, basis in (bases | written).items() if id_ not in erased}
        assert contents(index.pages) == expected(bases)
        assert len(index) == len(bases)


def test_a_snapshot_outlives_later_writes():
    rng, index = np.random.default_rng(0), Index(DIMENSION, PAGE_BYTES)
    index.update(bases := draw(rng, range(100)))
    snapshot = index.pages
    for id_ in range(100):
        index.update(draw(rng, [id_ + 1]), erased=[id_])
    assert contents(snapshot) == expected(bases)


def test_a_basis_larger_than_a_page_gets_a_page_to_itself():
    index = Index(DIMENSION, page_bytes=3 * DIMENSION * 4)
    index.update(bases := draw(np.random.default_rng(0), range(30)))
    assert contents(index.pages) == expected(bases)


def test_a_write_that_fails_changes_nothing(monkeypatch):
    rng, index = np.random.default_rng(0), Index(DIMENSION, PAGE_BYTES)
    index.update(bases := draw(rng, range(50)))

    def exhausted(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Page, "grown", exhausted)
        with pytest.raises(MemoryError):
            index.update(draw(rng, range(25, 100)), erased=[0])
    assert contents(index.pages) == expected(bases)
    index.update(more := draw(rng, range(25, 100)))
    assert contents(index.pages) == expected(bases | more)


def test_churn_keeps_memory_near_the_size_of_the_bases_and_copies_little():
    rng, index = np.random.default_rng(0), Index(128, page_bytes=2**16)
    bases = draw(rng, range(2000), 128)
    index.update(bases)
    size = sum(basis.nbytes for basis in bases.values())
    tracemalloc.start()
    try:
        for id_ in rng.integers(2000, size=1000).tolist():
            before = tracemalloc.get_traced_memory()[0]
            tracemalloc.reset_peak()
            index.update({id_: bases[id_]})
            assert tracemalloc.get_traced_memory()[1] - before < size / 4
            assert index.nbytes < 1.6 * size
    finally:
        tracemalloc.stop()
    index.update({}, erased=bases)
    assert index.nbytes == 0


def test_a_small_gallery_takes_little_memory():
    index = Index(128)
    index.update(draw(np.random.default_rng(0), range(5), 128))
    assert index.nbytes < 20_000


def test_scans_beside_a_writer_see_every_subject_once():
    rng, index, done = np.random.default_rng(0), Index(DIMENSION, PAGE_BYTES), threading.Event()
    index.update(bases := draw(rng, range(100)))

    def rewrite():
        while not done.is_set():
            id_ = int(rng.integers(100))
            index.update({id_: bases[id_]})

    with closing(Scanner(2)) as scanner, ThreadPoolExecutor(4) as pool:

        def ranking(id_):
            return scanner.nearest(index.pages, bases[id_], 20)

        alone = [ranking(id_) for id_ in range(40)]
        writer = pool.submit(rewrite)
        try:
            assert list(pool.map(ranking, range(40))) == alone
        finally:
            done.set()
        writer.result()
