"""The calls on one gallery's cameras."""

from datetime import datetime

from facespan.client.transport import Transport, segment
from facespan.schemas.cameras import CameraState, CameraStates, CameraStatus


class Cameras:
    def __init__(self, transport: Transport, gallery_path: str) -> None:
        self._api = transport
        self._path = f"{gallery_path}/cameras"

    def list(self) -> list[CameraState]:
        return self._api.ask(CameraStates, "GET", self._path).cameras

    def report(
        self,
        camera: str,
        status: CameraStatus,
        *,
        last_frame_at: datetime | None = None,
        reason: str | None = None,
    ) -> CameraState:
        """Repeat it every few seconds. A camera that is not reported is soon offline."""
        seen = last_frame_at and last_frame_at.astimezone().isoformat()
        news = {"status": status, "last_frame_at": seen, "reason": reason}
        return self._api.ask(CameraState, "PUT", f"{self._path}/{segment(camera)}", json=news)

    def forget(self, camera: str) -> None:
        """Take it off the list. Its visits stay."""
        self._api.send("DELETE", f"{self._path}/{segment(camera)}")
