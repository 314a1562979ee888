"""A camera as Home Assistant's MQTT integration discovers it."""

from datetime import UTC, datetime
from typing import get_args

from facespan.schemas.visits import Visit
from facespan.watch.events import VisitEventType, caution, who
from facespan.watch.sources import slug

PREFIX = "homeassistant"
# Home Assistant says `online` here when it has connected and subscribed.
BIRTH_TOPIC = f"{PREFIX}/status"


def discovery(camera: str, topic: str) -> dict[str, dict[str, object]]:
    """The description of each entity, by the topic that it is published on."""
    device = slug(topic.replace("/", "_"))
    entities: dict[tuple[str, str], dict[str, object]] = {
        ("sensor", "visitor"): {
            "name": "Last visitor",
            "value_template": "{{ value_json.name }}",
            "json_attributes_topic": f"{topic}/visitor",
        },
        ("event", "visit"): {
            "name": "Visit",
            "event_types": get_args(VisitEventType),
            "value_template": (
                "{{ {'event_type': value_json.type, 'subject': value_json.data.subject, "
                "'resembles': value_json.data.resembles, 'metadata': value_json.data.metadata, "
                "'liveness': value_json.data.liveness.verdict, 'visit': value_json.data.id} "
                "| to_json }}"
            ),
        },
        ("binary_sensor", "status"): {
            "name": "Camera",
            "device_class": "connectivity",
            "payload_on": "online",
            "payload_off": "offline",
        },
    }
    shared = {
        "qos": 1,
        "device": {"identifiers": [device], "name": camera, "manufacturer": "Facespan"},
    }
    return {
        f"{PREFIX}/{platform}/{device}/{name}/config": {
            "unique_id": f"{device}_{name}",
            "state_topic": f"{topic}/{name}",
            **entity,
            **shared,
        }
        for (platform, name), entity in entities.items()
    }


class LastVisitor:
    """The latest person to arrive. An earlier visit may still change or end after theirs began."""

    def __init__(self) -> None:
        self._id, self._started_at = "", datetime.min.replace(tzinfo=UTC)

    def update(self, visit: Visit) -> dict[str, object] | None:
        """The sensor's state and attributes, unless the visit is an earlier one."""
        if visit.id != self._id and visit.started_at <= self._started_at:
            return None
        self._id, self._started_at = visit.id, visit.started_at
        return {
            # Home Assistant would show the state "unknown" as no reading at all.
            "name": (who(visit) or "Not recognised") + caution(visit),
            "subject": visit.subject,
            "liveness": visit.liveness.verdict,
            "metadata": visit.metadata,
            "visit": visit.id,
        }
