"""The calls that move a gallery to another embedding model."""

from typing import Self

from facespan.client.jobs import OnProgress, poll
from facespan.client.transport import Transport, segment
from facespan.errors import Conflict
from facespan.schemas.rebuilds import RebuildInfo


class RebuildFailed(Conflict):
    """The rebuild stopped, and the gallery still has its old model."""

    code = "rebuild_failed"


class Rebuild:
    def __init__(self, transport: Transport, gallery: str) -> None:
        self._api = transport
        self._path = f"/v1/galleries/{segment(gallery)}/rebuild"

    def start(self, model: str) -> Self:
        self._api.send("POST", self._path, json={"model": model})
        return self

    def wait(self, on_progress: OnProgress | None = None) -> RebuildInfo:
        """Return once the gallery has switched. `on_progress` is given the share that is done."""
        info = poll(self.info, on_progress)
        if info.status == "failed":
            raise RebuildFailed(f"The rebuild failed, and the gallery is unchanged. {info.error}")
        return info

    def info(self) -> RebuildInfo:
        return self._api.ask(RebuildInfo, "GET", self._path)

    def cancel(self) -> None:
        self._api.send("DELETE", self._path)
