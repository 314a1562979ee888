"""Name visits, teach the gallery from them, and correct their names."""

from functools import partial

from tests.rules.machine.choices import NAMES, SOMETIMES, combinations, flags, keys, operation
from tests.rules.machine.model import Origin
from tests.rules.machine.operations.subjects import after_enrolling

TEACHERS = keys("visits enroll", "visits enroll", "visits add")


def lessons(world):
    def suits(visit, name):
        return world.model.suits(world.model.visits[visit].person, name)

    return combinations(world.stored.visits, NAMES, mostly=suits)


@operation(5, lessons, alone=SOMETIMES, force=SOMETIMES, key=TEACHERS)
def teach(world, visit, name, alone, force, key):
    model, person = world.model, world.model.visits[visit].person
    step = world.call(
        key,
        "POST",
        f"/visits/{visit}/enroll",
        params={"subject": name, "linked": not alone, "force": force},
        adds=Origin(person, visit=visit),
        removes=partial(_mistaught, model),
    )
    after_enrolling(world, step, person, name, force)
    if step:
        _after_naming(world, step, visit, name)
    return step


def named_visits(world):
    return combinations([id_ for id_, each in world.stored.visits.items() if each.subject])


@operation(3, named_visits, key=TEACHERS)
def confirm(world, visit, key):
    """Teach the gallery under the name that the visit has."""
    return teach.run(world, visit, world.stored.visits[visit].subject, False, False, key)


def corrections(world):
    def takes_back_a_lesson(visit, name):
        return world.model.taught_by(visit) and name != world.stored.visits[visit].taken_for

    names = [None, *world.stored.subjects]
    return combinations(world.stored.visits, names, mostly=takes_back_a_lesson)


@operation(
    9, corrections, alone=SOMETIMES, force=SOMETIMES, withdraw=SOMETIMES, key=keys("visits enroll")
)
def correct(world, visit, name, alone, force, withdraw, key):
    model, person = world.model, world.model.visits[visit].person
    taken_for = {world.stored.visits[visit].taken_for} - {None} or model.visits[visit].recognised
    is_suspended = taken_for <= model.suspended and taken_for & model.clearly_showing(person)
    change = {"subject": name, "linked": not alone} | flags(force=force, withdraw=withdraw)
    removes = _taught_to_others(model, person, name) if withdraw else partial(_mistaught, model)
    if step := world.call(key, "PATCH", f"/visits/{visit}", json=change, removes=removes):
        is_other = name not in {None, *model.suspended} and not model.may_be_named(person, name)
        is_evasion = is_suspended and is_other
        assert force or not is_evasion, f"Rule 2: {person}'s visit became {name}'s with no warning"
        for passage in (model.visits[each] for each in step.renamed_visits):
            if withdraw and passage.person == person:
                passage.chosen = None
        _after_naming(world, step, visit, name)
    return step


def _mistaught(model, step):
    """What visits have taught the subjects whose names they no longer bear."""
    wrong = {step.before.visits[each].taken_for for each in step.renamed_visits}
    taught = set().union(*map(model.taught_by, step.renamed_visits))
    return {each for each in taught if each.subject in wrong}


def _taught_to_others(model, person, name):
    """What any visit has taught other subjects about this person."""
    theirs = [id_ for id_, each in model.visits.items() if each.person == person]
    return {each for visit in theirs for each in model.taught_by(visit) if each.subject != name}


def _after_naming(world, step, visit, name):
    model, passage = world.model, world.model.visits[visit]
    passage.chosen, passage.related = name, {name} | model.showing(passage.person)
    assert step.after.visits[visit].taken_for == name
    for each in step.renamed_visits:
        check_withdrawal(world, step, each)
    withdrawn = step.answer.get("samples_withdrawn", 0)
    assert withdrawn == len(step.removed_samples), "Rule 7: samples were withdrawn in silence"
    poorer = {each.subject for each in step.removed_samples}
    emptied = {each for each in poorer if not step.after.samples(each)}
    assert set(step.answer.get("emptied", ())) == emptied, "Rule 7: emptied in silence"

    old = step.before.visits[visit].subject
    if old in (None, name):
        return
    left = [each.id for each in world.stored.samples(old)]
    teachers = set()
    if world.can_judge(visit) and old in model.clearly_showing(passage.person) - model.suspended:
        origins = [model.origins[each] for each in set(left) - model.resettled]
        teachers = {each.visit for each in origins} & step.after.visits.keys()
    assert teachers <= set(step.answer.get("taught_by", ())), "Rule 7: the face is still taught"
    world.count("a correction finds another visit that taught the face", teachers)
    world.count("a correction empties a subject", emptied)
    spared = [each for each in model.taught_by(visit) if each.subject not in (old, name)]
    world.count("a correction spares a sample that was moved", spared)


def check_withdrawal(world, step, visit):
    """The visit has lost its name, so what it taught is gone, and no other visit rests on that."""
    model, old = world.model, step.before.visits[visit].taken_for
    if old is None:
        return
    left = {each.id for each in model.taught_by(visit) if each.subject == old}
    assert left <= model.resettled, f"Rule 4: what {visit} taught {old} is still there"
    unlearned = model.people_in(old, step.before) - model.people_in(old)
    rested = {
        id_
        for id_, each in step.before.visits.items()
        if each.taken_for == old
        and not each.named_by_user
        and model.visits[id_].person in unlearned
        and id_ != visit
        and world.can_judge(id_)
    }
    assert rested <= step.renamed_visits, f"Rule 4: visits are still named {old}"
    world.count("a visit is decided again", rested)
