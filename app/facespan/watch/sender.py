"""Sends the backlog to the server, and turns its answers into events."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from facespan import errors
from facespan.client.visits import Posting, Visits
from facespan.schemas.visits import Visit
from facespan.watch.backlog import Backlog, Report
from facespan.watch.events import Event, events_between
from facespan.watch.outage import Outage

PAUSE_SECONDS = 0.5
# An error of the server's own may be caused by the visit, which must not block those behind it.
ATTEMPTS = 3
# A visit that has its name gains little from more looks, which cost the server time.
NAMED_INTERVAL_SECONDS = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Answer:
    visit: Visit
    received: float


class Sender:
    """Every report carries its visit's id, so a report that is sent again records nothing twice."""

    def __init__(
        self,
        visits: Visits,
        options: Posting,
        backlog: Backlog,
        notify: Callable[[Event], None],
        *,
        wait_for_models: bool,
    ) -> None:
        self._visits, self._options = visits, options
        self._backlog, self._notify = backlog, notify
        self._wait_for_models = wait_for_models
        self._answers: dict[str, _Answer] = {}
        self._outage = Outage("The server")

    def run(self) -> None:
        """Until the backlog is closed and empty. Raises what only the user can put right."""
        failures = 0
        while report := self._backlog.oldest():
            try:
                self._send(report)
            except errors.FacespanError as error:
                if self._is_fatal(error):
                    raise
                if not isinstance(error, errors.Unavailable | errors.StorageFull):
                    failures += ATTEMPTS if isinstance(error, errors.Invalid) else 1
                if failures < ATTEMPTS:
                    self._outage.failed(error.detail)
                    time.sleep(PAUSE_SECONDS)
                    continue
                self._give_up(report, error)
            failures = 0
            self._outage.ended()
            self._backlog.done(report)

    def _is_fatal(self, error: errors.FacespanError) -> bool:
        if isinstance(error, errors.ModelsUnavailable):
            return not self._wait_for_models
        kinds = errors.Unauthorized, errors.Forbidden, errors.NotFound, errors.SpaceChanged
        return isinstance(error, kinds)

    def _send(self, report: Report) -> None:
        last = self._answers.get(report.id)
        is_fresh = last and time.monotonic() - last.received < NAMED_INTERVAL_SECONDS
        if report.ongoing and last and last.visit.subject and is_fresh:
            return
        try:
            visit = self._post(report)
        except errors.MixedPeople:
            # Poor frames of one track may not agree, and someone did come. The best is first.
            visit = self._post(replace(report, frames=report.frames[:1]))
        self._record(visit)

    def _post(self, report: Report) -> Visit:
        options = self._options | Posting(
            id=report.id,
            ongoing=report.ongoing,
            started_at=report.started_at,
            ended_at=report.ended_at,
            located=[frame.located for frame in report.frames],
        )
        jpegs = [frame.jpeg for frame in report.frames]
        return Visit(**dict(self._visits.post(report.camera, jpegs, **options)))

    def _record(self, visit: Visit) -> None:
        last = self._answers.pop(visit.id, None)
        if visit.ongoing:
            self._answers[visit.id] = _Answer(visit, time.monotonic())
        for event in events_between(last.visit if last else None, visit):
            self._notify(event)

    def _give_up(self, report: Report, error: errors.FacespanError) -> None:
        if report.ongoing:
            return  # A later report has better frames.
        log.warning("The server refused a visit at %s: %s", report.camera, error.detail)
        if last := self._answers.get(report.id):
            self._record(last.visit.model_copy(update={"ongoing": False}))
