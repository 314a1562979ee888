"""What `watch` could not record or deliver, for its exit code."""

import logging
import threading
from collections import Counter
from typing import Literal

Kind = Literal["visit", "event"]

log = logging.getLogger(__name__)


class Losses:
    """Thread-safe."""

    def __init__(self) -> None:
        self.counts: Counter[Kind] = Counter()
        self._lock = threading.Lock()

    def add(self, kind: Kind, why: str, number: int = 1) -> None:
        if number:
            log.warning("Lost %d %s%s. %s", number, kind, "s" * (number > 1), why)
            with self._lock:
                self.counts[kind] += number
