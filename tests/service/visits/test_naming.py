import pytest

from facespan.errors import Conflict, Invalid
from tests.service.visits.conftest import frames


def subjects(gallery, *visits):
    return [gallery.visits.get(visit.id).subject for visit in visits]


def test_one_naming_covers_a_strangers_visits_and_teaches_the_gallery(gallery):
    first, other, second = (
        gallery.visits.post("door", frames(number, draw))
        for number, draw in [(100, 1), (101, 1), (100, 2)]
    )
    assert first.visitor == second.visitor != other.visitor
    with pytest.raises(Invalid):
        gallery.visits.enroll(second.id)
    taught = gallery.visits.enroll(second.id, "Ada")
    assert (taught.visits_changed, taught.enrollment.samples) == (2, 4)
    assert subjects(gallery, first, other, second) == ["Ada", None, "Ada"]
    assert gallery.visits.post("door", frames(100, 3)).subject == "Ada"
    assert gallery.visits.enroll(first.id).enrollment.samples == 8


def test_naming_someone_who_is_still_there_covers_their_earlier_visits(gallery):
    earlier = gallery.visits.post("door", frames(100))
    ongoing = gallery.visits.post("door", frames(100, 2), ongoing=True)
    gallery.visits.enroll(ongoing.id, "Ada")
    assert subjects(gallery, earlier, ongoing) == ["Ada", "Ada"]


def test_a_wrong_link_is_undone(gallery):
    first, second = (gallery.visits.post("door", frames(100, draw)) for draw in (1, 2))
    assert gallery.visits.name(first.id, "s1", linked=False).visit.visitor != second.visitor
    gallery.visits.name(second.id, "s2")
    assert subjects(gallery, first, second) == ["s1", "s2"]


def test_correcting_a_name_takes_back_what_was_taught(gallery):
    visit = gallery.visits.post("door", frames(100))
    assert gallery.visits.enroll(visit.id, "s1", force=True).enrollment.samples == 8
    own = gallery.visits.post("door", frames(1))
    corrected = gallery.visits.name(visit.id, None).visit
    assert (corrected.subject, corrected.named_by_user) == (None, True)
    assert gallery.subject("s1").samples == 4
    assert gallery.identify(frames(100, 2)).subject is None
    assert subjects(gallery, own) == ["s1"]


def test_a_subject_made_by_mistake_leaves_its_visits_to_the_right_one(gallery):
    visit = gallery.visits.post("door", frames(100))
    gallery.visits.enroll(visit.id, "Adda")
    later = gallery.visits.post("door", frames(100, 2))
    assert later.subject == "Adda"
    assert gallery.visits.enroll(visit.id, "Ada").emptied == ["Adda"]
    assert subjects(gallery, visit, later) == ["Ada", "Ada"]
    assert gallery.subject("Adda").samples == 0


def test_a_users_name_outlasts_later_sets(gallery):
    visit = gallery.visits.post("door", frames(1), id="visit-one", ongoing=True)
    gallery.visits.name(visit.id, "s2")
    assert gallery.visits.post("door", frames(1, 2), id=visit.id).subject == "s2"


def test_visits_follow_their_subject_through_a_rename_and_a_merge(gallery):
    visit = gallery.visits.post("door", frames(1))
    gallery.rename("s1", "Ada")
    renamed = gallery.visits.get(visit.id)
    assert renamed.subject == renamed.candidates[0].subject == "Ada"
    gallery.enroll("Ada L.", frames(1, 2))
    gallery.merge("Ada", "Ada L.")
    assert subjects(gallery, visit) == ["Ada L."]


def test_moving_a_misfiled_sample_gives_its_visits_to_the_right_subject(gallery):
    misfiled = gallery.enroll("s1", frames(100), force=True).inputs
    own, visit = (gallery.visits.post("door", frames(number, 2)) for number in (1, 100))
    assert subjects(gallery, own, visit) == ["s1", "s1"]
    for each in misfiled:
        gallery.move_sample("s1", each.samples[0], "Bob")
    assert subjects(gallery, own, visit) == ["s1", "Bob"]


def test_erasing_the_only_face_of_a_suspended_subject_takes_force(gallery):
    visit = gallery.visits.post("door", frames(100))
    gallery.visits.enroll(visit.id, "Eve")
    gallery.suspend("Eve")
    with pytest.raises(Conflict) as refusal:
        gallery.visits.erase(visit.id)
    assert refusal.value.cause == "ends_suspension"
    assert gallery.identify(frames(100, 2)).cause == "suspended"
    gallery.visits.erase(visit.id, force=True)
    assert gallery.subject("Eve").samples == 0
