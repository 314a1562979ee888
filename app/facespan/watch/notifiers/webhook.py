"""Posts events to a URL, signed as Standard Webhooks (standardwebhooks.com)."""

import logging
import secrets
from collections.abc import Collection
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
import stamina
import standardwebhooks
from standardwebhooks.webhooks import EmptyWebhookSecretError

from facespan.errors import Invalid
from facespan.watch.events import Event
from facespan.watch.losses import Losses
from facespan.watch.notifiers.outbox import Dropped, Outbox
from facespan.watch.outage import Outage

TIMEOUT_SECONDS = 15
# An event is tried for this long. Later ones wait behind it, so that they arrive in order.
RETRY_SECONDS = 3600
MAX_PAUSE_SECONDS = 10
# A receiver that answers with another 4xx status would refuse the same event again.
TEMPORARY_STATUSES = (404, 408, 425, 429)

log = logging.getLogger(__name__)


class _TryAgain(Exception):
    """It names no URL, since the path of a webhook is often its secret."""

    def __init__(self, after_seconds: float = 0) -> None:
        self.after_seconds = after_seconds


class Webhook:
    def __init__(
        self, url: str, secret: str | None, types: Collection[str], losses: Losses
    ) -> None:
        self._url, self._signer, self._types = _parse(url), _signer(secret), types
        self._outage = Outage(f"The webhook at {self._url.host}")
        self._is_gone = False
        self._http = httpx.Client(timeout=TIMEOUT_SECONDS)
        stamina.instrumentation.set_on_retry_hooks([])  # Outage logs one line for all retries.
        self._outbox = Outbox("webhook", self._deliver, losses)

    def send(self, event: Event) -> None:
        if event.type in self._types:
            self._outbox.put(event)

    def close(self) -> None:
        self._outbox.close()

    def _deliver(self, event: Event) -> None:
        try:
            for attempt in stamina.retry_context(
                _backoff, None, RETRY_SECONDS, wait_max=MAX_PAUSE_SECONDS
            ):
                with attempt:
                    if not self._is_gone:
                        self._post(event)
        except _TryAgain:
            raise Dropped("The webhook failed for an hour.") from None
        if self._is_gone:
            raise Dropped("The webhook has answered 410, which asks for no more events.")

    def _post(self, event: Event) -> None:
        body, now = event.model_dump_json(), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(event.id, now, body),
        }
        try:
            response = self._http.post(self._url, content=body, headers=headers)
        except httpx.HTTPError as error:
            self._outage.failed(f"No answer ({type(error).__name__}).")
            raise _TryAgain from None
        status = response.status_code
        if status >= 500 or status in TEMPORARY_STATUSES:
            self._outage.failed(f"It answered {status}.")
            raise _TryAgain(_seconds_until(response.headers.get("retry-after", "")))
        self._outage.ended()
        self._is_gone = status == 410
        if status >= 300 and not self._is_gone:
            raise Dropped(f"The webhook answered {status}.")


def _backoff(error: BaseException) -> bool | float:
    """For stamina: whether to try again, or after how long. It gives up on a wait past its limit,
    and the next event would then come at once."""
    if isinstance(error, _TryAgain) and error.after_seconds > 0:
        return min(error.after_seconds, RETRY_SECONDS / 2)
    return isinstance(error, _TryAgain)


def _seconds_until(retry_after: str) -> float:
    """The header holds a number of seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - datetime.now(UTC).timestamp()
    except ValueError:
        return 0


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
