"""Begin capture sessions and leave them, and lift the lock that this brings about.

The cast cannot turn their heads, so no session passes here.
"""

from testkit.sessions.browser import Browser
from tests.rules.cast import PEOPLE
from tests.rules.machine.choices import keys, operation, subjects
from tests.rules.machine.remote import allows

BEFORE_A_WAIT = 5


def filmed_subjects(world):
    return subjects(world) if world.cast.has_faces else []


@operation(3, filmed_subjects, purpose=("verify", "enroll"), key=keys("match", "add", "admin"))
def leave_session(world, name, purpose, key):
    model = world.model
    step = world.call(key, "POST", "/sessions", json={"subject": name, "purpose": purpose})
    if step:
        assert allows(key, "match" if purpose == "verify" else "add"), "Rule 3: a session opened"
        browser = Browser(world.remote.client, step.answer["token"])
        if browser.send(*world.new_pictures(PEOPLE[0])).json()["step"]:
            model.failures[name] += allows(key, "match") or allows(key, "enroll")
        else:
            assert model.failures[name] >= BEFORE_A_WAIT, "Rule 7: a session ended for no cause"
        model.sessions[step.answer["id"]] = name
    return step


@operation(1, subjects, key=keys("enroll", "match"))
def unlock(world, name, key):
    if step := world.call(key, "DELETE", f"/subjects/{name}/lock"):
        assert allows(key, "enroll"), "Rule 3: the key lifted a lock"
        world.model.failures[name] = 0
    return step
