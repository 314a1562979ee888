"""Enroll, suspend and resume subjects, and move samples between them."""

from facespan.client.sets import body
from tests.rules.cast import PEOPLE
from tests.rules.machine.choices import (
    NAMES,
    SOMETIMES,
    combinations,
    flags,
    keys,
    operation,
    places,
    subjects,
)
from tests.rules.machine.model import Origin


def enrollments(world):
    return combinations(PEOPLE, NAMES, mostly=world.model.suits)


@operation(6, enrollments, force=SOMETIMES, key=keys("enroll", "add"))
def enroll(world, person, name, force, key):
    take = next(world.takes)
    request = body(files=world.cast.pictures(person, take)) | {"params": flags(force=force)}
    step = world.call(
        key, "POST", f"/subjects/{name}/samples", adds=Origin(person, take), **request
    )
    after_enrolling(world, step, person, name, force)
    if step:
        reported = {id_ for each in step.answer["inputs"] for id_ in each["samples"]}
        assert reported == {each.id for each in step.added_samples}, "Rule 7: wrong sample ids"
    is_enrolled = world.model.clearly_showing(person, step.before)
    is_new = name not in step.before.subjects
    world.count("an `add` key enrolls someone twice", key == "add" and is_enrolled and is_new)
    return step


def after_enrolling(world, step, person, name, force):
    """For every way in which a face can come to a subject."""
    model = world.model
    is_suspended = model.suspensions_of(person, step.before)
    is_evasion = is_suspended and name not in model.showing(person, step.before) | model.suspended
    assert force or not (step and is_evasion), f"Rule 2: {person} became {name} with no warning"
    if step and force:
        model.override(name)
    world.count("a suspended person is given another name", is_evasion and not force)
    world.count("a suspension is overridden", is_evasion and step)


@operation(2, subjects, key=keys("enroll"))
def suspend(world, name, key):
    if step := world.call(key, "PATCH", f"/subjects/{name}", json={"suspended": True}):
        world.model.suspend(name)
    return step


@operation(2, lambda world: combinations(sorted(world.model.suspended)), key=keys("enroll"))
def resume(world, name, key):
    if step := world.call(key, "PATCH", f"/subjects/{name}", json={"suspended": False}):
        world.model.resume(name)
    return step


@operation(1, subjects, to=NAMES, key=keys("enroll"))
def rename(world, name, to, key):
    return _hand_over(world, name, to, key, "PATCH", f"/subjects/{name}", {"subject": to})


def mergers(world):
    def are_one_person(name, into):
        return name != into and world.model.people_in(name) == world.model.people_in(into)

    return combinations(world.stored.subjects, world.stored.subjects, mostly=are_one_person)


@operation(3, mergers, force=SOMETIMES, key=keys("enroll"))
def merge(world, name, into, force, key):
    request = {"into": into, "force": force}
    return _hand_over(world, name, into, key, "POST", f"/subjects/{name}/merge", request)


def _hand_over(world, name, to, key, method, path, request):
    model, moving = world.model, world.stored.samples(name)
    recognised = {id_: each.recognised for id_, each in model.visits.items()}
    if step := world.call(key, method, path, json=request, removes={name, *moving}, erases=False):
        for id_, passage in model.visits.items():
            passage.recognised = recognised[id_]  # Though its revision has changed.
        model.rename(name, to)
        _check_arrival(world, step, moving, to)
    return step


def moves(world):
    model, samples = world.model, places(world)

    def was_taught_and_fits(place, to):
        origin = model.origins[samples[place].id]
        return origin.visit and to != samples[place].subject and model.suits(origin.person, to)

    return combinations(samples, NAMES, mostly=was_taught_and_fits)


@operation(4, moves, force=SOMETIMES, key=keys("enroll"))
def move(world, sample, to, force, key):
    moving = places(world)[sample]
    path = f"/subjects/{moving.subject}/samples/{moving.id}/move"
    step = world.call(
        key, "POST", path, json={"to": to, "force": force}, removes={moving}, erases=False
    )
    after_enrolling(world, step, world.model.origins[moving.id].person, to, force)
    if step:
        world.model.resettled.add(moving.id)
        _check_arrival(world, step, [moving], to)
    return step


def _check_arrival(world, step, moved, to):
    """Each sample arrives, unless the subject may have had that picture already."""
    origins = world.model.origins
    had = [origins[each.id] for each in step.before.samples(to)]
    for sample in moved:
        origin = origins[sample.id]
        is_alike = world.cast.has_faces and origin.person in {each.person for each in had}
        has_arrived = sample.id in step.after.subjects[to].samples
        assert has_arrived or origin in had or is_alike, "Rule 1: a sample was lost on its way"
