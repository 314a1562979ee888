"""A correction withdraws what the visit taught the wrong subject, and nothing else."""

from tests.rules.conftest import faces, names_of, visit_ids


def test_two_linked_visits_that_users_name_differently_keep_both_names(gallery):
    first, second = visit_ids(gallery, "P1", 2)
    gallery.visits.enroll(first, "Ada")
    later = gallery.visits.post("door", faces("P1", 3)).id
    gallery.visits.enroll(second, "Bob")
    assert {each.subject: each.samples for each in gallery.subjects()} == {"Ada": 2, "Bob": 2}
    assert names_of(gallery, first, second, later) == ["Ada", "Bob", "Ada"]
    assert gallery.visits.get(first).visitor != gallery.visits.get(second).visitor


def test_a_corrected_spelling_takes_the_alerts_along(gallery):
    (visit,) = visit_ids(gallery, "P1", 1)
    gallery.visits.enroll(visit, "Dann")
    later = gallery.visits.post("door", faces("P1", 2)).id
    alert = gallery.visits.post("door", faces("P1", 3), liveness=True).id
    corrected = gallery.visits.enroll(visit, "Dan")
    assert names_of(gallery, visit, later, alert) == ["Dan", "Dan", None]
    assert (corrected.samples_withdrawn, gallery.subject("Dann").samples) == (2, 0)

    gallery.erase_subject("Dann")
    assert gallery.visits.get(alert).cause == "not_live"
    gallery.erase_subject("Dan")
    assert not list(gallery.visits.find())


def test_removing_a_name_keeps_a_suspended_subject(gallery):
    (visit,) = visit_ids(gallery, "P1", 1)
    gallery.visits.enroll(visit, "Ada")
    gallery.suspend("Ada")
    gallery.visits.name(visit, None)
    assert gallery.subject("Ada").suspended


def test_a_sample_that_was_moved_to_the_right_person_stays(gallery):
    gallery.enroll("Ada", faces("P1"))
    (visit,) = visit_ids(gallery, "P2", 1)
    moved, _ = gallery.visits.enroll(visit, "Ada", force=True).enrollment.inputs[0].samples
    gallery.move_sample("Ada", moved, "Bob")
    corrected = gallery.visits.name(visit, "Bob")
    assert [each.id for each in gallery.subject("Bob").sample_details] == [moved]
    assert (corrected.samples_withdrawn, gallery.subject("Ada").samples) == (1, 2)


def test_correcting_a_later_visit_offers_to_withdraw_what_an_earlier_one_taught(gallery):
    gallery.enroll("Ada", faces("P1"))
    own = gallery.visits.post("door", faces("P1", 1)).id
    (teacher,) = visit_ids(gallery, "P2", 1)
    gallery.visits.enroll(teacher, "Ada", force=True)
    later = gallery.visits.post("door", faces("P2", 2))
    assert later.subject == "Ada"

    offer = gallery.visits.name(later.id, None)
    assert (offer.samples_withdrawn, offer.taught_by) == (0, [teacher])
    taught = [each.visit for each in gallery.subject("Ada").sample_details]
    assert taught == [None, None, teacher, teacher]
    accepted = gallery.visits.name(later.id, None, withdraw=True)
    assert (accepted.samples_withdrawn, accepted.taught_by) == (2, [])
    assert gallery.identify(faces("P2", 3)).subject is None
    assert names_of(gallery, own, teacher, later.id) == ["Ada", None, None]


def test_erasing_a_visit_withdraws_what_it_taught(gallery):
    (teacher,) = visit_ids(gallery, "P1", 1)
    gallery.visits.enroll(teacher, "Ada")
    later = gallery.visits.post("door", faces("P1", 2)).id
    gallery.visits.erase(teacher)
    assert gallery.identify(faces("P1", 3)).subject is None
    assert (gallery.subject("Ada").samples, *names_of(gallery, later)) == (0, None)


def test_repeating_a_correction_leaves_the_visits_that_it_decided_again(gallery):
    (teacher,) = visit_ids(gallery, "P1", 1)
    gallery.visits.enroll(teacher, "Ada")
    later = gallery.visits.post("door", faces("P1", 2), ongoing=True).id
    assert [gallery.visits.name(teacher, None).visits_changed for _ in range(2)] == [2, 0]
    assert not gallery.visits.get(later).named_by_user
