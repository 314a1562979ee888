"""Log lines for something that fails and is retried."""

import logging

log = logging.getLogger(__name__)


class Outage:
    """Logs a failure when it starts or its cause changes, and logs the recovery."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.cause: str | None = None

    def failed(self, cause: str) -> None:
        if cause != self.cause:
            log.warning("%s: %s Trying again.", self._name, cause)
        self.cause = cause

    def ended(self, *, quietly: bool = False) -> None:
        if self.cause is not None and not quietly:
            log.info("%s is working again.", self._name)
        self.cause = None
