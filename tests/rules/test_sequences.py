"""For a longer search, with other seeds:

SEQUENCES_SEED=1 SEQUENCES_ROUNDS=50 pytest -s tests/rules/test_sequences.py
"""

import os
from collections import Counter
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from facespan.client import Client
from testkit.keys import new_key
from testkit.live import KEY, Server
from tests.rules.cast import Filmed
from tests.rules.machine.sequences import OPERATIONS, Sequences

SEED = os.environ.get("SEQUENCES_SEED", "0")
ROUNDS = int(os.environ.get("SEQUENCES_ROUNDS", "2"))
SPARE_ROUNDS = 20
ROUND = settings(
    max_examples=9,  # From 10 on, Hypothesis spends most runs on variations of earlier ones.
    stateful_step_count=30,
    deadline=None,
    database=None,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module")
def reached():
    """How often each operation has worked, and each situation that they count has come up."""
    return Counter({each.run.__name__: 0 for each in OPERATIONS})


@contextmanager
def rounds(folder, reached, **server_settings):
    """Gives a function that runs the round with a given name, always the same way."""
    with (
        Server(folder, retention_sweep_seconds=0.1, **server_settings) as server,
        Client(server.url, KEY) as client,  # It outlasts a restart of the server.
    ):
        filmed = Filmed(client)

        def run(name):
            machine = seed(f"{SEED} {name}")(lambda: Sequences(server, client, filmed, reached))
            run_state_machine_as_test(machine, settings=ROUND)

        yield run


def test_the_rules_hold_after_any_sequence_of_calls(tmp_path, database_url, two_models, reached):
    # SQLite is plain until an operation encrypts it.
    database = {"database_url": database_url, "encryption_key": database_url and new_key()}
    with rounds(tmp_path, reached, models=two_models, **database) as run:
        for number in range(ROUNDS):
            run(f"{'postgres' if database_url else 'sqlite'} {number}")


def test_the_sequences_reach_every_situation(tmp_path, two_models, reached):
    """Any change to the code may change what is drawn, so this goes on until they do."""
    if not all(reached.values()):
        with rounds(tmp_path, reached, models=two_models) as run:
            for number in range(SPARE_ROUNDS):
                run(f"spare {number}")
                if all(reached.values()):
                    break
    print(*(f"{times:5} {situation}" for situation, times in reached.most_common()), sep="\n")
    assert not [situation for situation, times in reached.items() if not times]
