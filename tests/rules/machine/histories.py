"""What a gallery may have been through before a run, so that it starts where features meet."""

from tests.rules.machine.operations.cameras import visit
from tests.rules.machine.operations.galleries import export
from tests.rules.machine.operations.naming import teach
from tests.rules.machine.operations.subjects import enroll, move, suspend


def learned_from_a_visit(world):
    """Bob has a visit that taught him, one that is linked to it, and one that rests on it."""
    _visit(world, "P2")
    _teach(world, _visit(world, "P2"), "Bob")
    _visit(world, "P2", ongoing=True)


def misfiled_and_moved(world):
    enroll.run(world, "P3", "Cy", force=False, key="enroll")
    _teach(world, _visit(world, "P3", ongoing=True), "Cy")
    taught = "Cy", len(world.stored.samples("Cy")) - 1
    move.run(world, taught, "Dan", force=False, key="enroll")


def suspended_since_the_backup(world):
    enroll.run(world, "P1", "Ada", force=False, key="enroll")
    world.check()
    export.run(world, key="export")
    suspend.run(world, "Ada", key="enroll")
    _visit(world, "P1")


def _visit(world, person, ongoing=False):
    return visit.run(world, person, ongoing, liveness=False, key="match").answer["id"]


def _teach(world, visit, name):
    teach.run(world, visit, name, alone=False, force=False, key="visits enroll")


HISTORIES = {
    each.__name__: each
    for each in (learned_from_a_visit, misfiled_and_moved, suspended_since_the_backup)
}
