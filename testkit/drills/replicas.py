"""Two replicas behind nginx, while their parts fail."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import orjson

from testkit.drills.ledger import SETTINGS, TOLERANCE, Ledger, true_angle
from testkit.drills.stack import is_ready
from testkit.live import new_gallery, wait_for
from testkit.vectors import person


def fail_in_turn(stack, rounds, calls, threads=6):
    """Each round kills a replica and then crashes Postgres, with `calls` answers between steps."""
    ledger, gallery, healing = Ledger(), new_gallery(stack.client, **SETTINGS), []
    with ledger.load(gallery, threads) as answers:
        for turn in range(rounds):
            replica = stack.replicas[turn % 2]
            answers(calls)
            replica.kill()
            answers(calls)
            replica.start()
            answers(calls)
            stack.postgres.stop("immediate")
            _assert_outage(stack, gallery)
            stack.postgres.start()
            started = time.monotonic()
            wait_for(lambda: all(is_ready(each.client) for each in stack.replicas))
            healing.append(time.monotonic() - started)
        answers(calls)
    ledger.audit(gallery)
    probe = person(1, dimension=SETTINGS["dimension"])
    first, second = (r.client.gallery(gallery.name).identify(probe) for r in stack.replicas)
    _assert_same_answer(first, second)
    return {"rounds": rounds, **ledger.counts, "slowest_healing_seconds": max(healing)}


def add_at_once(client, additions=20):
    gallery = new_gallery(client, space="vectors", dimension=128, rank="full")
    samples, start = person(1, additions, dimension=128), threading.Barrier(additions)

    def add(sample):
        start.wait()
        return gallery.enroll("ada", sample[None]).samples

    with ThreadPoolExecutor(additions) as pool:
        assert sorted(pool.map(add, samples)) == list(range(1, additions + 1))
    [line] = b"".join(gallery.export()).splitlines()[1:-1]
    stored = np.float32(orjson.loads(line)["vectors"])
    assert sorted(stored.tolist()) == sorted(samples.tolist())
    # It has their rank and holds each of them, so the basis spans just the stored samples.
    assert gallery.subject("ada").rank == additions
    for probe in [*samples[:, None], person(2, dimension=128)]:
        assert abs(gallery.verify("ada", probe).angle - true_angle(stored, probe)) < TOLERANCE
    return {"additions": len(stored)}


def _assert_same_answer(first, second):
    """Replicas can differ in the last digits of a threshold, and so of a chance."""
    chance = {"false_match_chance": True}
    rounded = chance | {"candidates": {"__all__": chance | {"threshold": True}}}
    assert first.model_dump(exclude=rounded) == second.model_dump(exclude=rounded)
    for one, other in zip([first, *first.candidates], [second, *second.candidates], strict=True):
        assert math.isclose(one.false_match_chance, other.false_match_chance, rel_tol=1e-4)
    for one, other in zip(first.candidates, second.candidates, strict=True):
        assert abs(one.threshold - other.threshold) < 1e-6


def _assert_outage(stack, gallery):
    for replica in stack.replicas:
        assert replica.client.http.get("/healthz").is_success
        for path in ("/readyz", gallery.path):
            answer = replica.client.http.get(path)
            assert (answer.status_code, answer.json()["code"]) == (503, "database_unavailable")
            assert "retry-after" in answer.headers
