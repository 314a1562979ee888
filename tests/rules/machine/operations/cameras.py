"""Record visits, report on the camera, and ask who someone is."""

from facespan.client.sets import body
from tests.rules.cast import PEOPLE
from tests.rules.machine.choices import EITHER, SOMETIMES, combinations, flags, keys, operation
from tests.rules.machine.model import Passage
from tests.rules.machine.remote import allows


@operation(2, person=PEOPLE)
def ask_every_way(world, person):
    faces = world.new_pictures(person)
    request, identified = body(files=faces), world.identify(faces)
    name = identified["subject"]
    for subject in sorted(world.model.showing(person)):
        answer = world.remote.read(f"/subjects/{subject}/verify", "POST", **request)
        if answer["decision"] == "match":
            assert world.model.may_be_named(person, subject), f"Rule 2: verified as {subject}"
        else:
            assert subject != name, "Rule 6: verify differs from identify"
    if world.cast.has_faces:
        (found,) = world.remote.read("/identify-all", "POST", **request)["people"]
        assert found["subject"] == name, "Rule 6: identify-all differs from identify"
        expected = identified["tied"] or [name]  # CompreFace's answers have no ties.
        assert _recognize(world.remote, *faces) in expected, "Rule 6: CompreFace's route differs"
    return world.cast.has_faces


def _recognize(remote, photo):
    headers = {"x-api-key": remote.secret("match"), "authorization": ""}
    path = "/api/v1/recognition/recognize"
    response = remote.client.http.post(path, headers=headers, files={"file": photo})
    (best,) = response.raise_for_status().json()["result"][0]["subjects"]
    return best["subject"] if best["similarity"] > 0.5 else None


@operation(6, person=PEOPLE, ongoing=EITHER, liveness=SOMETIMES, key=keys("match"))
def visit(world, person, ongoing, liveness, key):
    """With `liveness`, vectors stand in for a print: they are recognised, but not named."""
    id_ = f"visit-{len(world.model.visits) + 1:02}"
    world.model.visits[id_] = Passage(person)
    faces = world.new_pictures(person)
    step = _post(world, key, id_, faces, flags(ongoing=ongoing, liveness=liveness))
    if step:
        _after_deciding(world, step, id_, person)
    if step and not (ongoing or liveness):
        assert step.answer["subject"] == world.identify(faces)["subject"], "Rule 6: a visit differs"
    return step


def unfinished_visits(world):
    """Those that a camera may yet post."""
    ongoing = [id_ for id_, each in world.stored.visits.items() if each.ongoing]
    return combinations(ongoing + sorted(world.model.erased_visits), mostly=world.model.taught_by)


@operation(4, unfinished_visits, other=(None, *PEOPLE), ongoing=EITHER)
def see_again(world, visit, other, ongoing):
    """The camera's tracker may have jumped to an `other` person."""
    passage, stored = world.model.visits[visit], world.stored.visits.get(visit)
    is_open = stored and not stored.named_by_user
    person = other if other and (is_open or passage.chosen) else passage.person
    step = _post(world, "match", visit, world.new_pictures(person), flags(ongoing=ongoing))
    if step and is_open:
        _after_deciding(world, step, visit, person)
    world.count("a visit that a user named gets another face", step and person != passage.person)
    world.count("an erased visit is posted again", not stored)
    return step


def _post(world, key, visit, faces, options):
    params = {"camera": "door", "id": visit} | options
    return world.call(key, "POST", "/visits", params=params, **body(files=faces))


def _after_deciding(world, step, visit, person):
    model, passage = world.model, world.model.visits[visit]
    passage.person = person
    passage.related |= model.showing(person)
    if name := step.answer["subject"]:
        assert model.may_be_named(person, name), f"Rule 2: {person}'s visit is named {name}"
        assert name in model.showing(person), f"Rule 4: {name} has no face of {person}"
    elif model.clearly_showing(person):
        passage.recognised = model.showing(person)


@operation(1, status=("offline", "online"), key=keys("match"))
def report_camera(world, status, key):
    """Only `offline` is read back, since `online` lapses by itself on a slow machine."""
    if step := world.call(key, "PUT", "/cameras/door", json={"status": status}):
        assert allows(key, "match"), "Rule 3: the key spoke for a camera"
        (listed,) = world.remote.read("/cameras")["cameras"]
        assert step.answer["status"] == status
        assert listed["status"] in (status, "offline"), "Rule 7: an offline camera seems online"
    return step
