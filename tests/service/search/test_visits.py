from contextlib import ExitStack

import pytest

from facespan.errors import Forbidden
from testkit.datasets import MODELS
from testkit.live import Server, new_gallery, wait_for
from tests.service.search.conftest import STRANGERS, seen
from tests.service.search.test_subjects import holder


@pytest.fixture
def door(client, models):
    gallery = new_gallery(client)
    for number in STRANGERS[:10]:
        gallery.visits.post("door", seen(number))
    return gallery


def come(gallery, number, draws):
    return {gallery.visits.post("door", seen(number, draw)).id for draw in draws}


def found(gallery, faces=None, **options):
    return {each.id for each in gallery.visits.search(faces, **options).matches}


def test_a_search_follows_other_replicas_writes_erasures_and_expiry(tmp_path, database_url, models):
    settings = {"database_url": database_url, "models": MODELS, "retention_sweep_seconds": 0.1}
    with ExitStack() as stack:
        replicas = ["one", "two"] if database_url else ["one"]
        servers = [stack.enter_context(Server(tmp_path / name, **settings)) for name in replicas]
        writer = new_gallery(servers[0].client)
        reader = servers[-1].client.gallery(writer.name)
        assert found(reader, seen(1)) == set()
        writer.enroll("Ada", seen(1))
        hers, his = come(writer, 1, range(3)), come(writer, 2, range(3))
        assert (found(reader, subject="Ada"), found(reader, seen(2, 9))) == (hers, his)

        writer.visits.erase(his.pop())
        his |= come(writer, 2, [5])
        assert found(reader, seen(2, 9)) == his
        assert reader.visits.search(seen(2)).searched == 6

        writer.create(visit_face_retention_days=1e-6)
        wait_for(lambda: reader.visits.search(seen(1)).searched == 0)
        wait_for(lambda: {each.id for each in reader.visits.find()} == hers)


def test_an_improved_visit_is_searched_by_its_latest_set(door):
    door.visits.post("door", seen(1), id="improving", ongoing=True)
    assert found(door, seen(1)) == {"improving"}
    door.visits.post("door", seen(2), id="improving")
    assert (found(door, seen(1)), found(door, seen(2))) == (set(), {"improving"})


def test_a_confirmed_visit_joins_the_probe(door):
    hers, his = come(door, 1, range(2)), come(door, 2, range(2))
    assert found(door, seen(1), confirmed=[min(his)]) == hers | his


def test_a_search_gives_no_suspended_persons_name(door):
    door.enroll("Ada", seen(1))
    come(door, 1, range(2))
    door.suspend("Ada")
    since = come(door, 1, [3])
    answer = door.visits.search(seen(1, 9))
    assert ({each.id for each in answer.matches}, answer.withheld) == (since, 2)
    assert (answer.matches[0].subject, answer.matches[0].cause) == (None, "suspended")


def test_enrolling_names_earlier_visits_only_if_asked(client, door):
    hers = come(door, 1, range(3))
    door.visits.name(unnamed := hers.pop(), None, linked=False)
    assert door.enroll("Ada", seen(1, 8)).visits_named == 0
    with holder(client, ["enroll", "match"]) as narrow, pytest.raises(Forbidden):
        narrow.gallery(door.name).enroll("Ada", seen(1, 9), name_visits=True)
    assert door.subject("Ada").samples == 1

    assert door.enroll("Ada", seen(1, 9), name_visits=True).visits_named == 2
    named = list(door.visits.find(subject="Ada"))
    assert {(each.id, each.named_by_user) for each in named} == {(id_, False) for id_ in hers}
    assert door.enroll("Ada", seen(1, 9), name_visits=True).visits_named == 0
    door.erase_subject("Ada")
    assert found(door, seen(1)) == {unnamed}


def test_names_that_rested_on_a_visit_go_when_it_is_corrected(door):
    first, *others = come(door, 1, range(3))
    answer = door.visits.enroll(first, "Ada", linked=False, name_visits=True)
    assert answer.enrollment.visits_named == 2
    door.visits.name(first, None)
    assert [door.visits.get(each).subject for each in others] == [None, None]
