"""Events go to standard output, and the log to standard error."""

import logging

from facespan.cli.output import note, say
from facespan.schemas.cameras import CameraState
from facespan.watch.events import Event, caution, who


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def send(self, event: Event) -> None:
        if self._as_json:
            print(event.model_dump_json(ensure_ascii=True), flush=True)
        elif line := _line(event):
            say(line)

    def close(self) -> None:
        pass


def _line(event: Event) -> str | None:
    if isinstance(event.data, CameraState):
        state = event.data
        status = f"is {state.status}. {state.reason or ''}".rstrip()
        return f"{state.since.astimezone():%Y-%m-%d %H:%M:%S}  {state.camera}  {status}"
    visit = event.data
    name = who(visit) or ("(a print)" if visit.liveness.verdict == "spoof" else "(unknown)")
    line = f"{visit.started_at.astimezone():%Y-%m-%d %H:%M:%S}  {visit.camera}  {name}"
    if event.type == "visit.ended":
        seconds = (visit.ended_at - visit.started_at).total_seconds()
        return f"{line}, for {seconds:.1f} s{caution(visit)}"
    is_news = visit.ongoing and event.type != "visit.started"
    return f"{line} is here{caution(visit)}" if is_news else None


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(self.format(record))


def show_log() -> None:
    """Only this package's log: those of the libraries would show URLs."""
    handler = _Notes()
    handler.setFormatter(logging.Formatter("%(asctime)s  %(message)s", "%Y-%m-%d %H:%M:%S"))
    log = logging.getLogger("facespan.watch")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
