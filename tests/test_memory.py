import platform
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import Context

import psutil
import pytest

from facespan.errors import Overloaded, TooLarge
from facespan.memory import MemoryBudget
from facespan.settings import MIB
from testkit.live import wait_for

TOTAL = 100 * MIB


@pytest.fixture
def budget():
    return MemoryBudget(TOTAL)


def test_reservations_of_any_sizes_all_finish_within_the_budget(budget):
    sizes = random.Random(0).choices(range(budget.largest_reservation), k=300)

    def work(size):
        with budget.reserve(size):
            threading.Event().wait(0.001)
            return budget.used

    with ThreadPoolExecutor(32) as pool:
        assert max(pool.map(work, sizes, timeout=60)) <= budget.largest_reservation
    assert budget.used == 0


def test_small_reservations_do_not_overtake_a_large_one(budget):
    order = []

    def work(size):
        with budget.reserve(size):
            order.append(size)

    with ThreadPoolExecutor(2) as pool, budget.reserve(MIB):
        for waiting, size in enumerate([budget.largest_reservation, MIB], 1):
            pool.submit(work, size)
            wait_for(lambda waiting=waiting: len(budget._queue) == waiting)
    assert order == [budget.largest_reservation, MIB]


def test_a_nested_reservation_does_not_wait_for_its_own_thread(budget):
    with budget.reserve(budget.largest_reservation), budget.reserve(MIB):
        assert budget.used == budget.largest_reservation + MIB


def test_what_could_never_fit_is_refused_with_the_setting(budget):
    with pytest.raises(TooLarge, match="FACESPAN_MEMORY_BYTES"), budget.reserve(TOTAL):
        pass


def test_results_are_refused_rather_than_waited_for(budget):
    def other_request(action):
        with budget.request():
            action()

    def decode():
        with budget.reserve(60 * MIB):
            pass

    with budget.request():
        budget.hold(50 * MIB)
        with pytest.raises(TooLarge):
            budget.hold(10 * MIB)
        for action in (lambda: budget.hold(10 * MIB), decode):
            with pytest.raises(Overloaded):
                Context().run(other_request, action)
        Context().run(other_request, lambda: budget.hold(MIB // 4))
    assert budget.used == 0


@pytest.mark.parametrize("seed", range(5))
def test_uploads_that_arrive_in_any_order_all_complete(budget, seed):
    rng, limit = random.Random(seed), TOTAL - budget.largest_reservation
    stacks = [ExitStack() for _ in range(12)]
    uploads = {
        each.enter_context(budget.upload(rng.randrange(limit), rng.choice("abc"))): each
        for each in stacks
    }
    while uploads:
        order = rng.sample(list(uploads), len(uploads))
        grown = next(each for each in order if budget.try_receive(each, each.received + MIB))
        assert budget.used <= limit
        if grown.received == grown.expected:
            uploads.pop(grown).close()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It is glibc that keeps memory.")
def test_what_was_freed_earlier_is_returned_before_the_budget_fills(budget):
    blocks = [bytearray(b"x") * 10_000 for _ in range(10_000)]
    blocks = blocks[::100]  # These few pin the gaps between them.
    before = psutil.Process().memory_info().rss
    with budget.reserve(budget.largest_reservation):
        assert psutil.Process().memory_info().rss < before - 50 * MIB


def test_one_keys_unfinished_uploads_leave_room_for_another_keys(budget):
    with ExitStack() as stack:
        for _ in range(100):
            stalled = stack.enter_context(budget.upload(MIB, "greedy"))
            budget.try_receive(stalled, MIB - 1)
        assert stalled.received == 0
        assert budget.try_receive(stack.enter_context(budget.upload(5 * MIB, "other")), 5 * MIB)
