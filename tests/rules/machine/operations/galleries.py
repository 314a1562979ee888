"""Back up and restore the gallery, and move it to another model."""

from facespan.models.cards import DEFAULT_MODEL
from testkit.embeddings import SECOND_MODEL
from tests.rules.machine.choices import combinations, keys, operation


@operation(2, key=keys("export"))
def export(world, key):
    if step := world.call(key, "GET", "/export"):
        world.backup = step.response.content, world.stored
    return step


@operation(4, on_conflict=("replace", "replace", "skip"), key=keys("enroll", "enroll", "add"))
def restore(world, on_conflict, key):
    model, (content, saved) = world.model, world.backup
    taken = saved.subjects.keys() & world.stored.subjects.keys()
    replaced = taken if on_conflict == "replace" else set()
    removes = {sample for name in replaced for sample in world.stored.samples(name)}
    params = {"on_conflict": on_conflict}
    step = world.call(key, "POST", "/import", params=params, content=content, removes=removes)

    created = step.after.subjects.keys() - step.before.subjects.keys()
    written = created | replaced if step else created
    kept = {name for name in written & model.suspended if not saved.subjects[name].suspended}
    for name in written:
        assert world.stored.samples(name) == saved.samples(name), "Rule 1: an import lost samples"
        model.resettled |= set(saved.subjects[name].samples)
        if saved.subjects[name].suspended:
            model.suspended.add(name)
    world.check()
    if step:
        counts = [step.answer.get(each, 0) for each in ("imported", "skipped", "kept_suspended")]
        assert counts == [len(written), len(taken - replaced), len(kept)], "Rule 7: wrong counts"
    world.count("an import keeps a suspension", kept)
    return step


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
