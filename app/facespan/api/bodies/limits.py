"""Bounds on the bodies of requests: each one's size, their sum, and how long they may stall."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from fastapi import Request
from starlette.types import Message

from facespan.errors import BadRequest, Overloaded, TooLarge
from facespan.settings import MIB, Settings

BodyKind = Literal["small", "set", "training", "stream"]
STALL_SECONDS = 60  # A silent sender would otherwise keep its place in the queue for ever.


class BodyLimits:
    def __init__(self, settings: Settings) -> None:
        self._limits: dict[BodyKind, tuple[float, str]] = {
            # JSON's escapes and indentation can make metadata several times longer on the wire.
            "small": (MIB + 8 * settings.max_metadata_bytes, "FACESPAN_MAX_METADATA_BYTES"),
            "set": (settings.max_request_bytes, "FACESPAN_MAX_REQUEST_BYTES"),
            "training": (settings.max_training_bytes, "FACESPAN_MAX_TRAINING_BYTES"),
            "stream": (float("inf"), ""),
        }
        # Sets wait in memory: one of the largest for each worker, and one on its way.
        self._room = max(settings.max_request_bytes, 256 * MIB) * (settings.workers + 1)

    @contextmanager
    def bounded(self, request: Request, kind: BodyKind) -> Iterator[Request]:
        """The same request, with a body that raises as soon as it passes a bound."""
        limit, setting = self._limits[kind]
        received = held = 0

        def check(size: int) -> None:
            if size > limit:
                raise TooLarge(
                    f"This request may have {limit} bytes, and it has {size} or more. "
                    f"Send less, or raise {setting}."
                )

        async def receive() -> Message:
            nonlocal received, held
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    message = await request.receive()
            except TimeoutError:
                raise BadRequest(f"The body stalled for {STALL_SECONDS} seconds.") from None
            size = len(message.get("body", b""))
            received += size
            check(received)
            if kind == "set":
                held, self._room = held + size, self._room - size
                if self._room < 0:
                    raise Overloaded("Too many large uploads are waiting. Try again shortly.")
            return message

        check(int(request.headers.get("content-length", 0)))
        try:
            yield Request(request.scope, receive)
        finally:
            self._room += held
