"""One budget for the memory that requests use, whatever the number of cores.

Memory is taken in three ways, and no combination of them can deadlock:

- `Upload` counts a request's body as it arrives. Uploads may fill a fixed share of the budget, and
  they wait only for other uploads and for reservations.
- `MemoryBudget.reserve` covers one step of work, such as decoding an image. It waits only for other
  reservations, which end without needing more.
- `MemoryBudget.hold` counts results that stay until the request ends. It never waits.
"""

import ctypes
import platform
import re
import threading
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Self

from facespan.errors import Overloaded, TooLarge
from facespan.settings import MIB

UPLOAD_SHARE = 0.3  # Of the default budget, this is one body of the largest size and 74 MiB more.
KEY_UPLOAD_SHARE = 0.235  # One key's part of that: the largest body. The rest is kept for others.
RESULT_SHARE = 0.55  # Of the default budget, this is more than 10,000 faces.
# A request's first bytes of body, and of results, are not counted. Small requests are therefore
# served while large ones wait, and the length of the queue bounds their sum.
UNCOUNTED_BYTES = MIB // 2
_IS_GLIBC = platform.libc_ver()[0] == "glibc"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'[{,."\\'))


@dataclass(eq=False)
class Upload:
    """A body on its way in."""

    expected: int
    """The most that it can grow to."""
    key_id: str
    received: int = 0


@dataclass(eq=False)
class _Results:
    size: int = -UNCOUNTED_BYTES


_results: ContextVar[_Results | None] = ContextVar("results", default=None)


class MemoryBudget:
    def __init__(self, total_bytes: int) -> None:
        self._total = total_bytes
        self._upload_limit = int(total_bytes * UPLOAD_SHARE)
        self._key_upload_limit = int(total_bytes * KEY_UPLOAD_SHARE)
        self.largest_reservation = total_bytes - self._upload_limit
        self._changed = threading.Condition()
        self._uploads: set[Upload] = set()
        self._held = 0
        self._reserved = 0
        self._reserving_threads: Counter[int] = Counter()
        self._queue: deque[object] = deque()

    @property
    def used(self) -> int:
        with self._changed:
            return sum(upload.received for upload in self._uploads) + self._held + self._reserved

    @contextmanager
    def reserve(self, nbytes: int) -> Iterator[None]:
        """Wait, in order of arrival, until `nbytes` are free, and keep them for the block.

        The block must not wait for another thread that reserves. A nested reservation is counted
        but does not wait, so the outer one should cover the peak.
        """
        if nbytes > self.largest_reservation:
            raise _too_large("One input", nbytes, self.largest_reservation)
        thread = threading.get_ident()
        with self._changed:
            if thread not in self._reserving_threads:
                self._wait_for(nbytes)
            self._reserved += nbytes
            self._reserving_threads[thread] += 1
            is_crowded = self.used > self._total / 2
        try:
            if is_crowded:  # The budget does not count what the allocator keeps.
                return_freed_memory()
            yield
        finally:
            with self._changed:
                self._reserved -= nbytes
                self._reserving_threads -= Counter([thread])
                self._changed.notify_all()

    def _wait_for(self, nbytes: int) -> None:
        def fits() -> bool:
            return self._upload_limit + self._held + self._reserved + nbytes <= self._total

        self._queue.append(turn := object())
        try:
            self._changed.wait_for(
                lambda: self._queue[0] is turn and (fits() or not self._reserved)
            )
        finally:
            self._queue.remove(turn)
            self._changed.notify_all()
        # Only results are in the way, and their requests may need this thread in order to finish.
        if self.used + nbytes > self._total:
            raise self._exhausted(nbytes)

    @contextmanager
    def request(self) -> Iterator[None]:
        """The lifetime of what is held in this context, and in copies of it on other threads."""
        token = _results.set(results := _Results())
        try:
            yield
        finally:
            _results.reset(token)
            if results.size > 0:
                with self._changed:
                    self._held -= results.size
                    self._changed.notify_all()

    def hold(self, nbytes: int) -> None:
        """Count `nbytes` until the current request ends. Outside a request this does nothing."""
        if (results := _results.get()) is None:
            return
        with self._changed:
            growth = max(results.size + nbytes, 0) - max(results.size, 0)
            if self._held + growth > self._total * RESULT_SHARE:
                raise self._exhausted(nbytes)
            results.size += nbytes
            self._held += growth

    def _exhausted(self, nbytes: int) -> Overloaded | TooLarge:
        own = max(results.size, 0) if (results := _results.get()) else 0
        if own == self._held:
            return _too_large("This request", own + nbytes, int(self._total * RESULT_SHARE))
        return Overloaded(
            "Other large requests are using the server's memory. Try again shortly.",
            cause="memory_busy",
        )

    @contextmanager
    def upload(self, expected: int, key_id: str) -> Iterator[Upload]:
        """An account for a body of at most `expected` bytes. It takes nothing until they arrive."""
        upload = Upload(min(expected, self._key_upload_limit), key_id)
        with self._changed:
            self._uploads.add(upload)
        try:
            yield upload
        finally:
            with self._changed:
                self._uploads.remove(upload)

    def try_receive(self, upload: Upload, total: int) -> bool:
        """Let the upload grow to `total` bytes, if every upload can then still be completed.

        Unlike a reservation of the whole body, this lets a slow sender take only what it has sent.
        """
        with self._changed:
            before, after = upload.received, min(total, upload.expected)
            if after > before and self._reserved and self.used + after - before > self._total:
                return False  # Results have pushed a reservation into the uploads' share.
            upload.received = after
            own = [each for each in self._uploads if each.key_id == upload.key_id]
            if _can_complete(own, self._key_upload_limit) and _can_complete(
                self._uploads, self._upload_limit
            ):
                return True
            upload.received = before
            return False


def _can_complete(uploads: Collection[Upload], limit: int) -> bool:
    """Whether they can all finish within `limit` bytes, by Dijkstra's banker's algorithm."""
    free = limit - sum(each.received for each in uploads)
    for each in sorted(uploads, key=lambda each: each.expected - each.received):
        if each.expected - each.received > free:
            return False
        free += each.received
    return True


def limit_allocator_caches() -> None:
    """Make freed memory go back to the system, without which the budget would bound nothing.

    By default glibc keeps blocks of up to 32 MiB for reuse, separately for nearly every thread.
    Smaller blocks, such as video frames, are still reused, which saves their page faults.
    """
    if _IS_GLIBC:
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 4)
        mallopt(_M_MMAP_THRESHOLD, 8 * MIB)
        mallopt(_M_TRIM_THRESHOLD, 32 * MIB)


def return_freed_memory() -> None:
    """glibc keeps freed blocks that lie between used ones, until it is asked for them."""
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)


@dataclass(frozen=True)
class JsonSize:
    """Upper bounds on what a JSON text holds, from its punctuation alone."""

    values: int
    strings: int
    containers: int
    parsing_bytes: int
    """About the most memory that parsing and validating take, beside the text itself."""

    @classmethod
    def of(cls, text: bytes) -> Self:
        marks = text.translate(None, _NOT_PUNCTUATION)  # One pass, where each count would be one.
        values = marks.count(b",") + 1
        containers = marks.count(b"[") + marks.count(b"{")
        # A number becomes an object of 32 bytes in two lists, and a whole one a float as well.
        whole_numbers = max(values - marks.count(b"."), 0)
        as_values = 44 * values + 32 * whole_numbers + 200 * containers
        # A string is copied while its base64 is decoded. One wide character quadruples it.
        has_wide_escape = b"\\" in marks and re.search(rb"\\u(?!00)", text)
        as_string = len(text) * (2.5 if text.isascii() and not has_wide_escape else 6)
        return cls(values, marks.count(b'"') // 2, containers, int(max(as_values, as_string)))


def _too_large(what: str, nbytes: int, limit: int) -> TooLarge:
    fact = (
        f"{what} may take {limit // MIB} MiB of memory to process, and this one needs "
        f"{nbytes // MIB} MiB or more."
    )
    return TooLarge.over("memory_bytes", limit, fact, "Send smaller or fewer files")
