"""Sends the backlog to the server, and turns its answers into events."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from facespan import errors
from facespan.client.visits import Posting, Visits
from facespan.schemas.visits import PostedVisit, Visit
from facespan.watch.backlog import Backlog, Report
from facespan.watch.events import Event, events_between
from facespan.watch.losses import Losses
from facespan.watch.outage import Outage
from facespan.watch.reporting import blank_report

PAUSE_SECONDS = 0.5
# An error of the server's own may be caused by the visit, which must not block those behind it.
ATTEMPTS = 3
# A visit that has its name gains little from more looks, which cost the server time.
NAMED_INTERVAL_SECONDS = 20
TEMPORARY = errors.Unavailable, errors.StorageFull


@dataclass
class _Progress:
    """What the server has said about a visit whose last report is still to come."""

    visit: Visit | None = None
    received: float = 0
    may_have_arrived: bool = False
    """A request has failed, and the server may have recorded it all the same."""
    is_settled: bool = False
    """An earlier run has recorded the visit, or it was erased, so it is not posted again."""

    @property
    def is_freshly_named(self) -> bool:
        is_fresh = time.monotonic() - self.received < NAMED_INTERVAL_SECONDS
        return bool(self.visit and self.visit.subject and is_fresh)


class Sender:
    """Every report carries its visit's id, so a report that is sent again records nothing twice."""

    def __init__(
        self,
        visits: Visits,
        options: Posting,
        backlog: Backlog,
        losses: Losses,
        notify: Callable[[Event], None],
        *,
        wait_for_models: bool,
    ) -> None:
        self._visits, self._options = visits, options
        self._backlog, self._losses, self._notify = backlog, losses, notify
        self._wait_for_models = wait_for_models
        self._open: dict[str, _Progress] = {}
        self._outage = Outage("The server")
        self._is_checked = False
        self.repeats = 0
        """How many visits an earlier run had recorded."""

    def check(self) -> None:
        """Raises what every visit would meet. A blank frame is refused last, and for no other
        reason than that it shows no face."""
        with suppress(errors.NothingUsable):
            self._post(blank_report())
        self._is_checked = True

    def run(self) -> None:
        """Until the backlog is closed and empty. Raises what only the user can put right."""
        while not self._is_checked:
            self._attempt(self.check)
        while report := self._backlog.oldest():
            if self._attempt(partial(self._deliver, report)):
                self._backlog.done(report)

    def _attempt(self, call: Callable[[], None]) -> bool:
        """False, after a pause, if the server is away."""
        try:
            call()
        except TEMPORARY as error:
            if isinstance(error, errors.ModelsUnavailable) and not self._wait_for_models:
                raise
            self._outage.failed(error.detail)
            time.sleep(PAUSE_SECONDS)
            return False
        self._outage.ended()
        return True

    def _deliver(self, report: Report) -> None:
        progress = self._open.setdefault(report.id, _Progress())
        if not progress.is_settled and not (report.ongoing and progress.is_freshly_named):
            refusal = self._send(report, progress)
            if refusal and not report.ongoing:  # Otherwise a later report has better frames.
                why = f"The server refused it, at '{report.camera}': {refusal.detail}"
                self._losses.add("visit", why)
        if not report.ongoing:
            del self._open[report.id]
            if progress.visit and progress.visit.ongoing:  # Receivers still wait for its end.
                ended = {"ongoing": False, "ended_at": report.ended_at}
                self._announce(progress, progress.visit.model_copy(update=ended))

    def _send(self, report: Report, progress: _Progress) -> errors.FacespanError | None:
        """Returns the error if the server refuses this report and would take another."""
        for _ in range(ATTEMPTS):
            try:
                self._take_answer(progress, self._post(report))
                return None
            except errors.FacespanError as error:
                refusal = error
            if refusal.cause in ("visit_id_taken", "visit_erased"):
                self._settle(progress)
                return None
            if refusal.status < 500:
                self.check()
                break
            progress.may_have_arrived = True
            if isinstance(refusal, TEMPORARY):
                raise refusal
            time.sleep(PAUSE_SECONDS)
        return refusal

    def _post(self, report: Report) -> PostedVisit:
        options = self._options | Posting(
            id=report.id,
            ongoing=report.ongoing,
            started_at=report.started_at,
            ended_at=report.ended_at,
            located=[frame.located for frame in report.frames],
            origins=[frame.origin for frame in report.frames],
        )
        try:
            jpegs = [frame.jpeg for frame in report.frames]
            return self._visits.post(report.camera, jpegs, **options)
        except errors.MixedPeople:
            # Poor frames of one track may not agree, and someone did come. The best is first.
            return self._post(replace(report, frames=report.frames[:1]))

    def _take_answer(self, progress: _Progress, answer: PostedVisit) -> None:
        had_ended = not answer.inputs
        if had_ended and not (progress.visit or progress.may_have_arrived):
            self._settle(progress)
        else:
            self._announce(progress, Visit(**dict(answer)))

    def _settle(self, progress: _Progress) -> None:
        progress.is_settled = True
        if progress.visit:
            progress.visit = _without_name(progress.visit)
        else:
            self.repeats += 1

    def _announce(self, progress: _Progress, visit: Visit) -> None:
        for event in events_between(progress.visit, visit):
            self._notify(event)
        progress.visit, progress.received = visit, time.monotonic()


def _without_name(visit: Visit) -> Visit:
    erased: dict[str, object] = {
        "subject": None,
        "decision": "unknown",
        "reason": "The visit was erased.",
        "cause": None,
        "resembles": None,
        "metadata": {},
        "candidates": [],
        "has_face": False,
    }
    return visit.model_copy(update=erased)
