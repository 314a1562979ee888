"""Runs the cameras and the sender, each on a thread."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent import futures
from datetime import datetime
from functools import partial

from facespan.client import Gallery
from facespan.client.visits import Posting
from facespan.detection import trackers
from facespan.detection.tracking import Tracker
from facespan.errors import Unavailable
from facespan.models.files import ModelFiles
from facespan.watch.backlog import Backlog
from facespan.watch.camera import Camera
from facespan.watch.events import Event
from facespan.watch.losses import Losses
from facespan.watch.sender import Sender
from facespan.watch.sources import Source
from facespan.workers import turn_off_library_threads

# The long side of the frames that are sent. A face then has about 150 pixels, and a chip needs 112.
CROP_SIDE = 400
# After a signal, how long the cameras may take to end their visits, and then the backlog to drain.
STOP_SECONDS = 6
WAKE_SECONDS = 0.5

Task = futures.Future[None]

log = logging.getLogger(__name__)


def watch(
    sources: Sequence[Source],
    models: ModelFiles,
    gallery: Gallery,
    options: Posting,
    notify: Callable[[Event], None],
    losses: Losses,
    start: datetime | None = None,
) -> None:
    """Until every source has ended and its visits are sent. `start` is when recordings began."""
    turn_off_library_threads()
    is_live = any(source.is_live for source in sources)
    backlog, stopped = Backlog(losses), threading.Event()
    sender = Sender(gallery.visits, options, backlog, losses, notify, wait_for_models=is_live)
    try:
        sender.check()
    except Unavailable:
        if not is_live:  # Cameras are watched meanwhile, and the sender checks again.
            raise
    new_tracker = tracker_factory(models)
    cameras = [Camera(source, new_tracker, backlog, losses, stopped) for source in sources]
    sending = _launch(sender.run)
    following = [_launch(partial(camera.run, start)) for camera in cameras]
    monitoring = [_launch(partial(camera.health.monitor, notify)) for camera in cameras]
    monitoring += [_launch(partial(camera.health.report, gallery.cameras)) for camera in cameras]
    log.info("Watching %s.", ", ".join(source.camera for source in sources))
    try:
        _wait_for(following, vital=[sending, *monitoring])
        backlog.close()
        _wait_for([sending], vital=[sending])
        for task in following:
            task.result()
    finally:
        stopped.set()
        futures.wait(following, STOP_SECONDS)
        backlog.close()
        futures.wait([sending], STOP_SECONDS)
        for camera in cameras:
            camera.health.end()
        futures.wait(monitoring, STOP_SECONDS)
        losses.add("visit", "The server was not reached before the end.", len(backlog))
        if sender.repeats:
            log.info("Visits that were recorded before, and not again: %d.", sender.repeats)


def _launch(task: Callable[[], None]) -> Task:
    """An executor's threads would keep the process alive while a camera hangs."""
    outcome = Task()

    def run() -> None:
        try:
            task()
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def _wait_for(tasks: Sequence[Task], vital: Sequence[Task]) -> None:
    """Only the failure of a `vital` task is raised, so that one source does not stop the others."""
    running = set(tasks)
    while running:
        # Python acts on a signal that another thread has received only once this one wakes.
        done, running = futures.wait(running, WAKE_SECONDS)
        for task in filter(Task.done, vital):
            task.result()
        for task in done:
            if running and (error := task.exception()):
                log.warning("%s The other sources go on.", error)


def tracker_factory(models: ModelFiles) -> Callable[..., Tracker]:
    """Trackers as a camera needs them, whose faces have the crops that a visit is sent with."""
    return partial(trackers.tracker_factory(models), crop_side=CROP_SIDE, fixed_camera=True)
