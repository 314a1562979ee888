"""The one way to open a video for reading, on each supported version of PyAV."""

from typing import Any, BinaryIO

import av
from av.container import InputContainer

# Cameras write titles in any encoding. PyAV 18 refuses those that are not UTF-8 unless it is told
# otherwise. Later versions accept them, and have no such argument.
_ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
)


def open_container(source: str | BinaryIO, **arguments: Any) -> InputContainer:
    """`arguments` are those of `av.open`."""
    container: InputContainer = av.open(source, "r", **_ANY_METADATA, **arguments)
    return container
