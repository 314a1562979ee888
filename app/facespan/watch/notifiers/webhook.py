"""Posts events to a URL, signed as Standard Webhooks (standardwebhooks.com)."""

import logging
import queue
import secrets
import threading
from datetime import UTC, datetime

import httpx
import stamina
import standardwebhooks
from standardwebhooks.webhooks import EmptyWebhookSecretError

from facespan.errors import Invalid
from facespan.watch.events import Event
from facespan.watch.losses import Losses
from facespan.watch.outage import Outage

TIMEOUT_SECONDS = 15
# An event is tried for this long. Later ones wait behind it, so that they arrive in order.
RETRY_SECONDS = 3600
MAX_PAUSE_SECONDS = 10
MAX_WAITING = 10_000  # About 20 MB.
CLOSE_SECONDS = 10
# A receiver that answers with another 4xx status would refuse the same event again.
TEMPORARY_STATUSES = (404, 408, 425, 429)

log = logging.getLogger(__name__)


class _NotDelivered(Exception):
    """It names no URL, since the path of a webhook is often its secret."""


class Webhook:
    def __init__(self, url: str, secret: str | None, losses: Losses) -> None:
        self._losses = losses
        self._url = _parse(url)
        self._signer = _signer(secret)
        self._outage = Outage(f"The webhook at {self._url.host}")
        self._waiting: queue.Queue[Event | None] = queue.Queue()
        stamina.instrumentation.set_on_retry_hooks([])  # Outage logs one line for all retries.
        self._thread = threading.Thread(target=self._deliver_all, name="webhook", daemon=True)
        self._thread.start()

    def send(self, event: Event) -> None:
        if self._waiting.qsize() < MAX_WAITING:
            self._waiting.put(event)
        else:
            self._losses.add("event", f"{MAX_WAITING} are waiting for the webhook.")

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(CLOSE_SECONDS)
        if self._thread.is_alive():
            why = "The webhook was not reached before the end."
            self._losses.add("event", why, self._waiting.qsize())

    def _deliver_all(self) -> None:
        with httpx.Client(timeout=TIMEOUT_SECONDS) as http:
            for event in iter(self._waiting.get, None):
                try:
                    for attempt in stamina.retry_context(
                        _NotDelivered, None, RETRY_SECONDS, wait_max=MAX_PAUSE_SECONDS
                    ):
                        with attempt:
                            self._post(http, event)
                except _NotDelivered:
                    self._losses.add("event", "The webhook failed for an hour.")

    def _post(self, http: httpx.Client, event: Event) -> None:
        body, now = event.model_dump_json(), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(event.id, now, body),
        }
        try:
            status = http.post(self._url, content=body, headers=headers).status_code
        except httpx.HTTPError as error:
            self._outage.failed(f"No answer ({type(error).__name__}).")
            raise _NotDelivered from None
        if status >= 500 or status in TEMPORARY_STATUSES:
            self._outage.failed(f"It answered {status}.")
            raise _NotDelivered
        self._outage.ended()
        if status >= 300:
            self._losses.add("event", f"The webhook answered {status}.")


def _parse(url: str) -> httpx.URL:
    rule = "The webhook's URL must look like https://HOST/PATH."
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        raise Invalid(rule) from None
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise Invalid(rule)
    return parsed


def _signer(secret: str | None) -> standardwebhooks.Webhook:
    if secret is None:
        log.warning("Set FACESPAN_WEBHOOK_SECRET, so that the receiver can verify signatures.")
    try:
        return standardwebhooks.Webhook(secret or secrets.token_bytes(32))
    except (ValueError, EmptyWebhookSecretError):
        raise Invalid(
            "FACESPAN_WEBHOOK_SECRET must be whsec_ followed by base64. "
            "`echo whsec_$(openssl rand -base64 32)` makes one."
        ) from None
