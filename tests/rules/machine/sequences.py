"""The state machine that draws operations."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.rules.cast import Drawn
from tests.rules.machine.choices import Operation
from tests.rules.machine.histories import HISTORIES
from tests.rules.machine.operations import (
    cameras,
    encrypting,
    erasing,
    galleries,
    naming,
    searching,
    sessions,
    subjects,
)
from tests.rules.machine.world import World

# Failures shrink towards the first, `export`, which is quick and changes nothing.
OPERATIONS = [
    each
    for module in (galleries, subjects, cameras, naming, erasing, searching, sessions, encrypting)
    for each in vars(module).values()
    if isinstance(each, Operation)
]
WEIGHTED = st.sampled_from([each for each in OPERATIONS for _ in range(each.weight)])

histories = st.tuples(*(st.sampled_from([None, each, each]) for each in HISTORIES)).map(
    lambda chosen: [each for each in chosen if each]
)


def possible_calls(machine):
    possible = WEIGHTED.filter(lambda each: each.targets(machine.world))
    return possible.flatmap(lambda each: each.calls(machine.world))


class Sequences(RuleBasedStateMachine):
    """One rule stands for all operations.

    Hypothesis cannot weight rules, and switches about half of them off in each run. With a rule
    for each operation, a minute's runs miss many of the situations that are counted.
    """

    def __init__(self, server, client, filmed, reached):
        super().__init__()
        self._client, self._filmed, self._reached = client, filmed, reached
        self._server, self.world = server, None

    @initialize(faces=st.sampled_from(["vectors", "vectors", "photos"]), past=histories)
    def create_gallery(self, faces, past):
        cast = self._filmed if faces == "photos" else Drawn()
        self.world = World(self._server, self._client, cast, self._reached)
        galleries.export.run(self.world, "export")
        for history in past:
            HISTORIES[history](self.world)
            self.world.check()

    @rule(call=st.runner().flatmap(possible_calls))
    def do(self, call):
        self.world.count(call.run.__name__, call.run(self.world, *call.arguments))
        self.world.check()

    def teardown(self):
        if self.world:
            self.world.remote.gallery.erase()
