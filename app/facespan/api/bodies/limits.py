"""Bounds on the bodies of requests: each one's size, their memory, and how long they may stall."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from fastapi import Request
from starlette.types import Message, Receive

from facespan.api.shutdown import Deadline
from facespan.errors import BadRequest, TooLarge, Unavailable
from facespan.memory import UNCOUNTED_BYTES, MemoryBudget, Upload
from facespan.settings import MIB, Settings

BodyKind = Literal["small", "set", "frames", "training", "stream"]
STALL_SECONDS = 60  # A silent client would otherwise keep its slot for ever.
MAX_FRAMES_BYTES = 16 * MIB  # From a browser that has a session's token, and no key.
MEMORY_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class _Rule:
    max_bytes: int
    setting: str | None
    memory_per_byte: int
    is_per_line: bool = False


class BodyLimits:
    def __init__(self, settings: Settings, memory: MemoryBudget, deadline: Deadline) -> None:
        self._memory = memory
        self._deadline = deadline
        # JSON's escapes and indentation can make metadata several times longer on the wire.
        small = MIB + 8 * settings.max_metadata_bytes
        self._rules: dict[BodyKind, _Rule] = {
            # FastAPI parses a small body by itself, and `{},` becomes an object of 72 bytes.
            "small": _Rule(small, "max_metadata_bytes", 32),
            "set": _Rule(settings.max_request_bytes, "max_request_bytes", 1),
            "frames": _Rule(min(MAX_FRAMES_BYTES, settings.max_request_bytes), None, 1),
            "training": _Rule(settings.max_training_bytes, "max_training_bytes", 0),
            "stream": _Rule(settings.max_request_bytes, "max_request_bytes", 1, True),
        }

    @contextmanager
    def bounded(self, request: Request, kind: BodyKind) -> Iterator[Request]:
        """The same request, with a body that waits for memory and raises at a limit."""
        rule = self._rules[kind]
        stated = 0 if rule.is_per_line else int(request.headers.get("content-length", 0))
        _check_size(stated, rule)
        expected = (stated or rule.max_bytes) * rule.memory_per_byte
        with self._memory.upload(expected, request.scope["caller"].key_id) as upload:
            yield Request(request.scope, self._receiver(request.receive, rule, upload))

    def _receiver(self, receive: Receive, rule: _Rule, upload: Upload) -> Receive:
        size = 0

        async def bounded_receive() -> Message:
            nonlocal size
            try:
                async with self._deadline.timeout(STALL_SECONDS):
                    message = await receive()
                chunk = message.get("body", b"")
                line_end = chunk.rfind(b"\n") if rule.is_per_line else -1
                _check_size(size + (len(chunk) if line_end < 0 else chunk.index(b"\n")), rule)
                size = size + len(chunk) if line_end < 0 else len(chunk) - line_end - 1
                await self._count(upload, size * rule.memory_per_byte, message)
            except TimeoutError:
                if self._deadline.has_passed:
                    raise Unavailable(
                        "The server stopped before the body had arrived.", cause="stopping"
                    ) from None
                raise BadRequest(f"The body stalled for {STALL_SECONDS} seconds.") from None
            return message

        return bounded_receive

    async def _count(self, upload: Upload, nbytes: int, message: Message) -> None:
        """While this waits, the connection is not read, and so the client waits too."""
        counted = max(nbytes - UNCOUNTED_BYTES, 0)
        if not message.get("more_body"):
            upload.expected = min(upload.expected, counted)
        if counted != upload.received:
            async with self._deadline.timeout(None):
                while not self._memory.try_receive(upload, counted):
                    await asyncio.sleep(MEMORY_POLL_SECONDS)


def _check_size(size: int, rule: _Rule) -> None:
    if size > rule.max_bytes:
        what = "A line" if rule.is_per_line else "This request"
        fact = f"{what} may have {rule.max_bytes} bytes, and it has {size} or more."
        if rule.setting is None:
            raise TooLarge(f"{fact} Send less.", limit=rule.max_bytes)
        raise TooLarge.over(rule.setting, rule.max_bytes, fact, "Send less")
