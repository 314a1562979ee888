"""How an operation is declared, and the values that its arguments are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from itertools import product

from hypothesis import strategies as st

from tests.rules.machine.remote import KEYS

NAMES = ("Ada", "Bob", "Cy", "Dan", "Eve")
EITHER, SOMETIMES = (False, True), (False, False, False, True)


@dataclass(frozen=True, eq=False)
class Operation:
    run: Callable
    weight: int
    targets: Callable
    options: dict

    def calls(self, world):
        drawn = st.tuples(*map(st.sampled_from, [self.targets(world), *self.options.values()]))
        return drawn.map(lambda values: Call(self.run, (*values[0], *values[1:])))


class Call:
    def __init__(self, run, arguments):
        self.run, self.arguments = run, arguments

    def __repr__(self):
        names = list(signature(self.run).parameters)[1:]
        pairs = zip(names, self.arguments, strict=True)
        return f"{self.run.__name__}({', '.join(f'{name}={value!r}' for name, value in pairs)})"


def operation(weight, targets=lambda world: [()], **options):
    """For a function of the world, its target and its options, which returns whether it worked.

    `targets` lists what the operation could be done to now, as tuples. Each option is a sequence of
    values. A value that is listed twice is twice as likely, and failures shrink towards the first.
    """
    return lambda run: Operation(run, weight, targets, options)


def combinations(*values, mostly=lambda *_: False):
    """Targets. Those for which `mostly` is true are five times as likely."""
    every = list(product(*values))
    return every + 4 * [each for each in every if mostly(*each)]


def keys(*usual):
    """One of these, or about one time in ten any key."""
    return usual * (9 * len(KEYS) // len(usual)) + KEYS


def flags(**given):
    return {name: True for name, is_set in given.items() if is_set}


def subjects(world):
    return combinations(world.stored.subjects)


def visits(world):
    return combinations(world.stored.visits, mostly=world.model.taught_by)


def places(world):
    """Samples by their subject and their position in it, since ids differ from run to run."""
    stored = world.stored
    return {
        (name, place): sample
        for name in stored.subjects
        for place, sample in enumerate(stored.samples(name))
    }
