"""Runs the cameras and the sender, each on a thread."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from threadpoolctl import threadpool_limits

from facespan.client.visits import Posting, Visits
from facespan.decisions.screening import tracking_cosine
from facespan.detection.faces import FaceFinder
from facespan.detection.tracking import IdentityCheck, Tracker
from facespan.errors import Unavailable
from facespan.media.picture import Picture
from facespan.models.cards import default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from facespan.watch.backlog import Backlog
from facespan.watch.camera import Camera
from facespan.watch.events import Event
from facespan.watch.losses import Losses
from facespan.watch.reporting import BLANK
from facespan.watch.sender import Sender
from facespan.watch.sources import Source

# The long side of the frames that are sent. A face then has about 150 pixels, and a chip needs 112.
CROP_SIDE = 400
# After a signal, how long the cameras may take to end their visits, and then the backlog to drain.
STOP_SECONDS = 6
WAKE_SECONDS = 0.5

log = logging.getLogger(__name__)


def watch(
    sources: Sequence[Source],
    models: ModelFiles,
    visits: Visits,
    options: Posting,
    notify: Callable[[Event], None],
    losses: Losses,
    start: datetime | None = None,
) -> None:
    """Until every source has ended and its visits are sent. `start` is when recordings began."""
    threadpool_limits(1)  # Each camera has a thread, and the libraries' own would only compete.
    is_live = any(source.is_live for source in sources)
    backlog, stopped = Backlog(losses), threading.Event()
    sender = Sender(visits, options, backlog, losses, notify, wait_for_models=is_live)
    try:
        sender.check()
    except Unavailable:
        if not is_live:  # Cameras are watched meanwhile, and the sender checks again.
            raise
    new_tracker = tracker_factory(models)
    outcomes: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def launch(task: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                task()
                outcomes.put(None)
            except BaseException as error:
                outcomes.put(error)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def wait_for_next() -> None:
        while True:
            # Python acts on a signal that another thread has received only once this one wakes.
            with suppress(queue.Empty):
                if failure := outcomes.get(timeout=WAKE_SECONDS):
                    raise failure
                return

    sending = launch(sender.run)
    cameras = [
        launch(
            partial(Camera(source, new_tracker(ignore=source.ignore), backlog, stopped).run, start)
        )
        for source in sources
    ]
    log.info("Watching %s.", ", ".join(source.camera for source in sources))
    try:
        for _ in cameras:
            wait_for_next()
        backlog.close()
        wait_for_next()
    finally:
        stopped.set()
        deadline = time.monotonic() + STOP_SECONDS
        for camera in cameras:
            camera.join(deadline - time.monotonic())
        backlog.close()
        sending.join(STOP_SECONDS)
        losses.add("visit", "The server was not reached before the end.", len(backlog))
        if sender.repeats:
            log.info("Visits that were recorded before, and not again: %d.", sender.repeats)


def tracker_factory(models: ModelFiles) -> Callable[..., Tracker]:
    """Trackers that share the networks, which are loaded now so that the first face is not late.

    The default embedder only keeps people apart. The gallery's own model names them.
    """
    card = default_card()
    finder, embedder = FaceFinder(models), Embedder(card, models)
    finder.find(Picture.of(BLANK))
    embedder.load()
    identity = IdentityCheck(
        lambda face: embedder.directions([face.chip])[0],
        tracking_cosine(card.scores, card.dimension),
    )
    return partial(Tracker, finder, identity, crop_side=CROP_SIDE)
