"""Moving a gallery to another model."""

import time
from contextlib import ExitStack

import numpy as np
import pytest

from facespan import errors
from facespan.client.rebuild import RebuildFailed
from testkit import datasets
from testkit.embeddings import SECOND_MODEL
from testkit.live import KEY, Server, new_gallery, wait_for
from testkit.shell import Shell

ENROLLED = 100


@pytest.fixture(scope="module")
def people(data):
    return datasets.lfw_sets()


@pytest.fixture(scope="module")
def export(two_model_server, people, tmp_path_factory):
    """A gallery of 100 people with the faces of four photos each."""
    gallery = new_gallery(two_model_server.client, keep_faces=True)
    for name in list(people)[:ENROLLED]:
        gallery.enroll(name, people[name][:4])
    file = tmp_path_factory.mktemp("export") / "gallery.ndjson"
    gallery.export_to(file)
    return file


def restored(client, export, name="staff"):
    gallery = client.gallery(name)
    gallery.import_(export)
    return gallery


def angles(gallery, photos):
    return {each.subject: each.angle for each in gallery.identify(photos).candidates}


def test_a_trained_mapper_outlasts_a_rebuild_only_with_its_own_model(two_model_server, export):
    client = two_model_server.client
    gallery, rebuild = restored(client, export, "rig"), client.rebuild("rig")
    surplus = [each.subject for each in gallery.subjects()][16:]
    gallery.erase_subjects(surplus, may_return=True)  # The next test imports them too.
    mapper = client.mapper("rig").train_on_gallery("rig")
    gallery.use_mapper(mapper.wait().mapper)
    with pytest.raises(errors.Invalid, match="was trained on the vectors of sface"):
        client.gallery("other").create(model=SECOND_MODEL, mapper="rig")

    rebuild.start("sface").wait()
    assert gallery.info().mapper == "rig"
    started = client.http.post(f"{gallery.path}/rebuild", json={"model": SECOND_MODEL})
    assert started.json()["drops_mapper"] == "rig"
    rebuild.wait()
    assert (gallery.info().model, gallery.info().mapper) == (SECOND_MODEL, None)
    mapper.erase()


def test_a_rebuilt_gallery_names_its_people_and_can_be_rebuilt_back(
    tmp_path, two_model_server, export, people
):
    gallery = restored(two_model_server.client, export)
    facespan = Shell(tmp_path, url=two_model_server.url, key=KEY)
    names = list(people)
    probe = people[names[0]][4:7]
    first = angles(gallery, probe)

    assert facespan.json("gallery", "rebuild", "staff", "--model", SECOND_MODEL)["status"] == "done"
    assert (gallery.info().model, gallery.info().dimension) == (SECOND_MODEL, 192)
    named = [gallery.identify(people[name][4:7]).subject == name for name in names[:ENROLLED]]
    assert np.mean(named) >= 0.95
    assert not any(gallery.identify(people[name][:3]).subject for name in names[ENROLLED:])

    facespan("gallery", "rebuild", "staff", "--model", "sface")
    assert angles(gallery, probe) == pytest.approx(first, abs=1e-5)


def test_visits_are_searched_and_linked_with_the_new_model(two_model_server, people):
    gallery = new_gallery(two_model_server.client, keep_faces=True)
    hers, his = list(people.values())[:2]
    first, _ = (gallery.visits.post("door", photos[:3]) for photos in (hers, his))
    gallery.visits.post("door", np.ones((1, 128)))
    assert gallery.visits.search(hers[3:5]).searched == 3

    two_model_server.client.rebuild(gallery.name).start(SECOND_MODEL).wait()
    wait_for(lambda: gallery.visits.search(hers[3]).not_searched == 1)
    (found,) = gallery.visits.search(hers[3:5]).matches
    assert (found.id, found.revision) == (first.id, first.revision)
    assert gallery.visits.post("door", hers[3:6]).visitor == first.visitor


def test_writes_and_matching_go_on_across_the_switch(
    tmp_path, database_url, two_models, export, people
):
    """On Postgres, one replica rebuilds while the other takes the calls."""
    with ExitStack() as stack:
        servers = [
            stack.enter_context(
                Server(tmp_path / name, models=two_models, database_url=database_url)
            )
            for name in (["one", "two"] if database_url else ["one"])
        ]
        gallery = restored(servers[-1].client, export)
        watched, *others = list(people)[:ENROLLED]
        assert gallery.identify(people[watched][4]).subject == watched  # Loads the models.
        rebuild = servers[0].client.rebuild("staff").start(SECOND_MODEL)
        changes = []
        for photo, erased in zip(datasets.lfw_singles(), others, strict=False):
            gallery.enroll(photo.stem, photo)
            gallery.erase_subject(erased)
            changes.append((photo, erased))
            assert gallery.identify(people[watched][4:6]).subject == watched
            if rebuild.info().status != "running":
                break
        assert rebuild.wait().status == "done"
        assert len(changes) > 1
        for server in servers:
            gallery = server.client.gallery("staff")
            assert (gallery.info().model, gallery.info().subjects) == (SECOND_MODEL, ENROLLED)
            for photo, erased in changes[:3] + changes[-3:]:
                assert angles(gallery, photo)[photo.stem] < 0.01
                assert erased not in angles(gallery, people[erased][0])


def test_a_kill_or_a_cancellation_leaves_the_gallery_whole(tmp_path, two_models, export, people):
    probe = next(iter(people.values()))[4:7]
    server = Server(tmp_path, models=two_models, workers=1).start()
    try:
        first = angles(restored(server.client, export), probe)
        rebuild = server.client.rebuild("staff").start(SECOND_MODEL)
        with pytest.raises(errors.Conflict) as refusal:
            rebuild.start("sface")
        assert refusal.value.cause == "rebuild_running"
        rebuild.cancel()
        with pytest.raises(errors.NotFound):
            rebuild.info()
        rebuild.start(SECOND_MODEL)
        time.sleep(0.3)
    finally:
        server.kill()
    with server:
        gallery, rebuild = server.client.gallery("staff"), server.client.rebuild("staff")
        with pytest.raises(RebuildFailed, match="server stopped"):
            rebuild.wait()
        assert angles(gallery, probe) == first
        assert rebuild.start(SECOND_MODEL).wait().progress == 1
        assert gallery.identify(probe).subject == next(iter(people))


def test_samples_without_a_face_stop_it_until_their_photos_are_sent_again(
    tmp_path, two_model_server, people
):
    client, (ada, bob) = two_model_server.client, list(people.values())[:2]
    gallery = new_gallery(client)
    gallery.enroll("ada", ada[:2])
    gallery.create(keep_faces=True)
    gallery.enroll("bob", bob[:2])
    with pytest.raises(errors.Conflict) as refusal:
        client.rebuild(gallery.name).start(SECOND_MODEL)
    assert (refusal.value.cause, refusal.value.extra["subjects"]) == ("faces_missing", ["ada"])
    facespan = Shell(tmp_path, url=two_model_server.url, key=KEY)
    command = "gallery", "rebuild", gallery.name, "--model", SECOND_MODEL
    assert "ada" in facespan(*command, code=5).stderr.splitlines()

    gallery.enroll("ada", ada[:2])
    facespan(*command)
    assert gallery.identify(ada[2:5]).subject == "ada"
