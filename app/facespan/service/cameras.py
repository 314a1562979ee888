"""Whether each camera gives pictures, by the reports of whoever watches it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from facespan.errors import Conflict, DatabaseUnavailable, NotFound
from facespan.schemas.cameras import (
    SILENCE_SECONDS,
    CameraReport,
    CameraState,
    CameraStates,
    CameraStatus,
)
from facespan.service.context import Service
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import cameras, keys
from facespan.store.cameras import StoredCamera
from facespan.store.visits.rows import now, to_datetime, to_microseconds

MAX_CAMERAS = 100  # For each key, in one gallery.
SILENT = "Nothing reports on it. `watch` has died, or cannot reach the server."


def report(gallery: OpenGallery, name: str, news: CameraReport) -> CameraState:
    with gallery.write(subjects=False) as state:
        before = cameras.find(state.connection, state.gallery, name)
        if before is None or before.key_id != state.caller.key_id:
            _check_claim(state, before)
        at, before = now(), before and _as_of_now(before)
        seen = to_microseconds(news.last_frame_at) if news.last_frame_at else None
        camera = StoredCamera(
            name,
            state.caller.key_id,
            news.status,
            since=before.since if before and before.status == news.status else at,
            reported_at=at,
            last_frame_at=min(seen, at) if seen else before.last_frame_at if before else None,
            reason=news.reason if news.status == "offline" else None,
        )
        cameras.save(state.connection, state.gallery, camera)
    return _describe(camera)


def _check_claim(state: Transaction, held: StoredCamera | None) -> None:
    """A camera stays its key's while it is silent too, or another key could hide its death."""
    caller = state.caller
    may_forget = caller.may("visits") and caller.may("enroll")
    if held and not may_forget:
        valid = {"admin", *(key.id for key in keys.list_all(state.connection))}
        if held.key_id in valid:
            raise Conflict(
                "Another key reports this camera. Revoke that key, or forget the camera first.",
                cause="camera_taken",
            )
    owners = [each.key_id for each in cameras.of_gallery(state.connection, state.gallery)]
    if owners.count(caller.key_id) >= MAX_CAMERAS:
        raise Conflict(
            f"A key can report {MAX_CAMERAS} cameras of a gallery. Use another key for more.",
            cause="too_many_cameras",
        )


def list_states(gallery: OpenGallery) -> CameraStates:
    with gallery.read() as state:
        found = cameras.of_gallery(state.connection, state.gallery)
    return CameraStates(cameras=[_describe(_as_of_now(camera)) for camera in found])


def forget(gallery: OpenGallery, name: str) -> None:
    gallery.caller.require("enroll")
    with gallery.write(subjects=False) as state:
        if not cameras.delete(state.connection, state.gallery, name):
            raise NotFound(f"No camera '{name}' has been reported.", cause="camera_not_found")
        state.audit("forget_camera")


class Changes:
    """For one event stream. It compares statuses, since nothing is written when `watch` dies."""

    def __init__(self, camera: str | None, after: int | None) -> None:
        """`after` is a visit's revision, which is also a time."""
        self._camera = camera
        self._start = to_datetime(now() if after is None else after)
        self._statuses: dict[str, CameraStatus] = {}

    def take(self, gallery: OpenGallery) -> list[CameraState]:
        states = list_states(gallery).cameras
        before, self._statuses = self._statuses, {each.camera: each.status for each in states}

        def is_news(state: CameraState) -> bool:
            known = before.get(state.camera)
            return state.status != known if known else state.since > self._start

        return [each for each in states if self._camera in (None, each.camera) and is_news(each)]


@dataclass(frozen=True)
class Metrics(Collector):
    """From the database, so every replica gives the same."""

    service: Service

    def collect(self) -> Iterator[GaugeMetricFamily]:
        online = GaugeMetricFamily(
            "facespan_camera_online", "1 while pictures arrive", labels=["gallery", "camera"]
        )
        with suppress(DatabaseUnavailable), self.service.database.read() as connection:
            for gallery, camera in cameras.of_all_galleries(connection):
                online.add_metric([gallery, camera.name], _as_of_now(camera).status == "online")
        yield online


def _as_of_now(camera: StoredCamera) -> StoredCamera:
    expiry = camera.reported_at + SILENCE_SECONDS * 10**6
    if camera.status == "online" and now() > expiry:
        return replace(camera, status="offline", since=expiry, reason=SILENT)
    return camera


def _describe(camera: StoredCamera) -> CameraState:
    return CameraState(
        camera=camera.name,
        status=camera.status,
        since=to_datetime(camera.since),
        last_frame_at=to_datetime(camera.last_frame_at) if camera.last_frame_at else None,
        reason=camera.reason,
    )
