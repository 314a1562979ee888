"""Wait for a background job on the server."""

import time
from collections.abc import Callable
from typing import TypeVar

from facespan.schemas.encryption import EncryptionInfo
from facespan.schemas.mappers import MapperInfo
from facespan.schemas.rebuilds import RebuildInfo

Info = TypeVar("Info", EncryptionInfo, MapperInfo, RebuildInfo)
OnProgress = Callable[[float], object]

POLL_SECONDS = 0.25  # Often enough for a progress bar.


def poll(read: Callable[[], Info], on_progress: OnProgress | None) -> Info:
    """The job's state once it has ended."""
    while (info := read()).status in ("training", "running"):
        if on_progress:
            on_progress(info.progress)
        time.sleep(POLL_SECONDS)
    return info
