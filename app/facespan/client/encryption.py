"""The calls that bring all that a server stores under its first key."""

from typing import Self

from facespan.client.jobs import OnProgress, poll
from facespan.client.transport import Transport
from facespan.errors import Conflict
from facespan.schemas.encryption import EncryptionInfo

PATH = "/v1/encryption"


class Encryption:
    def __init__(self, transport: Transport) -> None:
        self._api = transport

    def start(self) -> Self:
        self._api.send("POST", PATH)
        return self

    def wait(self, on_progress: OnProgress | None = None) -> EncryptionInfo:
        """Return once the conversion is done. `on_progress` is given the share that is."""
        info = poll(self.info, on_progress)
        if info.status == "failed":
            raise Conflict(f"The conversion is unfinished, and nothing is lost. {info.error}")
        return info

    def info(self) -> EncryptionInfo:
        return self._api.ask(EncryptionInfo, "GET", PATH)
