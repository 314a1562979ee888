"""After a person's erasure, nothing that was recognised as them remains or comes back."""

import pytest

from facespan.errors import Conflict
from tests.rules.conftest import faces


@pytest.mark.parametrize("erased", ["Ada", "Ann"])
def test_a_visit_that_ended_in_a_tie_goes_with_either_subject(gallery, erased):
    for name in ("Ada", "Ann"):
        gallery.enroll(name, faces("P1"))
    tie, other = (gallery.visits.post("door", faces(person, 1)) for person in ("P1", "P2"))
    gallery.erase_subject(erased)
    assert [each.id for each in gallery.visits.find()] == [other.id]
    assert tie.cause == "tie"


@pytest.mark.parametrize("erased", ["subject", "visit"])
@pytest.mark.parametrize("ongoing", [True, False])
def test_the_visit_of_someone_in_view_cannot_be_posted_again(gallery, erased, ongoing):
    gallery.enroll("Ada", faces("P1"))
    visit = gallery.visits.post("door", faces("P1", 1), ongoing=True).id
    if erased == "subject":
        gallery.erase_subject("Ada")
    else:
        gallery.visits.erase(visit)
    with pytest.raises(Conflict) as refusal:
        gallery.visits.post("door", faces("P1", 2), id=visit, ongoing=ongoing)
    assert refusal.value.cause == "visit_erased"
    assert not list(gallery.visits.find())
