"""The appearances of any number of photos and videos, of any length.

An appearance is one face of a photo, or the kept faces of one track of a video. The server reads
what fits in a request. A longer video is tracked here, and only its faces are sent.
"""

import queue
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import TYPE_CHECKING

from facespan.client.batching import batches
from facespan.client.faces import BYTES_PER_REQUEST
from facespan.client.files import LazyFile
from facespan.client.transport import Transport
from facespan.errors import FacespanError, ModelsUnavailable, TooLarge, Unreadable
from facespan.schemas.models import Faces, FoundFace
from facespan.schemas.sets import Status

if TYPE_CHECKING:
    from facespan.client.recordings import Recordings

# Requests in flight, so that the server's workers never wait for an upload, and files in each.
JOBS, BATCH_FILES = 3, 32
# Batches that may be read ahead of the one that the caller waits for.
BATCHES_AHEAD = 3 * JOBS
# The server's default limit on a request. A larger file is not offered to it.
MAX_UPLOAD_BYTES = 256 * 2**20
WAKE_SECONDS = 0.5


@dataclass(frozen=True)
class Reading:
    """What a file shows. A long video gives several, each with the next of its appearances."""

    file: Path
    appearances: Sequence[Sequence[FoundFace]] = ()
    share: float = 1
    """How much of the file has been read. Only its last reading has 1."""
    status: Status = "used"
    detail: str | None = None
    """Why the file is of no use, or what part of a video could not be read."""
    may_pass: bool = False
    """The fault is not in the file's content, so another attempt may succeed."""


def failure(file: Path, error: OSError | FacespanError) -> Reading:
    if isinstance(error, OSError):
        return Reading(file, status="unreadable", detail=f"{error.strerror}.", may_pass=True)
    return Reading(file, status="unreadable", detail=error.detail, may_pass=error.status >= 500)


@dataclass
class _Batch:
    files: list[Path]
    readings: "queue.Queue[Reading | BaseException | None]" = field(
        default_factory=lambda: queue.Queue(BATCH_FILES + 1)
    )
    """None is the end."""


class AppearanceReader:
    """Puts files through one of the server's models, once. Each face comes with its `crop`."""

    def __init__(self, api: Transport, model: str | None) -> None:
        self._api, self._model = api, model
        self._recordings: Recordings | None = None
        self._closed, self._lock = threading.Event(), threading.Condition()
        self._tracking = 0
        """How many threads are tracking a video."""

    def read(
        self, files: Iterable[Path], on_wait: Callable[[], object] = lambda: None
    ) -> Generator[Reading, None, None]:
        """In the order of `files`, which are taken as they are needed. A bad file never raises.

        `on_wait` is called now and then, on the caller's thread, while no reading is ready.
        """
        ahead: deque[_Batch] = deque()
        # Its threads are daemons, so unlike an executor's they do not hold up Ctrl-C.
        with ThreadPool(JOBS) as pool:
            try:
                for batch in map(_Batch, batches(files, BATCH_FILES, BYTES_PER_REQUEST, _size)):
                    ahead.append(batch)
                    pool.apply_async(self._fill, (batch,))
                    if len(ahead) > BATCHES_AHEAD:
                        yield from _drain(ahead.popleft(), on_wait)
                while ahead:
                    yield from _drain(ahead.popleft(), on_wait)
            finally:
                self._close()

    def _close(self) -> None:
        """A thread that is still inside OpenCV or a network would abort the process as it ends."""
        with self._lock:
            self._closed.set()
            self._lock.wait_for(lambda: not self._tracking)

    def _fill(self, batch: _Batch) -> None:
        def deliver(item: Reading | BaseException | None) -> bool:
            while not self._closed.is_set():
                try:
                    batch.readings.put(item, timeout=WAKE_SECONDS)
                except queue.Full:
                    continue
                return True
            return False

        try:
            with closing(self._read(batch.files)) as readings:
                if all(map(deliver, readings)):
                    deliver(None)
        except BaseException as error:
            deliver(error)

    def _read(self, files: Sequence[Path]) -> Generator[Reading, None, None]:
        """A batch that fails is halved, down to the file at fault."""
        try:
            answer = self._ask([_content(file) for file in files], everyone=True)
        except (OSError, FacespanError) as error:
            if not _may_be_caused_by_a_file(error):
                raise
            if half := len(files) // 2:
                yield from self._read(files[:half])
                yield from self._read(files[half:])
            elif isinstance(error, TooLarge):
                yield from self._track(files[0], error)
            else:
                yield failure(files[0], error)
            return
        found: list[dict[object, list[FoundFace]]] = [defaultdict(list) for _ in files]
        for number, face in enumerate(answer.faces):
            found[face.index][number if face.track is None else face.track].append(face)
        for file, tracks, report in zip(files, found, answer.inputs, strict=True):
            yield Reading(file, list(tracks.values()), status=report.status, detail=report.detail)

    def _track(self, file: Path, refusal: TooLarge) -> Iterator[Reading]:
        with self._lock:
            if self._closed.is_set():
                return
            from facespan.client.recordings import Recordings  # Only this needs OpenCV.

            self._recordings = self._recordings or Recordings(self._embed, self._closed)
            self._tracking += 1
        try:
            yield from self._recordings.read(file)
        except (OSError, Unreadable, TooLarge, ModelsUnavailable) as error:
            is_no_video = isinstance(error, Unreadable) and error.cause == "unknown_format"
            yield failure(file, refusal if is_no_video else error)
        finally:
            with self._lock:
                self._tracking -= 1
                self._lock.notify()

    def _embed(self, chips: Sequence[bytes]) -> list[FoundFace]:
        return self._ask(chips, everyone=False).faces

    def _ask(self, contents: Sequence[bytes | LazyFile], *, everyone: bool) -> Faces:
        options = {"model": self._model, "everyone": everyone, "crops": True}
        form = [("files", ("upload", each, "application/octet-stream")) for each in contents]
        return self._api.ask(Faces, "POST", "/v1/faces", params=options, files=form)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:  # It is reported when the file is read.
        return 0


def _drain(batch: _Batch, on_wait: Callable[[], object]) -> Iterator[Reading]:
    while True:
        try:
            item = batch.readings.get(timeout=WAKE_SECONDS)
        except queue.Empty:
            on_wait()
            continue
        if item is None:
            return
        if isinstance(item, BaseException):
            raise item
        yield item


def _content(file: Path) -> bytes | LazyFile:
    if (size := file.stat().st_size) > MAX_UPLOAD_BYTES:
        raise TooLarge("The file is too large for a photo, and it is no video in a known format.")
    return LazyFile(file) if size > BYTES_PER_REQUEST else file.read_bytes()


def _may_be_caused_by_a_file(error: OSError | FacespanError) -> bool:
    return isinstance(error, OSError | TooLarge) or error.status == FacespanError.status
