"""From the options' text to sources and notifiers."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from facespan.client.transport import checked
from facespan.errors import Invalid
from facespan.watch.events import EVENT_TYPES, Notifier
from facespan.watch.losses import Losses
from facespan.watch.sources import Region, Source, slug
from facespan.watch.tls import Trust

REGION = re.compile(r"[0-9]{1,5}(,[0-9]{1,5}){3}")


def camera_names(given: list[str] | None, count: int) -> list[str]:
    names = [checked(name) for name in given or ["camera"]]
    if len(names) != count or len(set(map(slug, names))) != count:
        raise Invalid(f"Give each of the {count} sources a --camera with a name of its own.")
    return names


def sources(texts: dict[str, str], ignore: list[str], certificates: list[str]) -> list[Source]:
    names = list(texts)
    files = {name: Path(file) for name, file in _by_camera("--certificate", certificates, names)}
    regions = [(name, _region(text)) for name, text in _by_camera("--ignore", ignore, names)]
    return [
        replace(
            Source.parse(name, text, files.get(name)),
            ignore=[region for camera, region in regions if camera == name],
        )
        for name, text in texts.items()
    ]


def _by_camera(option: str, texts: list[str], cameras: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Values that begin with `NAME=`, which a single camera does not need."""
    for text in texts:
        name, equals, value = text.rpartition("=")
        if equals and checked(name) in cameras:
            yield checked(name), value
        elif len(cameras) == 1 and not equals:
            yield cameras[0], value
        else:
            example = f"{cameras[0]}={value}"
            raise Invalid(f"{option} must name one of the cameras, as in {example!r}.")


def _region(text: str) -> Region:
    if REGION.fullmatch(text.replace(" ", "")):
        x, y, width, height = map(int, text.replace(" ", "").split(","))
        if width and height:
            return x, y, width, height
    raise Invalid(f"--ignore takes pixels with a size, such as 40,0,320,180, not {text!r}.")


def _event_types(text: str | None, option: str) -> Sequence[str]:
    types = [each.strip() for each in text.split(",")] if text else EVENT_TYPES
    if not set(types) <= set(EVENT_TYPES):
        raise Invalid(f"{option} takes any of {','.join(EVENT_TYPES)}, not {text!r}.")
    return types


def webhook(url: str, events: str | None, losses: Losses) -> Notifier:
    from facespan.watch.notifiers.webhook import Webhook

    secret = os.environ.get("FACESPAN_WEBHOOK_SECRET") or None
    return Webhook(url, secret, _event_types(events, "--webhook-events"), losses)


def mqtt(
    url: str, certificate: Path | None, events: str | None, cameras: list[str], losses: Losses
) -> list[Notifier]:
    from facespan.watch.notifiers.mqtt import Broker, Mqtt

    broker = Broker.parse(url, os.environ.get("FACESPAN_MQTT_PASSWORD") or None)
    if certificate and not broker.tls:
        raise Invalid("--mqtt-certificate needs an mqtts:// URL.")
    trust, types = Trust("--mqtt-certificate", certificate), _event_types(events, "--mqtt-events")
    return [Mqtt(broker, trust, camera, types, losses) for camera in cameras]
