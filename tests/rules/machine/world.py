"""A gallery beside its model, with the checks that every operation is held to."""

import re
from dataclasses import dataclass
from itertools import count

import httpx

from facespan.client.sets import body
from facespan.models.cards import DEFAULT_MODEL
from testkit.live import wait_for
from tests.rules.cast import PEOPLE
from tests.rules.machine.model import Model
from tests.rules.machine.remote import Contents, Remote, allows

HAS_DRY_RUN = re.compile(
    r"(PATCH|DELETE) /(subjects|visits)/.*(?<!/lock)|POST .*/(merge|move|erase)"
)


@dataclass(frozen=True)
class Step:
    """One request and what it did. It is true if the server accepted it."""

    response: httpx.Response
    before: Contents
    after: Contents

    def __bool__(self):
        return self.response.is_success

    @property
    def answer(self):
        return self.response.json()

    @property
    def removed(self):
        return self.before.everything() - self.after.everything()

    @property
    def added_samples(self):
        return set(self.after.samples()) - set(self.before.samples())

    @property
    def removed_samples(self):
        return set(self.before.samples()) - set(self.after.samples())

    @property
    def renamed_visits(self):
        old, new = self.before.visits, self.after.visits
        return {id_ for id_ in old.keys() & new.keys() if old[id_].taken_for != new[id_].taken_for}


def _check_dry_run(tried, step):
    """Had it changed anything, the real call would have found less to do."""
    assert tried.status_code == (202 if step else step.response.status_code)
    if step:
        before, after = (
            {"subjects": len(it.subjects), "samples": len(it.samples()), "visits": len(it.visits)}
            for it in (step.before, step.after)
        )
        changes = {name: after[name] - before[name] for name in after}
        assert tried.json()["changes"].items() >= changes.items(), "The dry run told otherwise"


class World:
    def __init__(self, server, client, cast, reached):
        self.server, self.database_backup = server, None
        self.remote, self.model, self.cast = Remote(client), Model(), cast
        self.embedder, self.backup = DEFAULT_MODEL, None
        self.takes = count(1)
        self._reached, self._last_asked = reached, None

    @property
    def stored(self):
        return self.model.stored

    def count(self, situation, happened):
        """The test goes on until each situation that is counted here has happened."""
        self._reached[situation] += bool(happened)

    def new_pictures(self, person):
        return self.cast.pictures(person, next(self.takes))

    def can_judge(self, visit):
        """False once its faces have expired."""
        return self.stored.visits[visit].has_face or not self.cast.has_faces

    def identify(self, faces):
        return self.remote.read("/identify", "POST", **body(files=faces))

    def call(self, key, method, path, *, adds=None, removes=(), erases=True, until=None, **request):
        """Make a request, twice.

        `adds` is the origin of any new sample. `removes` is what may go, or a function that tells
        it from the step. What it `erases` is gone for good.
        `until` tells when the work that the request has started is done.
        """
        tried = self._dry_run(key, method, path, request)
        step = self._send(key, method, path, until, request)
        if tried is not None:
            _check_dry_run(tried, step)
        for sample in step.added_samples:
            assert self.model.origins.setdefault(sample.id, adds), "A sample came from nowhere"
        allowed = removes(step) if callable(removes) else removes
        assert not step.removed - set(allowed), "Rule 1: the call removed what it had no right to"
        if erases:
            before, after = (
                {id_ for _, id_ in each.samples()} for each in (step.before, step.after)
            )
            self.model.lives.erased |= before - after
        if not allows(key, "enroll"):
            self._check_limited_key(key, step)
        if step:
            again = self._send(key, method, path, until, request, step.after)
            assert again.after == step.after, "Rule 5: repeating the call changed something"
        elif path != "/import":  # An import keeps the subjects before the one that is refused.
            assert step.after == step.before, "Rule 7: a refused call changed something"
        self.model.observe(again.after if step else step.after)
        return step

    def _dry_run(self, key, method, path, request):
        if HAS_DRY_RUN.fullmatch(f"{method} {path}"):
            params = request.get("params", {}) | {"dry_run": True}
            return self.remote.send(key, method, path, **request | {"params": params})
        return None

    def _send(self, key, method, path, until, request, before=None):
        before = before or self.stored
        response = self.remote.send(key, method, path, **request)
        if until and response.is_success:
            wait_for(until)
        return Step(response, before, self.remote.contents(before))

    def _check_limited_key(self, key, step):
        model, before, after = self.model, step.before, step.after
        assert not step.removed, "Rule 3: the key erased something"
        if not allows(key, "add"):
            assert after.subjects == before.subjects, "Rule 3: the key changed a subject"
        if not allows(key, "match"):
            assert after.visits.keys() == before.visits.keys(), "Rule 3: the key recorded a visit"
        for name, old in before.subjects.items():
            new = after.subjects[name]
            assert (new.suspended, new.metadata) == (old.suspended, old.metadata), "Rule 3"
            assert model.people_in(name, after) == model.people_in(name), (
                f"Rule 3: the key gave {name} another person's face"
            )
        for person in filter(model.clearly_showing, PEOPLE):
            assert model.clearly_showing(person, after) == model.clearly_showing(person), (
                f"Rule 3: the key enrolled {person} a second time, which locks them out"
            )

    def check(self):
        """What holds between any two operations."""
        for name in self.stored.subjects.keys() - self.model.lives.of.keys():
            self.model.lives.start(name)
        self._suspensions_last()
        self._what_was_erased_stays_away()
        self._names_that_users_gave_last()
        self._sessions_follow_their_subjects()
        self._identify_names_the_right_people()

    def _identify_names_the_right_people(self):
        model = self.model
        question = self.embedder, [each.etag for each in self.stored.subjects.values()]
        if question == self._last_asked:
            return
        self._last_asked = question
        for person in PEOPLE:
            answer = self.identify(self.cast.probe(person, self.embedder))
            name, own = answer["subject"], model.showing(person)
            listed = {each["subject"] for each in answer["candidates"]}
            assert not listed & model.suspended, "Rule 2: a suspended subject is a candidate"
            if name:
                assert model.may_be_named(person, name), f"Rule 2: {person} is named {name}"
                assert name in own, f"Rule 4: {person} is named {name}, who has no face of theirs"
            elif len(own) == 1 and own == model.clearly_showing(person):
                assert own <= model.suspended, f"Rule 3: {person} is locked out of {own}"
            self.count(
                "a suspended person has a second name",
                model.suspensions_of(person) and (own - model.suspended),
            )

    def _suspensions_last(self):
        suspended = {name for name, each in self.stored.subjects.items() if each.suspended}
        assert suspended == self.model.suspended, "Rule 2: a suspension was lifted or made up"

    def _what_was_erased_stays_away(self):
        lives, held = self.model.lives, {id_ for _, id_ in self.stored.samples()}
        assert not lives.erased & held.union(*lives.of.values()), "Rule 4: the erased are back"
        assert not self.model.erased_visits & self.stored.visits.keys(), "Rule 4: a visit is back"
        for id_, visit in self.stored.visits.items():
            mentioned = {visit.taken_for, *visit.candidates} - {None}
            assert mentioned <= self.stored.subjects.keys(), f"Rule 4: {id_} names the erased"

    def _sessions_follow_their_subjects(self):
        for id_, name in self.model.sessions.items():
            answer = self.remote.send("admin", "GET", f"/sessions/{id_}")
            assert answer.is_success == bool(name), "Rule 1 or 4: a session is lost, or remains"
            if name:
                assert answer.json()["subject"] == name, "Rule 6: a session has another subject"
                failures = self.remote.read(f"/subjects/{name}/lock")["failures"]
                assert failures == self.model.failures[name], "Rule 3: failures were forgotten"

    def _names_that_users_gave_last(self):
        for id_, visit in self.stored.visits.items():
            chosen = self.model.visits[id_].chosen
            assert chosen in (None, visit.taken_for), f"Rule 1: {id_} has lost the name {chosen}"
