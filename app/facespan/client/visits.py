"""The calls on one gallery's visits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, TypedDict, Unpack

from facespan.client.batching import batches
from facespan.client.search import Searching, search_request
from facespan.client.sets import Set, body
from facespan.client.transport import Transport, checked, segment
from facespan.schemas.cameras import CameraState
from facespan.schemas.liveness import Verdict
from facespan.schemas.matching import Decision
from facespan.schemas.search import VisitSearchResult
from facespan.schemas.subjects import ErasureSummary
from facespan.schemas.visits import (
    MAX_VISIT_IDS,
    CameraList,
    PostedVisit,
    Visit,
    VisitEnrollment,
    VisitNaming,
    VisitPage,
)

PAGE_SIZE = 1000
EVENTS: dict[bytes, type[Visit | CameraState]] = {
    b"visit": Visit,
    b"camera.offline": CameraState,
    b"camera.online": CameraState,
}


class Posting(TypedDict, total=False):
    id: str | None
    ongoing: bool | None
    started_at: datetime | None
    ended_at: datetime | None
    face: Sequence[str] | None
    located: Sequence[str] | None
    origins: Sequence[str] | None
    false_match_rate: float | None
    liveness: bool | None


class Filter(TypedDict, total=False):
    id: Sequence[str] | None
    camera: str | None
    subject: str | None
    resembling: bool | None
    decision: Decision | None
    liveness: Verdict | None
    visitor: str | None
    since: datetime | None
    until: datetime | None


class Naming(TypedDict, total=False):
    linked: bool
    withdraw: bool
    force: bool


class Enrolling(Naming, total=False):
    name_visits: bool


class Visits:
    """A time with no zone is taken as this machine's local time."""

    def __init__(self, transport: Transport, gallery_path: str) -> None:
        self._api = transport
        self._path = f"{gallery_path}/visits"

    def post(self, camera: str, faces: Set, **options: Unpack[Posting]) -> PostedVisit:
        """Decide on one person's frames, and record them as a visit."""
        params = _params({"camera": checked(camera), **options})
        return self._api.ask(PostedVisit, "POST", self._path, params=params, **body(files=faces))

    def find(self, **wanted: Unpack[Filter]) -> Iterator[Visit]:
        """The latest to start comes first."""
        params = _params(wanted) | {"limit": PAGE_SIZE}
        while True:
            page = self._api.ask(VisitPage, "GET", self._path, params=params)
            yield from page.visits
            if page.next is None:
                return
            params["after"] = page.next

    def search(self, faces: "Set | None" = None, **options: Unpack[Searching]) -> VisitSearchResult:
        """Every stored visit that matches these faces, or else the `subject`."""
        path = f"{self._path}/search"
        return self._api.ask(VisitSearchResult, "POST", path, **search_request(faces, options))

    def kept_since(self, **wanted: Unpack[Filter]) -> datetime:
        """Retention may have erased such visits if they started before this time."""
        params = _params(wanted) | {"limit": 1}
        return self._api.ask(VisitPage, "GET", self._path, params=params).kept_since

    def follow(self, after: int | None = None, **wanted: Unpack[Filter]) -> Iterator[Visit]:
        """Each visit as it is recorded or changed, until the server ends the stream.

        To continue with no gap, pass the last visit's `revision` as `after`.
        """
        return (each for each in self.events(after, **wanted) if isinstance(each, Visit))

    def events(
        self, after: int | None = None, **wanted: Unpack[Filter]
    ) -> Iterator[Visit | CameraState]:
        """As `follow`, and also a camera's state whenever it goes offline or online."""
        params = _params(wanted) | {"after": after}
        with self._api.stream("GET", f"{self._path}/events", params=params) as response:
            # Not `iter_lines`, which also splits at separators that a name may hold.
            pending, kind = b"", None
            for chunk in response.iter_bytes():
                *lines, pending = (pending + chunk).split(b"\n")
                for line in lines:
                    field, _, value = line.partition(b": ")
                    if field == b"event":
                        kind = EVENTS.get(value)
                    elif field == b"data" and kind:
                        yield kind.model_validate_json(value)

    def get(self, visit_id: str) -> Visit:
        return self._api.ask(Visit, "GET", self._visit(visit_id))

    def face(self, visit_id: str) -> bytes:
        """The visit's best face, as a JPEG."""
        return self._api.send("GET", f"{self._visit(visit_id)}/face")

    def cameras(self) -> list[str]:
        return self._api.ask(CameraList, "GET", f"{self._path}/cameras").cameras

    def enroll(
        self, visit_id: str, subject: str | None = None, **options: Unpack[Enrolling]
    ) -> VisitEnrollment:
        """Teach the gallery the visit's faces, and name the visit and those linked to it."""
        params = {"subject": subject and checked(subject), **options}
        path = f"{self._visit(visit_id)}/enroll"
        return self._api.ask(VisitEnrollment, "POST", path, params=params)

    def name(self, visit_id: str, subject: str | None, **options: Unpack[Naming]) -> VisitNaming:
        """Set, correct or remove the name of a visit and of those linked to it."""
        change = {"subject": subject and checked(subject), **options}
        return self._api.ask(VisitNaming, "PATCH", self._visit(visit_id), json=change)

    def erase(self, visit_id: str, *, force: bool = False) -> str:
        """Returns the receipt."""
        return self._api.erase(self._visit(visit_id), params={"force": force})

    def erase_many(self, visit_ids: Iterable[str], *, force: bool = False) -> int:
        """Returns how many there were."""
        path = f"{self._path}/erase"
        requests = ({"visits": ids, "force": force} for ids in batches(visit_ids, MAX_VISIT_IDS))
        return sum(
            self._api.ask(ErasureSummary, "POST", path, json=each).erased for each in requests
        )

    def _visit(self, visit_id: str) -> str:
        return f"{self._path}/{segment(visit_id)}"


def _params(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value.astimezone().isoformat() if isinstance(value, datetime) else value
        for name, value in options.items()
    }
