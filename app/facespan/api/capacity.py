"""How many requests the server has in progress at once, and how keys share that number."""

from collections import Counter
from dataclasses import dataclass, field

from prometheus_client import Gauge

from facespan.errors import Overloaded
from facespan.settings import Settings

# A streamed answer lasts as long as its client likes, so it gives up its slot in the queue.
MAX_DOWNLOADS = 16
MAX_EVENT_STREAMS = 256
# However many keys claim their shares, no more than this many times the limit is taken.
OVERBOOKING = 2

_ADMITTED = Gauge("facespan_requests_admitted", "Requests being served or waiting")
_STREAMS = Gauge("facespan_streams_open", "Answers being streamed", ["kind"])


@dataclass
class Slots:
    """One key may take all of them, and every other key still gets an equal share of the limit.

    A slot cannot be taken back from a request in progress, so that share comes on top.
    """

    limit: int
    refusal: str
    _by_key: Counter[str] = field(default_factory=Counter, repr=False)

    @property
    def taken(self) -> int:
        return self._by_key.total()

    def check(self, key: str) -> None:
        if (taken := self.taken) < self.limit:
            return
        share = self.limit / len(self._by_key.keys() | {key})
        if self._by_key[key] >= share or taken >= OVERBOOKING * self.limit:
            raise Overloaded(self.refusal)

    def take(self, key: str) -> None:
        self._by_key[key] += 1

    def release(self, key: str) -> None:
        self._by_key[key] -= 1
        if not self._by_key[key]:
            del self._by_key[key]


class Capacity:
    """Only the event loop's thread uses it.

    Keys are told apart by their secrets, so that a refusal needs no database.
    """

    def __init__(self, settings: Settings, admin_key: str) -> None:
        self._admin_key = admin_key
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

    def check_ready(self) -> None:
        """By the admin key's share, or one client could take the server out of a load balancer."""
        self.queue.check(self._admin_key)
