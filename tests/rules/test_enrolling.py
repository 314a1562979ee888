"""A gallery does not enroll what it could not vouch for."""

from contextlib import suppress

import pytest

from facespan.errors import FacespanError, MixedPeople
from testkit.cameras.scenes import jpegs, live, printed
from testkit.live import new_gallery

ONE_PASSAGE_SECONDS = 10  # The clip's people pass one at a time, more than this far apart.


def test_people_who_walk_past_one_by_one_do_not_become_one_subject(sqlite_client, data, models):
    gallery = new_gallery(sqlite_client)
    with suppress(MixedPeople):
        gallery.enroll("Ada", data / "video" / "walk_past.mp4")
    for subject in gallery.subjects():
        times = [each.time for each in gallery.subject(subject.subject).sample_details]
        assert max(times) - min(times) < ONE_PASSAGE_SECONDS


def test_a_gallery_with_liveness_enrolls_no_print(sqlite_client, data, models):
    gallery = new_gallery(sqlite_client, liveness=True)
    with pytest.raises(FacespanError) as refusal:
        gallery.enroll("Ada", jpegs(printed("0011", 3), 3))
    assert refusal.value.cause == "not_live"
    assert not list(gallery.subjects())
    assert gallery.enroll("Ada", jpegs(live("0011", 3), 3)).samples
