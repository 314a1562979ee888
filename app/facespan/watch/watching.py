"""Runs the cameras and the sender, each on a thread."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from facespan.client.visits import Posting, Visits
from facespan.decisions.screening import tracking_cosine
from facespan.detection.faces import FaceFinder
from facespan.detection.tracking import IdentityCheck, Tracker
from facespan.errors import NothingUsable, Unavailable
from facespan.media.picture import Picture
from facespan.models.cards import default_card
from facespan.models.chip import CHIP_SIDE
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from facespan.watch.backlog import Backlog
from facespan.watch.camera import Camera
from facespan.watch.events import Event
from facespan.watch.sender import Sender
from facespan.watch.sources import Source

# The long side of the frames that are sent. A face then has about 150 pixels, and a chip needs 112.
CROP_SIDE = 400
# After a signal, how long the cameras may take to end their visits, and then the backlog to drain.
STOP_SECONDS = 6
WAKE_SECONDS = 0.5
BLANK = np.zeros((CHIP_SIDE, CHIP_SIDE, 3), np.uint8)

log = logging.getLogger(__name__)


def watch(
    sources: Sequence[Source],
    models: ModelFiles,
    visits: Visits,
    options: Posting,
    notify: Callable[[Event], None],
    start: datetime | None = None,
) -> None:
    """Until every source has ended and its visits are sent. `start` is when recordings began."""
    threadpool_limits(1)  # Each camera has a thread, and the libraries' own would only compete.
    is_live = any(source.is_live for source in sources)
    _check_server(visits, sources[0].camera, options, may_be_away=is_live)
    new_tracker = tracker_factory(models)
    backlog, stopped = Backlog(), threading.Event()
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

    sender = launch(Sender(visits, options, backlog, notify, wait_for_models=is_live).run)
    cameras = [
        launch(partial(Camera(source, new_tracker(), backlog, stopped).run, start))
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
        sender.join(STOP_SECONDS)
        if len(backlog):
            log.warning("Visits that did not reach the server: %d.", len(backlog))


def tracker_factory(models: ModelFiles) -> Callable[[], Tracker]:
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


def _check_server(visits: Visits, camera: str, options: Posting, *, may_be_away: bool) -> None:
    """A blank frame records nothing, and reveals a wrong key or a missing model at once."""
    try:
        visits.post(camera, BLANK, **options)
    except NothingUsable:
        pass
    except Unavailable as error:
        if not may_be_away:
            raise
        log.warning("%s Visits will wait for the server.", error.detail)
