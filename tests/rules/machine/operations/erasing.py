"""Erase subjects, samples and visits, on request or when their time is up."""

from tests.rules.machine.choices import combinations, keys, operation, places, subjects, visits
from tests.rules.machine.operations.naming import check_withdrawal

AN_INSTANT = 1e-9  # Days. With this retention period, everything is due.


@operation(3, subjects, key=keys("enroll"))
def erase_subject(world, name, key):
    return _erase_subject(world, name, key, f"/subjects/{name}")


@operation(1, lambda world: combinations(places(world)), key=keys("enroll"))
def erase_sample(world, sample, key):
    name, id_ = erased = places(world)[sample]
    path = f"/subjects/{name}/samples/{id_}"
    if world.stored.samples(name) == [erased]:
        return _erase_subject(world, name, key, path)
    if step := world.call(key, "DELETE", path, removes={erased}):
        assert step.removed, "Rule 4: the sample is still there"
    return step


def _erase_subject(world, name, key, path):
    model, stored = world.model, world.stored.visits
    named = {id_ for id_ in stored if stored[id_].taken_for == name}
    unnamed = {id_ for id_ in stored if model.visits[id_].recognised == {name}}
    if step := world.call(key, "DELETE", path, removes=model.belonging_to(name)):
        assert step.removed >= {name, *named, *unnamed}, f"Rule 4: something of {name} remains"
        model.erased_visits |= step.removed & stored.keys()
        model.forget(name)
        world.count("a visit with no name is erased with its subject", unnamed)
    return step


@operation(2, visits, key=keys("visits enroll"))
def erase_visit(world, visit, key):
    removes = {visit, *world.model.taught_by(visit)}
    if step := world.call(key, "DELETE", f"/visits/{visit}", removes=removes):
        world.model.erased_visits.add(visit)
        check_withdrawal(world, step, visit)
        world.count("an erased visit had taught a face", step.removed_samples)
    return step


@operation(1, what=("visits", "visits", "subjects"), key=keys("admin"))
def expire(world, what, key):
    model, names = world.model, list(world.stored.subjects) if what == "subjects" else []
    setting, usual, due = {
        "visits": ("visit_retention_days", 7, world.stored.visits),
        "subjects": ("retention_days", None, set().union(*map(model.belonging_to, names))),
    }[what]

    def all_are_gone():
        return not world.remote.read(f"/{what}")[what]

    if step := world.call(
        key, "PUT", "", json={setting: AN_INSTANT}, removes=due, until=all_are_gone
    ):
        world.remote.read("", "PUT", json={setting: usual})
        for name in names:
            model.forget(name)
    return step
