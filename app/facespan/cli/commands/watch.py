"""facespan watch"""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from facespan.cli.commands.visits import parse_time
from facespan.cli.failures import Code
from facespan.cli.options import FalseMatchRate, InGallery
from facespan.cli.output import count, note
from facespan.cli.watching import parsing
from facespan.cli.watching.terminal import Terminal, show_log
from facespan.client import Client
from facespan.client.visits import Posting
from facespan.models.files import ModelFiles
from facespan.settings import Settings
from facespan.watch import watching
from facespan.watch.events import Event, Notifier
from facespan.watch.losses import Losses

# A server that hangs should count as away long before the client's usual ten minutes.
TIMEOUT_SECONDS = 30

EventTypes = Annotated[
    str | None, Option(metavar="TYPE,...", help="Only these types of event.  [default: all]")
]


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
            help="Do not search these pixels, such as a television. Repeat it for more parts.",
        ),
    ] = None,
    certificate: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Trust only this certificate or authority for the camera."),
    ] = None,
    webhook: Annotated[
        str | None,
        Option(
            metavar="URL",
            envvar="FACESPAN_WEBHOOK_URL",
            help="Post events here, as Standard Webhooks.",
        ),
    ] = None,
    webhook_events: EventTypes = None,
    mqtt: Annotated[
        str | None,
        Option(
            metavar="URL",
            envvar="FACESPAN_MQTT_URL",
            help="Publish events to mqtt://USER@HOST:PORT.",
        ),
    ] = None,
    mqtt_events: EventTypes = None,
    mqtt_certificate: Annotated[
        Path | None,
        Option(metavar="FILE", help="Trust only this certificate or authority for the broker."),
    ] = None,
    start: Annotated[
        str | None, Option(metavar="TIME", help="When a file's recording began.  [default: now]")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print each event as a line of JSON.")] = False,
) -> None:
    """Watch cameras or video files, and record a visit for each person who appears.

    A URL with a user and no password, such as rtsp://admin@10.0.0.5/main, takes the password from
    FACESPAN_CAMERA_PASSWORD. The other secrets are FACESPAN_MQTT_PASSWORD and
    FACESPAN_WEBHOOK_SECRET. With several cameras, put NAME= before the value of --ignore and
    --certificate.
    """
    show_log()
    names = parsing.camera_names(cameras, len(sources))
    parsed = parsing.sources(
        dict(zip(names, sources, strict=True)), ignore or [], certificate or []
    )
    began = parse_time(start, "--start")
    with _failing_on_loss() as losses, ExitStack() as stack:
        client = stack.enter_context(Client())
        client.http.timeout = TIMEOUT_SECONDS
        notifiers: list[Notifier] = [Terminal(as_json)]
        if webhook:
            notifiers.append(parsing.webhook(webhook, webhook_events, losses))
        if mqtt:
            notifiers += parsing.mqtt(mqtt, mqtt_certificate, mqtt_events, names, losses)
        stack.callback(_close_together, notifiers)
        one_at_a_time = threading.Lock()

        def notify(event: Event) -> None:
            with one_at_a_time:
                for notifier in reversed(notifiers):  # Only the terminal can block or fail.
                    notifier.send(event)

        options = Posting(false_match_rate=false_match_rate, liveness=liveness)
        models = ModelFiles(Settings().models)
        watching.watch(parsed, models, client.gallery(gallery), options, notify, losses, began)


def _close_together(notifiers: list[Notifier]) -> None:
    """Each may wait some seconds for its receiver, and every camera has one for the broker."""
    with ThreadPoolExecutor(len(notifiers)) as pool:
        list(pool.map(lambda notifier: notifier.close(), notifiers))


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
