"""How many requests the server has in progress at once."""

from dataclasses import dataclass

from prometheus_client import Gauge

from facespan.errors import Overloaded
from facespan.settings import Settings

# A streamed answer lasts as long as its client likes, so it gives up its slot in the queue.
MAX_DOWNLOADS = 16
MAX_EVENT_STREAMS = 256

_ADMITTED = Gauge("facespan_requests_admitted", "Requests being served or waiting")
_STREAMS = Gauge("facespan_streams_open", "Answers being streamed", ["kind"])


@dataclass
class Slots:
    limit: int
    refusal: str
    taken: int = 0

    def check(self) -> None:
        if self.taken >= self.limit:
            raise Overloaded(self.refusal)


class Capacity:
    """Only the event loop's thread uses it."""

    def __init__(self, settings: Settings) -> None:
        self.queue = Slots(
            settings.workers + settings.max_queue,
            f"{settings.max_queue} requests are waiting already. Try again shortly, add replicas, "
            "or raise FACESPAN_MAX_QUEUE.",
        )
        self.downloads = Slots(
            MAX_DOWNLOADS, f"{MAX_DOWNLOADS} downloads are in progress. Try again shortly."
        )
        self.event_streams = Slots(
            MAX_EVENT_STREAMS, f"{MAX_EVENT_STREAMS} event streams are open. Close one."
        )
        _ADMITTED.set_function(lambda: self.queue.taken)
        _STREAMS.labels("download").set_function(lambda: self.downloads.taken)
        _STREAMS.labels("events").set_function(lambda: self.event_streams.taken)
