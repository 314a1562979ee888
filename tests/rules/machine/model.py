"""What is true, whatever the server thinks: whom each face shows, and what users have decided."""

from collections import Counter
from dataclasses import dataclass, field

from tests.rules.machine.lives import Lives
from tests.rules.machine.remote import Contents


@dataclass(frozen=True)
class Origin:
    """Where a sample came from."""

    person: str
    take: int | None = None
    visit: str | None = None


@dataclass
class Passage:
    """The truth about a visit."""

    person: str
    chosen: str | None = None
    """The name that a user gave to this very visit."""
    recognised: set[str] = field(default_factory=set)
    """If it got no name although the person was enrolled: the subjects that showed them."""
    related: set[str] = field(default_factory=set)
    """Every subject that it has been named as, or that has shown the person meanwhile."""


@dataclass
class Model:
    stored: Contents = field(default_factory=Contents)
    origins: dict[str, Origin] = field(default_factory=dict)
    """By sample id."""
    resettled: set[str] = field(default_factory=set)
    """Samples that were moved or restored, and so need not follow the visit that taught them."""
    visits: dict[str, Passage] = field(default_factory=dict)
    lives: Lives = field(default_factory=Lives)
    erased_visits: set[str] = field(default_factory=set)
    suspended: set[str] = field(default_factory=set)
    overrides: set[tuple[str, str]] = field(default_factory=set)
    """A suspended subject, and another that a user has knowingly given that face."""
    failures: Counter[str] = field(default_factory=Counter)
    """By subject, the capture sessions that have failed in a row."""
    sessions: dict[str, str | None] = field(default_factory=dict)
    """By id, the subject of each capture session, or None once that is erased."""

    def people_in(self, name, contents=None):
        return {self.origins[each.id].person for each in (contents or self.stored).samples(name)}

    def showing(self, person, contents=None):
        """The subjects that have a sample of this person."""
        names = (contents or self.stored).subjects
        return {name for name in names if person in self.people_in(name, contents)}

    def clearly_showing(self, person, contents=None):
        """Those with no one else's. Whom a subject of several people matches is left open."""
        names = (contents or self.stored).subjects
        return {name for name in names if self.people_in(name, contents) == {person}}

    def suits(self, person, name):
        """Whether the name is free, or is this person's already."""
        return self.people_in(name) <= {person}

    def suspensions_of(self, person, contents=None):
        return self.clearly_showing(person, contents) & self.suspended

    def may_be_named(self, person, name):
        return all((each, name) in self.overrides for each in self.suspensions_of(person))

    def taught_by(self, visit, contents=None):
        samples = (contents or self.stored).samples()
        return {each for each in samples if self.origins[each.id].visit == visit}

    def belonging_to(self, name):
        """All that may go with a subject."""
        visits = {id_ for id_, visit in self.visits.items() if name in visit.related}
        return {name, *self.stored.samples(name), *visits}

    def observe(self, contents):
        earlier, self.stored = self.stored, contents
        for id_, visit in contents.visits.items():
            passage = self.visits[id_]
            passage.related |= self.showing(passage.person) | {visit.taken_for}
            if id_ in earlier.visits and earlier.visits[id_].revision != visit.revision:
                passage.recognised = set()  # It may have been decided again.

    def override(self, name):
        """A user has forced faces on this subject, whoever is suspended."""
        for person in self.people_in(name):
            self.overrides |= {(each, name) for each in self.showing(person) & self.suspended}

    def suspend(self, name):
        if name not in self.suspended:
            self.lives.note_suspension(name, True)
        self.suspended.add(name)

    def resume(self, name):
        if name in self.suspended:
            self.lives.note_suspension(name, False)
        self.suspended.discard(name)
        self.overrides = {each for each in self.overrides if each[0] != name}

    def rename(self, old, new):
        def renamed(name):
            return new if name == old else name

        moved = self.failures.pop(old, 0)
        self.failures[new] += moved
        self.sessions = {id_: renamed(name) for id_, name in self.sessions.items()}
        if {old, new} <= self.lives.of.keys() and {old, new} & self.suspended:
            self.suspend(old)
            self.suspend(new)
        self.lives.rename(old, new)
        self.suspended = set(map(renamed, self.suspended))
        self.overrides = {tuple(map(renamed, each)) for each in self.overrides}
        for visit in self.visits.values():
            visit.chosen = renamed(visit.chosen)
            visit.recognised = set(map(renamed, visit.recognised))
            visit.related = set(map(renamed, visit.related))

    def forget(self, name):
        """The subject is erased, and its name is free for anyone."""
        self.lives.erase(name)
        self.forget_name(name)

    def forget_name(self, name):
        del self.failures[name]
        self.sessions = {id_: None if own == name else own for id_, own in self.sessions.items()}
        self.suspended.discard(name)
        self.overrides = {each for each in self.overrides if name not in each}
        for visit in self.visits.values():
            visit.recognised.discard(name)
            visit.related.discard(name)
