"""facespan watch"""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option

from facespan.cli.commands.visits import parse_time
from facespan.cli.failures import Code
from facespan.cli.options import FalseMatchRate, InGallery
from facespan.cli.output import count, note, say
from facespan.client import Client
from facespan.client.transport import checked
from facespan.client.visits import Posting
from facespan.errors import Invalid
from facespan.models.files import ModelFiles
from facespan.schemas.visits import Visit
from facespan.settings import Settings
from facespan.watch import watching
from facespan.watch.events import Event, Notifier
from facespan.watch.losses import Losses
from facespan.watch.sources import Region, Source, slug

# A server that hangs should count as away long before the client's usual ten minutes.
TIMEOUT_SECONDS = 30
REGION = re.compile(r"(?:(.+)=)? *([0-9]{1,5}), *([0-9]{1,5}), *([0-9]{1,5}), *([0-9]{1,5}) *")


def watch(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="An rtsp:// or http:// URL, a local camera's number, a video file, or - for "
            "standard input.",
        ),
    ],
    cameras: Annotated[
        list[str] | None, Option("--camera", metavar="NAME", help="One for each source, in order.")
    ] = None,
    gallery: InGallery = "default",
    false_match_rate: FalseMatchRate = None,
    liveness: Annotated[
        bool, Option("--liveness", help="Name nobody when liveness is unsure either.")
    ] = False,
    ignore: Annotated[
        list[str] | None,
        Option(
            metavar="X,Y,WIDTH,HEIGHT",
            help="Do not search these pixels, such as a television. Repeat it for more parts. "
            "With several cameras, write CAMERA=X,Y,WIDTH,HEIGHT.",
        ),
    ] = None,
    webhook: Annotated[
        str | None, Option(metavar="URL", help="Post events here, as Standard Webhooks.")
    ] = None,
    mqtt: Annotated[
        str | None, Option(metavar="URL", help="Publish events to mqtt://USER@HOST:PORT.")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="TIME", help="When a file's recording began.  [default: now]")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print each event as a line of JSON.")] = False,
) -> None:
    """Watch cameras or video files, and record a visit for each person who appears.

    A URL with a user and no password, such as rtsp://admin@10.0.0.5/main, takes the password from
    FACESPAN_CAMERA_PASSWORD. The other secrets are FACESPAN_MQTT_PASSWORD and
    FACESPAN_WEBHOOK_SECRET.
    """
    _show_log()
    names = _camera_names(cameras, len(sources))
    regions = _regions(ignore or [], names)
    parsed = [
        replace(Source.parse(name, text), ignore=regions[name])
        for name, text in zip(names, sources, strict=True)
    ]
    began = parse_time(start, "--start")
    with _failing_on_loss() as losses, ExitStack() as stack:
        client = stack.enter_context(Client())
        client.http.timeout = TIMEOUT_SECONDS
        notifiers = [
            stack.enter_context(closing(each)) for each in _notifiers(webhook, mqtt, names, losses)
        ]

        def notify(event: Event) -> None:
            for notifier in notifiers:
                notifier.send(event)
            if as_json:
                print(event.model_dump_json(ensure_ascii=True), flush=True)
            else:
                _show(event)

        options = Posting(false_match_rate=false_match_rate, liveness=liveness)
        visits = client.gallery(gallery).visits
        models = ModelFiles(Settings().models)
        watching.watch(parsed, models, visits, options, notify, losses, began)


@contextmanager
def _failing_on_loss() -> Iterator[Losses]:
    """A camera is only ever ended by a signal, whose exit code must not hide a loss."""
    losses = Losses()
    try:
        yield losses
    except (KeyboardInterrupt, SystemExit):
        if not losses.counts:
            raise
    if losses.counts:
        lost = " and ".join(count(number, kind) for kind, number in losses.counts.items())
        note(f"Error: Lost {lost}.")
        raise Exit(Code.NO)


def _camera_names(given: list[str] | None, sources: int) -> list[str]:
    names = [checked(name) for name in given or ["camera"]]
    if len(names) != sources or len(set(map(slug, names))) != sources:
        raise Invalid(f"Give each of the {sources} sources a --camera with a name of its own.")
    return names


def _regions(texts: list[str], cameras: list[str]) -> dict[str, list[Region]]:
    regions: dict[str, list[Region]] = {camera: [] for camera in cameras}
    for text in texts:
        parts = REGION.fullmatch(text)
        x, y, width, height = map(int, parts.groups()[1:]) if parts else (0, 0, 0, 0)
        if not (parts and width and height):
            raise Invalid(f"--ignore takes pixels with a size, such as 40,0,320,180, not {text!r}.")
        named = [checked(parts[1])] if parts[1] else cameras
        if len(named) > 1 or named[0] not in regions:
            example = f"{cameras[0]}={x},{y},{width},{height}"
            raise Invalid(f"--ignore must name one of the cameras, as in {example!r}.")
        regions[named[0]].append((x, y, width, height))
    return regions


def _notifiers(
    webhook: str | None, mqtt: str | None, cameras: list[str], losses: Losses
) -> list[Notifier]:
    notifiers: list[Notifier] = []
    if webhook:
        from facespan.watch.notifiers.webhook import Webhook

        notifiers.append(
            Webhook(webhook, os.environ.get("FACESPAN_WEBHOOK_SECRET") or None, losses)
        )
    if mqtt:
        from facespan.watch.notifiers.mqtt import Broker, Mqtt

        broker = Broker.parse(mqtt, os.environ.get("FACESPAN_MQTT_PASSWORD") or None)
        notifiers += [Mqtt(broker, camera, losses) for camera in cameras]
    return notifiers


def _show(event: Event) -> None:
    visit = event.data
    line = f"{visit.started_at.astimezone():%Y-%m-%d %H:%M:%S}  {visit.camera}  {_who(visit)}"
    if event.type == "visit.ended":
        say(f"{line}, for {(visit.ended_at - visit.started_at).total_seconds():.1f} s")
    elif event.type == "visit.named" and visit.ongoing:
        say(f"{line} is here")


def _who(visit: Visit) -> str:
    return visit.subject or ("(a print)" if visit.liveness.verdict == "spoof" else "(unknown)")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(self.format(record))


def _show_log() -> None:
    """Only this package's log: those of the libraries would show URLs."""
    handler = _Notes()
    handler.setFormatter(logging.Formatter("%(asctime)s  %(message)s", "%Y-%m-%d %H:%M:%S"))
    log = logging.getLogger("facespan.watch")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
