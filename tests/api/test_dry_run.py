"""A dry run tells what the real call then does, and leaves no trace."""

import time

import pytest

from testkit.vectors import angles, person

NOTHING = dict.fromkeys(["subjects", "samples", "faces", "visits", "visit_faces"], 0)


@pytest.fixture
def call(client, vectors):
    """Ada has two visits. Eve is known only from the first of her two."""

    def call(method, path, json=None, **params):
        url = f"/v1/galleries/{vectors.name}{path}"
        return client.http.request(method, url, json=json, params=params)

    def visit(number, draw):
        seen = {"vectors": person(number, 3, draw).tolist()}
        call("POST", "/visits", seen, camera="door", id=f"visit-{number}-{draw}").raise_for_status()

    for number in range(20):
        vectors.enroll("Ada" if number == 0 else f"person {number}", person(number))
    for number, draw in (0, 1), (0, 2), (50, 1):
        visit(number, draw)
    call("POST", "/visits/visit-50-1/enroll", subject="Eve").raise_for_status()
    visit(50, 2)
    return call


def test_it_answers_and_counts_as_the_real_call_and_changes_nothing(client, vectors, call):
    def state():
        audit = client.http.get("/v1/audit", params={"gallery": vectors.name}).json()
        subjects, visits = (call("GET", path).json() for path in ("/subjects", "/visits"))
        settings, ranking = call("GET", "").json(), angles(vectors, person(50, draw=9))
        return subjects["subjects"], visits["visits"], settings, ranking, audit

    def counts():
        subjects, visits, *_ = state()
        samples = sum(each["samples"] for each in subjects)
        return {"subjects": len(subjects), "samples": samples, "visits": len(visits)}

    for request in [
        ("PATCH", "/visits/visit-50-1", {"subject": None}),
        ("POST", "/subjects/person 1/merge", {"into": "person 2", "force": True}),
        ("DELETE", "/visits/visit-50-2"),
        ("DELETE", "/subjects/Ada"),
        ("POST", "/erase", {"subjects": ["person 3", "person 4"]}),
        ("POST", "/visits/erase", {"visits": ["visit-50-1", "visit-50-2"]}),
    ]:
        before, had = state(), counts()
        tried = call(*request, dry_run=True)
        assert tried.status_code == 202
        assert state() == before
        real = call(*request).raise_for_status()
        changes = {name: count - had[name] for name, count in counts().items()}
        assert any(changes.values())
        assert tried.json()["changes"].items() >= changes.items()
        for name in "visits_changed", "samples_withdrawn", "emptied", "samples", "erased":
            assert not real.content or tried.json()["answer"].get(name) == real.json().get(name)

    assert call("DELETE", "/subjects/Ada", dry_run=True).status_code == 404
    assert call("DELETE", "/subjects/Eve", dry_run="perhaps").status_code == 422
    assert call("DELETE", "", dry_run=True).status_code == 422


def test_settings_count_what_retention_would_erase_and_create_no_gallery(client, call):
    assert call("PUT", "", {"retention_days": 1}, dry_run=True).json()["changes"] == NOTHING
    time.sleep(0.01)
    changes = call("PUT", "", {"retention_days": 1e-8}, dry_run=True).json()["changes"]
    assert (changes["subjects"], changes["visits"]) == (-21, -4)
    assert call("GET", "").json()["retention_days"] is None

    for how in {"params": {"dry_run": True}}, {"headers": {"if-match": "*"}}:
        assert client.http.put("/v1/galleries/never made", **how).status_code == 404
    assert client.http.get("/v1/galleries/never made").status_code == 404


def test_a_stale_revision_does_not_overwrite_a_colleagues_name(call):
    path = "/visits/visit-0-1"
    seen = call("GET", path).json()["revision"]
    assert call("PATCH", path, {"subject": None, "revision": seen}).is_success
    stale = call("PATCH", path, {"subject": "Ada", "revision": seen})
    assert (stale.status_code, stale.json()["cause"]) == (412, "visit_changed")
    assert call("POST", f"{path}/enroll", subject="Ada", revision=seen).status_code == 412
    assert call("GET", path).json()["subject"] is None
