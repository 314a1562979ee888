"""Random writes and reads on a gallery, with a record of what the server has promised."""

import itertools
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import orjson
from scipy.linalg import subspace_angles

from facespan.errors import Unavailable
from testkit.live import wait_for
from testkit.vectors import person

DIMENSION = 64
# At full rank a basis spans its samples, so SciPy can say what any angle has to be.
SETTINGS = {"space": "vectors", "dimension": DIMENSION, "rank": "full"}
MOST_SAMPLES = 12
TOLERANCE = 1e-4
ABSENT = np.empty((0, DIMENSION), np.float32)


def true_angle(samples, probe):
    return subspace_angles(samples.T.astype(float), probe.T.astype(float)).min()


class Ledger:
    """A call that gets no answer may or may not take effect, so it leaves two possible states."""

    def __init__(self):
        self.counts = Counter()
        self._states = {}
        self._unaudited = set()
        self._numbers = itertools.count()
        self._counting = threading.Lock()

    @contextmanager
    def load(self, gallery, threads):
        """Keep calling while the block runs, which gets a function to wait for more answers."""
        stopped = threading.Event()

        def answers(count):
            goal = self.counts["answered"] + count
            wait_for(lambda: self.counts["answered"] >= goal or any(r.done() for r in running))

        with ThreadPoolExecutor(threads) as pool:
            running = [pool.submit(self._work, gallery, stopped) for _ in range(threads)]
            try:
                yield answers
            finally:
                stopped.set()
        for each in running:
            each.result()

    def audit(self, gallery):
        """Everyone is stored whole or not at all, as promised, and is matched accordingly."""
        lines = map(orjson.loads, b"".join(gallery.export()).splitlines()[1:-1])
        stored = {int(line["subject"]): np.float32(line["vectors"]) for line in lines}
        assert gallery.info().subjects == len(stored)
        assert stored.keys() <= self._states.keys()
        for number, states in self._states.items():
            found = stored.get(number, ABSENT)
            assert any(np.array_equal(found, state) for state in states), (
                f"{number} has {len(found)} samples; promised were {[len(s) for s in states]}"
            )
            self._states[number] = [found]
        while self._unaudited:
            self._match(gallery, self._unaudited.pop())

    def _work(self, gallery, stopped):
        while not stopped.is_set():
            try:
                self._follow(gallery, next(self._numbers), stopped)
            except Unavailable:
                self._count("unanswered")
                stopped.wait(0.1)

    def _follow(self, gallery, number, stopped):
        """One subject's life: enrolled, added to, trimmed, perhaps erased, matched in between."""
        chance, name, ids = random.Random(number), str(number), []
        self._states[number] = [ABSENT]
        self._unaudited.add(number)
        for draw in range(chance.randint(1, MOST_SAMPLES // 3)):
            more = person(number, chance.randint(1, 3), draw, DIMENSION)
            with self._write(number, np.vstack([*self._states[number], more])):
                ids += [each.samples[0] for each in gallery.enroll(name, more).inputs]
            if chance.random() < 0.3:
                self._match(gallery, number)
        if chance.random() < 0.3:
            with self._write(number, self._states[number][0][1:]):
                gallery.erase_sample(name, ids.pop(0))
        if ids and chance.random() < 0.4 and not stopped.is_set():
            with self._write(number, ABSENT):
                gallery.erase_subject(name)
            self._count("erasures")
        self._match(gallery, number)

    @contextmanager
    def _write(self, number, after):
        self._states[number].append(after)
        yield
        self._states[number] = [after]
        self._count("writes", "answered")

    def _match(self, gallery, number):
        [samples], probe = self._states[number], person(number, 2, 99, DIMENSION)
        answer = gallery.identify(probe, max_angle=0.6)
        angles = {each.subject: each.angle for each in answer.candidates}
        if len(samples):
            assert answer.subject == str(number), f"{number} is enrolled, but got {answer}"
            assert abs(angles[answer.subject] - true_angle(samples, probe)) < TOLERANCE
        else:
            assert str(number) not in angles, f"{number} was erased, but is a candidate"
        self._count("matches", "answered")

    def _count(self, *what):
        with self._counting:
            self.counts.update(what)
