"""Back up and restore the gallery, and move it to another model."""

from copy import deepcopy
from dataclasses import replace

from facespan.models.cards import DEFAULT_MODEL
from testkit import backups
from testkit.embeddings import SECOND_MODEL
from tests.rules.machine.choices import SOMETIMES, combinations, keys, operation
from tests.rules.machine.remote import Contents


@operation(2, key=keys("export"))
def export(world, key):
    if step := world.call(key, "GET", "/export"):
        world.backup = step.response.content, world.stored, dict(world.model.lives.of)
    return step


@operation(
    4,
    on_conflict=("replace", "replace", "skip"),
    bring_back=SOMETIMES,
    key=keys("enroll", "admin", "add"),
)
def restore(world, on_conflict, bring_back, key):
    model, (content, saved, lives) = world.model, world.backup
    allowed = model.lives.not_erased(saved, lives)
    whole = {name: each.samples for name, each in saved.subjects.items()}
    wanted = whole if bring_back else allowed
    taken = wanted.keys() & world.stored.subjects.keys()
    replaced = taken if on_conflict == "replace" else set()
    removes = {sample for name in replaced for sample in world.stored.samples(name)}
    params = {"on_conflict": on_conflict, "bring_back": list(whole) if bring_back else []}
    step = world.call(
        key, "POST", "/import", params=params, content=content, removes=removes, erases=False
    )

    created = step.after.subjects.keys() - step.before.subjects.keys()
    assert created <= wanted.keys(), "Rule 4: an import brought back the erased"
    written = created | replaced if step else created
    kept = {name for name in written & model.suspended if not saved.subjects[name].suspended}
    returned = {name for name in written if allowed.get(name) != wanted[name]}
    assert key == "admin" or not returned, "Rule 3: the key brought back the erased"
    for name in written - created:
        model.lives.add(name, lives[name])
    model.lives.imported(created, lives)
    for name in returned:
        model.lives.erased -= {*lives[name], *whole[name]}
    for name in written:
        assert world.stored.subjects[name].samples == wanted[name], "Rule 1: other samples came"
        model.resettled |= set(wanted[name])
        if saved.subjects[name].suspended and name in created:
            model.suspended.add(name)
        elif saved.subjects[name].suspended:
            model.suspend(name)
        if name in returned:
            model.lives.note_suspension(name, name in model.suspended)
    world.check()
    if step:
        counts = {
            "imported": written,
            "skipped": taken - replaced,
            "kept_suspended": kept,
            "kept_erased": whole.keys() - wanted.keys(),
            "brought_back": returned,
        }
        assert all(step.answer[each] == len(counts[each]) for each in counts), "Rule 7: the counts"
    world.count("an import keeps a suspension", kept)
    world.count("an import leaves out the erased", step and wanted != whole)
    return step


@operation(2, lambda world: [()] * (bool(world.stored.subjects) and not world.database_backup))
def back_up_database(world):
    file = backups.back_up(world.server, world.server.log.with_name(world.remote.gallery.name))
    world.model.lives.suspensions.clear()
    world.database_backup = file, deepcopy(world.model), world.embedder
    return True


def changes_since_backup(world):
    """A restore takes seconds, so it waits until it would undo something that must last."""
    if not world.database_backup:
        return []
    model, saved = world.model, world.database_backup[1]
    held = {id_ for _, id_ in saved.stored.samples()}.union(*saved.lives.of.values())
    return [()] * bool(
        held & model.lives.erased
        or saved.stored.visits.keys() & model.erased_visits
        or any(held & lives for lives, _ in model.lives.suspensions)
    )


@operation(6, changes_since_backup)
def restore_database(world):
    later, (file, model, world.embedder) = world.model, world.database_backup
    backups.restore(world.server, file)
    world.remote.forget_keys()
    world.model, world.database_backup = model, None
    # All is as it was, but for erasures and suspensions, and what an export may yet bring.
    model.origins, model.visits = later.origins, later.visits | model.visits
    model.lives = replace(later.lives, of=model.lives.of)
    model.erased_visits |= later.erased_visits & model.stored.visits.keys()
    saved, found = model.stored, world.remote.contents(Contents())
    allowed = model.lives.not_erased(saved, model.lives.of)
    samples = {name: each.samples for name, each in found.subjects.items()}
    assert samples == allowed, "Rules 1 and 4: a restore lost someone, or brought back the erased"
    erased = saved.subjects.keys() - allowed.keys()
    may_go = model.erased_visits.union(*map(model.belonging_to, erased))
    assert saved.visits.keys() - found.visits.keys() <= may_go, "Rule 1: a restore lost a visit"
    for name in erased:
        del model.lives.of[name]
        model.forget_name(name)
    for lives, suspended in list(model.lives.suspensions):
        for name in (name for name, own in model.lives.of.items() if own & lives):
            (model.suspend if suspended else model.resume)(name)
    model.observe(found)
    world.count("a restored database has someone who was erased", erased)
    return True


def other_models(world):
    """Only a gallery of faces can be rebuilt."""
    others = {DEFAULT_MODEL, SECOND_MODEL} - {world.embedder}
    return combinations(others if world.cast.has_faces else ())


@operation(4, other_models, key=keys("admin"))
def rebuild(world, model, key):
    def has_ended():
        return world.remote.read("/rebuild")["status"] != "running"

    if step := world.call(key, "POST", "/rebuild", json={"model": model}, until=has_ended):
        assert world.remote.read("")["model"] == model
        world.embedder = model
    return step
