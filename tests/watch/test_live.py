"""`watch` on a real RTSP stream, with a real broker."""

import json
from contextlib import ExitStack

import pytest

from testkit.cameras import peers
from testkit.cameras.scenes import grid, live, printed, shot
from testkit.cameras.watcher import household, shell, wait_for_connection, watching
from testkit.live import Server, wait_for
from tests.conftest import require


@pytest.fixture
def site(tmp_path, data, models):
    require(peers.mediamtx_program(), "mediamtx, from conda-forge")
    require(peers.mosquitto_program(), "mosquitto")
    with ExitStack() as stack:
        yield peers.Site(stack, tmp_path)


def test_each_appearance_is_one_visit_with_the_right_name_or_none(site, gallery, facespan):
    site.webhook.refusals = [(503, {})]
    ada, stranger = live("0004", 2), live("0011", 3)
    # Behind the print, half of a bystander's face shows in a few frames, which may not be searched.
    words = [*site.words, "--gallery", gallery.name, "--ignore", "60,0,150,90"]
    with watching(facespan, *words) as (_, log):
        wait_for_connection(log)
        site.camera.show(
            shot(1.5, ada),
            shot(1),  # A short gap does not end the visit.
            shot(1.5, ada, start=2.5),
            shot(0.5),
            shot(2, grid("bbaf2n"), grid("brbk7n"), start=1),
            shot(0.5),
            shot(2, live("0005", 2)),
            shot(2, stranger),  # In the same place, with no gap.
            shot(2, ada, start=3),
            shot(0.5),
            shot(2, printed("0005", 1), grid("lbax4n")),
            shot(2, stranger, start=3),
        )
        site.wait_until_ended(9)
    visits = list(gallery.visits.find())[::-1]
    seen = [(visit.subject or "", visit.liveness.verdict == "spoof") for visit in visits]
    assert seen[0] == ("ada", False)
    assert sorted(seen[1:3]) == [("bob", False), ("di", False)]
    assert seen[3:6] == [("cy", False), ("", False), ("ada", False)]
    assert sorted(seen[6:]) == [("", False), ("", False), ("", True)]
    assert visits[4].visitor == visits[8].visitor
    assert len({visit.visitor for visit in visits}) == 8
    assert not any(visit.ongoing for visit in visits)

    for receiver in (site.mqtt, site.webhook):
        assert sorted(receiver.subjects("visit.named")) == ["ada", "ada", "bob", "cy", "di"]
        assert len(receiver.subjects("visit.started")) == len(receiver.subjects("visit.ended")) == 9
    assert site.webhook.refused[0]["id"] == site.webhook.events[0]["id"]

    wait_for(lambda: site.mqtt.others["facespan/front_door/status"] == "offline")
    assert site.webhook.statuses("front door") == ["online", "offline"]
    assert [(each.camera, each.status) for each in gallery.cameras.list()] == [
        ("front door", "offline")
    ]
    sensor = json.loads(site.mqtt.others["homeassistant/sensor/facespan_front_door/visitor/config"])
    assert sensor["state_topic"] == "facespan/front_door/visitor"
    assert sensor["device"]["name"] == "front door"


def test_no_visit_is_lost_or_doubled_when_camera_broker_and_server_die(site, tmp_path, models):
    with Server(tmp_path / "server", models=models) as server:
        name = household(server.client).name
        with watching(shell(tmp_path, server), *site.words, "--gallery", name) as (_, log):
            wait_for_connection(log)
            site.camera.show(shot(1.5, live("0004", 2)))
            site.rtsp.kill()
            wait_for(lambda: "Trying again" in log.read_text().partition("is connected")[2])
            site.rtsp.start()
            wait_for_connection(log, times=2)
            site.wait_until_ended(1)

            site.broker.kill()
            site.camera.show(shot(1.5, grid("bbaf2n")))
            wait_for(lambda: "bob" in site.webhook.subjects("visit.named"))
            site.mqtt.others.clear()
            site.broker.start()
            site.wait_until_ended(2)
            wait_for(lambda: any(topic.endswith("/config") for topic in site.mqtt.others))

            site.camera.show(shot(1.5, live("0005", 2)))
            wait_for(lambda: "cy" in site.webhook.subjects("visit.named"))
            server.kill()
            site.camera.show(shot(1.5, None, grid("brbk7n"), start=1), shot(2.5))
            server.start()
            site.wait_until_ended(4)
        visits = list(server.client.gallery(name).visits.find())[::-1]
    everyone = ["ada", "bob", "cy", "di"]
    assert [visit.subject for visit in visits] == everyone
    assert not any(visit.ongoing for visit in visits)
    for receiver in (site.mqtt, site.webhook):
        assert receiver.subjects("visit.named") == everyone
        assert sorted(receiver.subjects("visit.ended")) == everyone
    assert "s3cret" not in log.read_text()
    assert "path-token" not in log.read_text()


def test_a_wrong_password_is_reported_and_not_shown(site, gallery, facespan):
    url = site.camera.url.replace("admin", "admin:hunter2")
    with watching(facespan, url, "--camera", "door", "-g", gallery.name) as (_, log):
        wait_for(gallery.cameras.list)
        listed = facespan("cameras", "-g", gallery.name, code=1).stdout
    assert "refused the user or password" in listed
    assert "hunter2" not in log.read_text() + listed
