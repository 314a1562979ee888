"""Publishes one camera's events and status to an MQTT broker."""

import sys
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import unquote, urlsplit

import orjson
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from facespan.errors import Invalid
from facespan.schemas.cameras import CameraState
from facespan.schemas.visits import Visit
from facespan.watch.events import Event
from facespan.watch.losses import Losses
from facespan.watch.notifiers import home_assistant
from facespan.watch.notifiers.outbox import Outbox
from facespan.watch.outage import Outage
from facespan.watch.sources import slug
from facespan.watch.tls import Trust

PORTS = {"mqtt": 1883, "mqtts": 8883}
DEFAULT_PREFIX = "facespan"
AT_LEAST_ONCE = 1
MAX_PAUSE_SECONDS = 4
# A broker publishes the last will of a client that is silent for 1.5 times this long.
KEEPALIVE_SECONDS = 15
# After an outage, events wait for the subscribers to return. Home Assistant tries every 10 s.
SUBSCRIBERS_SECONDS = 15
POLL_SECONDS = 0.1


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

    def __init__(
        self, broker: Broker, trust: Trust, camera: str, types: Collection[str], losses: Losses
    ) -> None:
        self._broker, self._trust, self._camera, self._types = broker, trust, camera, types
        self._topic = f"{broker.prefix}/{slug(camera)}"
        self._outage = Outage(f"The MQTT broker at {broker.host}")
        self._last_visitor = home_assistant.LastVisitor()
        self._status: str | None = None
        self._status_lock = threading.Lock()
        self._connection: object | None = None
        """Another object for each connection, and None between them."""
        self._held_until = 0.0
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set_context(trust.context)
            client.on_pre_connect = self._check_certificate
        client.will_set(f"{self._topic}/status", "offline", AT_LEAST_ONCE, retain=True)
        client.reconnect_delay_set(1, MAX_PAUSE_SECONDS)
        client.on_connect, client.on_connect_fail = self._connected, self._not_connected
        client.on_disconnect, client.on_message = self._disconnected, self._home_assistant_spoke
        client.connect_async(broker.host, broker.port, KEEPALIVE_SECONDS)
        client.loop_start()
        self._outbox = Outbox("broker", self._deliver, losses)

    def send(self, event: Event) -> None:
        if event.data.camera != self._camera:
            return
        if isinstance(event.data, CameraState):
            self._status = event.data.status
            self._publish_status()
        self._outbox.put(event)

    def close(self) -> None:
        self._held_until = 0
        self._outbox.close()
        self._client.on_disconnect = None
        self._client.disconnect()
        self._client.loop_stop()
        self._client.reinitialise()  # Nothing else closes the library's inner sockets.
        self._connection = None

    def _deliver(self, event: Event) -> None:
        if event.type in self._types:
            self._publish(event.type.partition(".")[0], event.model_dump_json())
        if isinstance(event.data, Visit) and (state := self._last_visitor.update(event.data)):
            self._publish("visitor", orjson.dumps(state))

    def _publish(self, topic: str, payload: str | bytes) -> None:
        """Until the broker has taken it on a connection that the subscribers have had time for."""
        while True:
            while not (connection := self._connection) or time.monotonic() < self._held_until:
                time.sleep(POLL_SECONDS)
            sent = self._client.publish(f"{self._topic}/{topic}", payload, AT_LEAST_ONCE)
            while not sent.rc and self._connection is connection and not sent.is_published():
                sent.wait_for_publish(POLL_SECONDS)
            if not sent.rc and self._connection is connection:
                return

    def _publish_status(self) -> None:
        """With QoS 0, so that the library does not send an outdated one on reconnecting."""
        with self._status_lock:
            if self._status:
                self._client.publish(f"{self._topic}/status", self._status, retain=True)

    def _check_certificate(self, client: Client, _data: Any) -> None:
        self._trust.verify(self._broker.host, self._broker.port)
        # This waives only the host's name, and only if the very certificate is trusted.
        client.tls_insecure_set(not self._trust.context.check_hostname)

    def _connected(self, client: Client, _data: Any, _flags: Any, code: ReasonCode, _: Any) -> None:
        if code.is_failure:
            self._outage.failed(f"It refused the connection ({code}).")
            return
        if self._outage.cause:
            self._held_until = time.monotonic() + SUBSCRIBERS_SECONDS
            client.subscribe(home_assistant.BIRTH_TOPIC)
        self._outage.ended()
        # A broker that has restarted may have lost its retained messages.
        for topic, config in home_assistant.discovery(self._camera, self._topic).items():
            client.publish(topic, orjson.dumps(config), retain=True)
        self._publish_status()
        self._connection = object()

    def _not_connected(self, *_: object) -> None:
        """The library calls this while it handles the error."""
        self._outage.failed(self._trust.describe(sys.exception() or OSError()))

    def _disconnected(self, *_: object) -> None:
        if self._connection or not self._outage.cause:
            self._outage.failed("The connection was lost.")
        self._connection = None

    def _home_assistant_spoke(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        if message.payload == b"online" and not message.retain:
            self._held_until = 0
