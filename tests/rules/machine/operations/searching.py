"""Search subjects and visits, act on what is found, and give a person their own copy."""

import io
import json
from zipfile import ZipFile

from facespan.client.sets import body
from tests.rules.cast import PEOPLE
from tests.rules.machine.choices import keys, operation, subjects
from tests.rules.machine.model import Origin
from tests.rules.machine.operations.subjects import after_enrolling, enrollments
from tests.rules.machine.remote import allows


def _search(world, key, path, person):
    probe = world.cast.probe(person, world.embedder)
    return world.call(key, "POST", path, **body(files=probe))


@operation(2, person=PEOPLE, key=keys("admin"))
def search_subjects(world, person, key):
    if step := _search(world, key, "/search", person):
        model, found = world.model, {each["subject"] for each in step.answer["matches"]}
        assert allows(key, "match"), "Rule 3: the key has identified someone"
        assert allows(key, "enroll"), "Rule 3: the key has listed subjects"
        assert found <= model.showing(person), f"Rule 4: {found} have no face of {person}"
        for name in found:
            assert name not in model.suspended, "Rule 2: a suspended subject is found"
            assert model.may_be_named(person, name), f"Rule 2: {person} is found as {name}"
        missing = model.clearly_showing(person) - found
        assert len(missing) <= step.answer["withheld"], f"Rule 7: {missing} are left out"
        world.count("a search withholds a suspended person", step.answer["withheld"])
    return step


@operation(3, person=PEOPLE, key=keys("admin"))
def search_visits(world, person, key):
    if step := _search(world, key, "/visits/search", person):
        model, answer = world.model, step.answer
        assert allows(key, "match"), "Rule 3: the key has identified someone"
        assert allows(key, "visits"), "Rule 3: the key has listed visits"
        with_faces = filter(world.can_judge, world.stored.visits)
        theirs = {id_ for id_ in with_faces if model.visits[id_].person == person}
        found = {each["id"] for each in answer["matches"]}
        assert found <= theirs, f"Rule 4: {found - theirs} are not visits of {person}"
        for name in filter(None, (each["subject"] for each in answer["matches"])):
            assert name not in model.suspended, "Rule 2: a suspended subject is found"
            assert model.may_be_named(person, name), f"Rule 2: {person} is found as {name}"
        reported = answer["withheld"] + answer["not_searched"]
        assert len(theirs - found) <= reported, f"Rule 7: {theirs - found} are left out"
    return step


@operation(2, person=PEOPLE, key=keys("enroll"))
def erase_what_is_found(world, person, key):
    model = world.model
    names = [
        each["subject"] for each in _search(world, "admin", "/search", person).answer["matches"]
    ]
    removes = set().union(*map(model.belonging_to, names))
    if step := world.call(key, "POST", "/erase", json={"subjects": names}, removes=removes):
        assert step.answer["erased"] == len(names), "Rule 7: a wrong count"
        assert step.removed >= set(names), f"Rule 4: something of {person} remains"
        model.erased_visits |= step.removed & step.before.visits.keys()
        for name in names:
            model.forget(name)
    return step and names


@operation(3, enrollments, key=keys("admin"))
def enroll_and_name_visits(world, person, name, key):
    model, take = world.model, next(world.takes)
    request = body(files=world.cast.pictures(person, take)) | {"params": {"name_visits": True}}
    path = f"/subjects/{name}/samples"
    step = world.call(key, "POST", path, adds=Origin(person, take), **request)
    after_enrolling(world, step, person, name, force=False)
    old, new = step.before.visits, step.after.visits
    for id_ in step.renamed_visits:
        assert not old[id_].named_by_user, f"Rule 1: {id_} has lost a user's decision"
        assert model.visits[id_].person in model.people_in(name), f"{id_} is not {name}'s"
        assert not new[id_].subject or model.may_be_named(person, name), "Rule 2"
    if step:
        named = sum(new[id_].subject is not None for id_ in step.renamed_visits)
        assert step.answer["visits_named"] == named, "Rule 7: a wrong count"
        world.count("an enrollment names an earlier visit", named)
    return step


@operation(1, subjects, key=keys("admin"))
def export_subject(world, name, key):
    if step := world.call(key, "GET", f"/subjects/{name}/export"):
        assert key == "admin", "Rule 3: the key has read vectors, visits or audit events"
        archive = ZipFile(io.BytesIO(step.response.content))
        text = (archive.read("data.json") + archive.read("index.html")).decode()
        record, stored = json.loads(archive.read("data.json")), world.stored
        assert not any(other in text for other in stored.subjects.keys() - {name})
        listed, left_out = {each["id"] for each in record["visits"]}, record["left_out"]
        theirs = {id_ for id_, visit in stored.visits.items() if visit.taken_for == name}
        assert listed <= world.model.belonging_to(name), "The copy has someone else's visit"
        assert len(theirs - listed) <= left_out["visits"], "Rule 7: a visit is missing"
        assert len(record["samples"]) + left_out["samples"] == len(stored.samples(name)), "Rule 7"
    return step
