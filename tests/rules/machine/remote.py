"""A gallery on the server: requests with keys of each scope, and all that it holds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from testkit.live import new_gallery

KEYS = ("match", "add", "enroll", "visits", "export", "visits add", "visits enroll", "admin")
"""Each is named after its scopes."""


def allows(key, scope):
    return key == "admin" or scope in key.replace("enroll", "add enroll").split()


class Sample(NamedTuple):
    subject: str
    id: str


@dataclass(frozen=True)
class Subject:
    samples: tuple[str, ...]
    suspended: bool
    metadata: dict
    etag: str = field(compare=False, repr=False)


@dataclass(frozen=True)
class Visit:
    subject: str | None
    taken_for: str | None
    """Its subject, or whom it shows if that one is suspended or it is not live."""
    named_by_user: bool
    ongoing: bool
    has_face: bool
    candidates: list[str] = field(compare=False, repr=False)
    revision: int = field(compare=False, repr=False)


@dataclass(frozen=True)
class Contents:
    subjects: dict[str, Subject] = field(default_factory=dict)
    visits: dict[str, Visit] = field(default_factory=dict)

    def samples(self, name=None):
        """Of one subject, or of all."""
        chosen = [each for each in self.subjects if name in (None, each)]
        return [Sample(each, id_) for each in chosen for id_ in self.subjects[each].samples]

    def everything(self):
        """The subjects' names, the samples and the visits' ids."""
        return {*self.subjects, *self.samples(), *self.visits}


class Remote:
    def __init__(self, client):
        self.client = client
        self.gallery = new_gallery(client, keep_faces=True)
        self._secrets = {}

    def secret(self, key):
        if key not in self._secrets:
            self._secrets[key] = self.client.create_key(key, key.split(), [self.gallery.name]).key
        return self._secrets[key]

    def forget_keys(self):
        """A restored database lacks those that were made after its backup."""
        self._secrets.clear()

    def send(self, key, method, path, headers=(), **request):
        """`path` is within the gallery."""
        headers = dict(headers, authorization=f"Bearer {self.secret(key)}")
        url = self.gallery.path + path
        response = self.client.http.request(method, url, headers=headers, **request)
        assert not response.is_server_error, response.text
        return response

    def read(self, path, method="GET", **request):
        return self.send("admin", method, path, **request).raise_for_status().json()

    def contents(self, earlier):
        """Only subjects that have changed since the `earlier` contents are read again."""
        known = {each.etag: each for each in earlier.subjects.values()}
        subjects = {
            each["subject"]: known.get(each["etag"]) or self._subject(each["subject"])
            for each in self.read("/subjects")["subjects"]
        }
        visits = {each["id"]: _visit(each) for each in self.read("/visits")["visits"]}
        return Contents(dict(sorted(subjects.items())), dict(sorted(visits.items())))

    def _subject(self, name):
        info = self.read(f"/subjects/{name}")
        samples = tuple(each["id"] for each in info["sample_details"])
        return Subject(samples, info["suspended"], info["metadata"], info["etag"])


def _visit(info):
    candidates = [each["subject"] for each in info["candidates"]]
    taken_for = info["subject"] or info.get("resembles")
    facts = info["subject"], taken_for, info["named_by_user"], info["ongoing"], info["has_face"]
    return Visit(*facts, candidates, info["revision"])
