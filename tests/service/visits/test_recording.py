from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from facespan.client import Client
from facespan.errors import Conflict, Forbidden, Invalid, NotFound
from facespan.service.visits import looks
from testkit.vectors import person
from tests.service.visits.conftest import frames


def test_a_visit_records_the_decision_and_its_candidates(gallery):
    end = datetime.now(UTC)
    start = end - timedelta(seconds=3)
    posted = gallery.visits.post("door", frames(1), started_at=start, ended_at=end)
    assert (posted.subject, posted.decision, posted.camera) == ("s1", "match", "door")
    assert (posted.started_at, posted.ended_at) == (start, end)
    assert posted.candidates[0].angle == pytest.approx(
        gallery.identify(frames(1)).candidates[0].angle
    )
    assert posted.liveness.verdict == "unsure"
    assert gallery.visits.get(posted.id).model_dump() == posted.model_dump(exclude={"inputs"})
    with pytest.raises(NotFound):
        gallery.visits.face(posted.id)
    with pytest.raises(Invalid):
        gallery.visits.post("door", frames(1), started_at=end, ended_at=start)


def test_vectors_cannot_be_judged_live(gallery):
    assert gallery.visits.post("door", frames(1), liveness=True).subject is None
    gallery.create(liveness=True)
    assert gallery.visits.post("door", frames(1)).subject is None


def test_one_id_is_one_visit_however_often_it_is_posted(gallery):
    def post(number, **options):
        return gallery.visits.post("door", frames(number), id="visit-one", **options)

    with ThreadPoolExecutor(4) as pool:
        first = list(pool.map(lambda _: post(100, ongoing=True), range(4)))
    assert first[0].ongoing
    assert first[0].subject is None
    ended = post(1)
    assert (ended.subject, ended.ongoing) == ("s1", False)
    assert ended.started_at == min(each.started_at for each in first)
    assert post(2).revision == post(2, ongoing=True).revision == ended.revision
    assert [visit.subject for visit in gallery.visits.find()] == ["s1"]
    with pytest.raises(Conflict):
        gallery.visits.post("yard", frames(1), id="visit-one")


@pytest.mark.parametrize("count", [0, 1, 2, 10, 1000])
def test_the_shares_of_a_visit_add_up_to_the_whole_rate(count):
    spent = sum(looks.ongoing_share(look) for look in range(1, count + 1))
    assert spent + looks.final_share(count) == pytest.approx(1)


def test_each_further_look_needs_a_smaller_chance(gallery):
    doubtful = person(1, 1) + person(101, 1)
    chance = gallery.visits.post("door", doubtful).candidates[0].false_match_chance

    def named(share, *earlier, ongoing, id):
        """Whether the set is named at a rate of which its chance is this share."""
        options = {"id": id * 8, "false_match_rate": chance / share}
        for each in earlier:
            gallery.visits.post("door", each, ongoing=True, **options)
        return bool(gallery.visits.post("door", doubtful, ongoing=ongoing, **options).subject)

    assert named(0.9, ongoing=False, id="a")
    assert not named(0.9, frames(100), ongoing=False, id="b")
    assert named(0.7, frames(100), ongoing=False, id="c")
    assert not named(0.3, ongoing=True, id="d")
    assert named(0.2, ongoing=True, id="e")
    assert not named(0.2, frames(100), ongoing=True, id="f")
    assert named(0.9, frames(1), ongoing=True, id="g"), "confirming a name needs no share"


def test_a_camera_key_reads_no_visits_and_a_reader_changes_none(client, gallery):
    visit = gallery.visits.post("door", frames(1))

    def with_key(*scopes):
        return Client(str(client.http.base_url), client.create_key("key", scopes).key)

    with with_key("match") as camera, with_key("visits") as reader:
        assert camera.gallery(gallery.name).visits.post("door", frames(2)).subject == "s2"
        with pytest.raises(Conflict):
            camera.gallery(gallery.name).visits.post("door", frames(2), id=visit.id)
        with pytest.raises(Forbidden):
            camera.gallery(gallery.name).visits.get(visit.id)
        visits = reader.gallery(gallery.name).visits
        assert visits.get(visit.id).subject == "s1"
        for change in (visits.erase, visits.enroll, lambda each: visits.name(each, None)):
            with pytest.raises(Forbidden):
                change(visit.id)
