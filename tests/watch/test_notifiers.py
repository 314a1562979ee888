"""What the webhook, the broker and Home Assistant are told, and when."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from facespan.schemas.cameras import CameraState
from facespan.schemas.liveness import Liveness
from facespan.schemas.visits import Visit
from facespan.watch.events import EVENT_TYPES, Event
from facespan.watch.losses import Losses
from facespan.watch.notifiers.mqtt import Broker, Mqtt
from facespan.watch.notifiers.webhook import Webhook
from facespan.watch.tls import Trust
from testkit.cameras import peers
from testkit.live import wait_for
from tests.conftest import require

NOW = datetime.now(UTC)


def visit_event(kind, subject, second=0, verdict="live"):
    visit = Visit(
        id=f"visit-at-{second}",
        camera="door",
        subject=subject,
        liveness=Liveness(verdict=verdict, score=0),
        started_at=NOW + timedelta(seconds=second),
        ended_at=NOW + timedelta(seconds=second),
        ongoing=kind != "ended",
        decision="match",
        reason=None,
        named_by_user=False,
        visitor="a-visitor",
        candidates=[],
        has_face=True,
        revision=1,
    )
    return Event(type=f"visit.{kind}", data=visit)


def camera_event(status):
    state = CameraState(camera="door", status=status, since=NOW, last_frame_at=None, reason=None)
    return Event(type=f"camera.{status}", data=state)


def post_all(receiver, events, types=EVENT_TYPES):
    with closing(Webhook(receiver.url, peers.WEBHOOK_SECRET, types, losses := Losses())) as webhook:
        for event in events:
            webhook.send(event)
    return losses.counts["event"]


def test_a_webhook_gets_the_chosen_types_until_it_is_gone():
    with peers.WebhookReceiver() as receiver:
        events = [camera_event("online"), camera_event("offline")] * 2
        assert post_all(receiver, events, ["camera.offline"]) == 0
        receiver.refusals = [(410, {})]
        assert post_all(receiver, events) == 4
    assert receiver.statuses("door") == ["offline", "offline"]
    assert len(receiver.refused) == 1


@pytest.mark.parametrize(
    "retry_after", [lambda: "600", lambda: format_datetime(datetime.now(UTC) + timedelta(0, 600))]
)
def test_a_webhook_is_left_alone_for_as_long_as_it_asks(retry_after, monkeypatch):
    with peers.WebhookReceiver() as receiver, monkeypatch.context() as patch:
        patch.setattr("time.sleep", (pauses := []).append)
        receiver.refusals = [(429, {"Retry-After": retry_after()})]
        assert post_all(receiver, [camera_event("online")]) == 0
    assert max(pauses) == pytest.approx(600, abs=60)
    assert receiver.statuses("door") == ["online"]


@pytest.fixture
def broker(tmp_path):
    require(peers.mosquitto_program(), "mosquitto")
    with peers.broker(tmp_path) as broker:
        yield broker


def publisher(broker, scheme="mqtt", certificate=None, losses=None):
    address = Broker.parse(f"{scheme}://127.0.0.1:{broker.port}", None)
    trust = Trust("--mqtt-certificate", certificate)
    return closing(Mqtt(address, trust, "door", EVENT_TYPES, losses or Losses()))


def test_the_last_visitor_is_the_latest_to_arrive(broker):
    with peers.Subscriber(broker) as subscriber, publisher(broker) as mqtt:
        mqtt.send(visit_event("named", "ada"))
        mqtt.send(visit_event("named", "bob", second=5, verdict="unsure"))
        mqtt.send(visit_event("ended", "ada"))
        mqtt.send(camera_event("offline"))
        wait_for(lambda: subscriber.statuses("door"))
    assert json.loads(subscriber.others["facespan/door/visitor"])["name"] == "bob (liveness unsure)"
    assert subscriber.others["facespan/door/status"] == "offline"


def test_after_an_outage_events_wait_for_a_subscriber_that_returns_later(broker, caplog):
    caplog.set_level("INFO")
    broker.kill()
    with publisher(broker) as mqtt:
        mqtt.send(visit_event("named", "ada"))
        wait_for(lambda: "Trying again" in caplog.text)
        broker.start()
        wait_for(lambda: "working again" in caplog.text)
        with peers.Subscriber(broker) as subscriber:
            wait_for(lambda: subscriber.subjects("visit.named") == ["ada"])


def test_a_broker_is_verified(tmp_path, caplog):
    require(peers.mosquitto_program(), "mosquitto")
    tls, losses = peers.self_signed(tmp_path), Losses()
    with peers.broker(tmp_path, tls) as broker:
        with publisher(broker, "mqtts"):
            wait_for(lambda: "give the file as --mqtt-certificate" in caplog.text)
        with publisher(broker, "mqtts", tls[0], losses) as mqtt:
            mqtt.send(camera_event("online"))
    assert not losses.counts
