"""Erase subjects, samples and visits, on request or when their time is up."""

from tests.rules.machine.choices import (
    SOMETIMES,
    combinations,
    flags,
    keys,
    operation,
    places,
    subjects,
    visits,
)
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


@operation(2, visits, force=SOMETIMES, in_bulk=SOMETIMES, key=keys("visits enroll"))
def erase_visit(world, visit, force, in_bulk, key):
    removes, options = {visit, *world.model.taught_by(visit)}, flags(force=force)
    if in_bulk:
        body = {"visits": [visit, "never-recorded"], **options}
        step = world.call(key, "POST", "/visits/erase", json=body, removes=removes)
    else:
        step = world.call(key, "DELETE", f"/visits/{visit}", params=options, removes=removes)
    if step:
        poorer = {each.subject for each in step.removed_samples} & world.model.suspended
        assert force or all(map(step.after.samples, poorer)), (
            "Rule 2: a suspension has no face left"
        )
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


@operation(2, lambda world: [()] * world.cast.has_faces)
def expire_faces(world):
    """Strangers' visits go with the faces, and the record of who came stays."""
    remote, setting = world.remote, "visit_face_retention_days"
    strangers = {id_ for id_, each in world.stored.visits.items() if not each.taken_for}
    # Strangers' visits expire together, so the end of this last one shows that they have.
    nobody = {"vectors": [[1] + [0] * (remote.read("")["dimension"] - 1)]}
    last = remote.read("/visits?camera=door", "POST", json=nobody)["id"]

    def all_are_gone():
        left = remote.read("/visits")["visits"]
        return not any(each["has_face"] or each["id"] == last for each in left)

    change = {setting: AN_INSTANT}
    step = world.call("admin", "PUT", "", json=change, removes=strangers, until=all_are_gone)
    remote.read("", "PUT", json={setting: None})
    return step
