import threading
from contextlib import closing

import numpy as np

from facespan import workers
from facespan.models.cards import default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from facespan.workers import Workers


def in_a_task(cores, task):
    with closing(Workers(cores)) as pool:
        return pool.map(lambda _: task(), [None])[0]


def test_one_worker_is_one_thread_for_tasks_their_steps_and_libraries(monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)

    def threads(_):
        return {threading.get_ident(), workers.start(threading.get_ident)()}

    with closing(Workers(1)) as pool:
        assert len(set().union(*pool.map(threads, range(50)))) == 1
    assert in_a_task(1, lambda: workers.limit_threads(4)) == 1


def test_an_idle_core_takes_a_step():
    def task():
        meeting = threading.Barrier(2, timeout=60)
        step = workers.start(meeting.wait)
        return {meeting.wait(), step()}

    assert in_a_task(2, task) == {0, 1}


def test_a_vector_is_the_same_when_two_cores_share_the_face(models):
    embedder = Embedder(default_card(), ModelFiles(models))
    chips = list(np.random.default_rng(0).integers(0, 256, (3, 112, 112, 3), np.uint8))
    alone, shared = (in_a_task(cores, lambda: embedder.directions(chips)) for cores in (1, 2))
    np.testing.assert_array_equal(alone, shared)
