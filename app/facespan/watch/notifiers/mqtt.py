"""Publishes one camera's events to an MQTT broker, and announces it to Home Assistant."""

import threading
from dataclasses import dataclass, field
from typing import Any, Self, get_args
from urllib.parse import unquote, urlsplit

import orjson
from paho.mqtt.client import Client, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from facespan.errors import Invalid
from facespan.watch.events import Event, EventType
from facespan.watch.losses import Losses
from facespan.watch.outage import Outage
from facespan.watch.sources import slug

PORTS = {"mqtt": 1883, "mqtts": 8883}
DEFAULT_PREFIX = "facespan"
DISCOVERY_PREFIX = "homeassistant"
AT_LEAST_ONCE = 1
MAX_WAITING = 10_000  # About 15 MB.
MAX_PAUSE_SECONDS = 4
CLOSE_SECONDS = 10


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    tls: bool
    user: str | None
    password: str | None = field(repr=False)
    prefix: str

    @classmethod
    def parse(cls, url: str, password: str | None) -> Self:
        """No error repeats the URL, which may hold a password."""
        rule = "The broker's URL must look like mqtt://USER@HOST:PORT/PREFIX, or mqtts://HOST."
        try:
            parts = urlsplit(url)
            port = parts.port or PORTS[parts.scheme]
        except (ValueError, KeyError):
            raise Invalid(rule) from None
        prefix = parts.path.strip("/") or DEFAULT_PREFIX
        if parts.scheme not in PORTS or not parts.hostname or set(prefix) & set("+@"):
            raise Invalid(rule)
        user = unquote(parts.username) if parts.username else None
        password = unquote(parts.password) if parts.password else password
        return cls(parts.hostname, port, parts.scheme == "mqtts", user, password, prefix)


class Mqtt:
    """Each camera has its own connection, since a connection has only one last will.

    Events are not retained, so that the broker keeps no name after its subject is erased.
    """

    def __init__(self, broker: Broker, camera: str, losses: Losses) -> None:
        self._camera, self._losses = camera, losses
        self._topic = f"{broker.prefix}/{slug(camera)}"
        self._status_topic = f"{self._topic}/status"
        self._outage = Outage(f"The MQTT broker at {broker.host}")
        self._unacknowledged = 0
        self._changed = threading.Condition()
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set()
        client.will_set(self._status_topic, "offline", AT_LEAST_ONCE, retain=True)
        client.max_queued_messages_set(MAX_WAITING)
        client.reconnect_delay_set(1, MAX_PAUSE_SECONDS)
        client.on_connect, client.on_publish = self._connected, self._acknowledged
        client.on_connect_fail = lambda *_: self._outage.failed("No connection.")
        client.connect_async(broker.host, broker.port)
        client.loop_start()

    def send(self, event: Event) -> None:
        if event.data.camera == self._camera:
            self._publish(f"{self._topic}/visit", event.model_dump_json())

    def close(self) -> None:
        if self._client.is_connected():  # Otherwise the broker has published the last will.
            self._publish(self._status_topic, "offline", retain=True)
        with self._changed:
            if not self._changed.wait_for(lambda: not self._unacknowledged, CLOSE_SECONDS):
                why = "The broker was not reached before the end."
                self._losses.add("event", why, self._unacknowledged)
        self._client.disconnect()

    def _publish(self, topic: str, payload: str | bytes, *, retain: bool = False) -> None:
        """While the broker is away, the library keeps the message and sends it on reconnecting."""
        self._count(+1)
        sent: MQTTMessageInfo = self._client.publish(topic, payload, AT_LEAST_ONCE, retain)
        if sent.rc == MQTTErrorCode.MQTT_ERR_QUEUE_SIZE:
            self._count(-1)
            self._losses.add("event", f"{MAX_WAITING} are waiting for the broker.")

    def _acknowledged(self, *_: object) -> None:
        self._count(-1)

    def _count(self, change: int) -> None:
        with self._changed:
            self._unacknowledged += change
            self._changed.notify_all()

    def _connected(
        self, _client: Client, _data: Any, _flags: Any, code: ReasonCode, _: Any
    ) -> None:
        if code.is_failure:
            self._outage.failed(f"It refused the connection ({code}).")
            return
        self._outage.ended()
        # A broker that has restarted may have lost its retained messages.
        for topic, config in self._discovery().items():
            self._publish(topic, orjson.dumps(config), retain=True)
        self._publish(self._status_topic, "online", retain=True)

    def _discovery(self) -> dict[str, dict[str, object]]:
        """Home Assistant's description of the camera's two entities, by topic."""
        device = slug(self._topic.replace("/", "_"))
        shared = {
            "state_topic": f"{self._topic}/visit",
            "availability_topic": self._status_topic,
            "qos": AT_LEAST_ONCE,
            "device": {"identifiers": [device], "name": self._camera, "manufacturer": "Facespan"},
        }
        return {
            f"{DISCOVERY_PREFIX}/sensor/{device}/visitor/config": {
                "name": "Last visitor",
                "unique_id": f"{device}_visitor",
                # Home Assistant would show the state "unknown" as no reading at all.
                "value_template": "{{ value_json.data.subject or 'Not recognised' }}",
                **shared,
            },
            f"{DISCOVERY_PREFIX}/event/{device}/visit/config": {
                "name": "Visit",
                "unique_id": f"{device}_visit",
                "event_types": get_args(EventType),
                "value_template": (
                    "{{ {'event_type': value_json.type, 'subject': value_json.data.subject, "
                    "'liveness': value_json.data.liveness.verdict, 'visit': value_json.data.id} "
                    "| to_json }}"
                ),
                **shared,
            },
        }
