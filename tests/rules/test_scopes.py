"""No key can do in several calls what its scopes forbid in one."""

import pytest

from facespan.errors import Conflict, Forbidden
from testkit.vectors import lines
from tests.rules.conftest import faces


@pytest.fixture
def gallery(gallery):
    gallery.enroll("Ada", faces("P1"))
    return gallery


@pytest.fixture
def adder(client, gallery, with_key):
    return with_key(client, gallery, "add")


@pytest.fixture
def camera(client, gallery, with_key):
    return with_key(client, gallery, "match")


@pytest.mark.parametrize("way", ["enroll", "import"])
def test_an_add_key_cannot_lock_someone_out_with_a_second_name(gallery, adder, way):
    def add(name, person):
        if way == "enroll":
            return adder.enroll(name, faces(person))
        return adder.import_(lines({name: faces(person).vectors}))

    with pytest.raises(Conflict) as refusal:
        add("Ann", "P1")
    assert refusal.value.cause == "already_enrolled"
    assert "Ada" not in f"{refusal.value.detail} {refusal.value.extra}", "It may not match"
    assert gallery.identify(faces("P1", 1)).subject == "Ada"
    add("Bob", "P2")
    assert gallery.identify(faces("P2", 1)).subject == "Bob"


def test_an_add_key_cannot_claim_an_emptied_subject(gallery, adder):
    gallery.import_(b'{"subject": "Ada", "vectors": [], "sample_details": []}', "replace")
    with pytest.raises(Forbidden):
        adder.enroll("Ada", faces("P2"))
    assert gallery.enroll("Ada", faces("P1", 1)).samples == 2


def test_an_add_key_cannot_override_a_suspension(gallery, adder):
    gallery.suspend("Ada")
    with pytest.raises(Forbidden):
        adder.enroll("Ann", faces("P1", 1), force=True)


def test_a_match_key_cannot_record_strangers_at_a_looser_rate(gallery, camera):
    with pytest.raises(Forbidden):
        camera.visits.post("door", faces("P2"), false_match_rate=0.99)
    assert not list(gallery.visits.find())
    assert camera.visits.post("door", faces("P1", 1), false_match_rate=1e-6).subject == "Ada"


def test_a_match_key_cannot_replace_the_faces_of_a_visit_that_a_user_named(gallery, camera):
    visit = camera.visits.post("door", faces("P2"), ongoing=True).id
    gallery.visits.enroll(visit, "Bob")
    assert not camera.visits.post("door", faces("P3"), id=visit).ongoing
    gallery.visits.enroll(visit, force=True)
    assert [gallery.identify(faces(each, 1)).subject for each in ("P2", "P3")] == ["Bob", None]


def test_a_match_key_gets_metadata_only_of_the_person_who_matched(gallery, camera):
    gallery.set_metadata("Ada", {"badge": 1})
    gallery.enroll("Bob", faces("P2"), metadata={"badge": 2})

    def seen(key, probe, **options):
        candidates = key.identify(probe, **options).candidates
        return {each.subject: each.metadata for each in candidates if each.metadata}

    assert seen(camera, faces("P1", 1)) == {"Ada": {"badge": 1}}
    assert seen(camera, faces("P1", 1), liveness=True) == {}
    assert seen(camera, faces("P3")) == {}
    assert seen(camera, faces("P3"), max_angle=1.57) == {}
    assert seen(gallery, faces("P3")).keys() == {"Ada", "Bob"}
