"""A suspended person is named under no name, until someone resumes them or overrides it."""

import pytest

from facespan.errors import Conflict
from tests.rules.conftest import faces, names_of, visit_ids


@pytest.fixture
def gallery(gallery):
    gallery.enroll("Ada", faces("P1"))
    gallery.enroll("Bob", faces("P2"))
    return gallery


def test_a_name_from_before_the_suspension_is_not_given_either(gallery):
    gallery.enroll("Ann", faces("P1", 1))
    gallery.suspend("Ada")
    answer = gallery.identify(faces("P1", 1))
    assert (answer.subject, answer.decision, answer.cause) == (None, "unknown", "suspended")
    assert "Ada" not in [each.subject for each in answer.candidates]
    assert gallery.verify("Ann", faces("P1", 1)).decision == "unknown"
    assert gallery.identify(faces("P2", 1)).subject == "Bob"
    gallery.resume("Ada")
    assert gallery.identify(faces("P1", 1)).subject == "Ann"


@pytest.mark.parametrize("way", ["enroll", "visit", "move"])
def test_a_new_name_is_refused_unless_it_is_forced(gallery, way):
    gallery.suspend("Ada")
    (visit,) = visit_ids(gallery, "P1", 1)
    sample = gallery.subject("Ada").sample_details[0].id
    give_name = {
        "enroll": lambda **force: gallery.enroll("Ann", faces("P1", 2), **force),
        "visit": lambda **force: gallery.visits.enroll(visit, "Ann", **force),
        "move": lambda **force: gallery.move_sample("Ada", sample, "Ann", **force),
    }[way]
    with pytest.raises(Conflict) as refusal:
        give_name()
    assert refusal.value.cause == "suspended"
    assert [each.subject for each in gallery.subjects()] == ["Ada", "Bob"]
    give_name(force=True)
    assert gallery.identify(faces("P1", 3)).subject == "Ann"


def test_their_visits_are_marked_and_erased_with_them(gallery):
    gallery.suspend("Ada")
    theirs, other = (gallery.visits.post("door", faces(person, 1)) for person in ("P1", "P3"))
    gallery.erase_subject("Ada")
    assert [each.id for each in gallery.visits.find()] == [other.id]
    assert (theirs.subject, theirs.cause) == (None, "suspended")


def test_giving_their_visit_another_name_needs_force(gallery):
    gallery.suspend("Ada")
    (visit,) = visit_ids(gallery, "P1", 1)
    with pytest.raises(Conflict) as refusal:
        gallery.visits.name(visit, "Bob")
    assert (refusal.value.cause, *names_of(gallery, visit)) == ("suspended", None)
    assert gallery.visits.name(visit, "Bob", force=True).visit.subject == "Bob"


def test_restoring_an_older_backup_keeps_the_suspension(gallery):
    backup = b"".join(gallery.export())
    gallery.suspend("Ada")
    summary = gallery.import_(backup, "replace")
    assert gallery.identify(faces("P1", 1)).subject is None
    assert (summary.replaced, summary.kept_suspended) == (2, 1)
