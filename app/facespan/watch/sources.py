"""Where a camera's video comes from. No message repeats an address, which may hold a password."""

import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import av
import httpx

from facespan.errors import Invalid, Unreadable
from facespan.media.containers import open_container
from facespan.watch.feed import Feed, Kind
from facespan.watch.rtsp import TIMEOUT_SECONDS, RtspCamera
from facespan.watch.tls import Trust
from facespan.watch.web import WebCamera

PASSWORD_VARIABLE = "FACESPAN_CAMERA_PASSWORD"
URL = re.compile(r"(rtsps?|https?)://(.*)", re.IGNORECASE | re.DOTALL)
USER_WITHOUT_PASSWORD = re.compile(r"([^:/@]+)@(.*)", re.DOTALL)
DEVICE = re.compile(r"(?:/dev/video)?([0-9]+)")
# FFmpeg asks for 29.97 frames a second by default, and a Mac's camera offers exactly 30.
MAC_CAMERA = {"format": "avfoundation", "container_options": {"framerate": "30"}}

Region = tuple[int, int, int, int]
"""x, y, width and height, in the pixels of the picture as it is shown."""


def slug(name: str) -> str:
    """A name in letters, digits, `_` and `-`. A checksum keeps apart names that lose letters."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return plain if plain == name.replace(" ", "_") else f"{plain}_{zlib.crc32(name.encode()):08x}"


@dataclass(frozen=True)
class Source:
    camera: str
    address: str = field(repr=False)
    connect: Callable[[], AbstractContextManager[Feed]] = field(repr=False)
    is_live: bool = False
    """A camera, which is reconnected to, as against a file or a pipe, which has an end."""
    is_file: bool = False
    ignore: Sequence[Region] = ()

    @classmethod
    def parse(cls, camera: str, text: str, certificate: Path | None = None) -> Self:
        if certificate and not text.strip().lower().startswith(("rtsps:", "https:")):
            raise Invalid(f"--certificate needs an rtsps:// or https:// URL for '{camera}'.")
        if text == "-":
            return cls(camera, "pipe:0", partial(_open_local, "pipe:0", "recording"))
        if url := URL.fullmatch(text.strip()):
            address = f"{url[1].lower()}://{_with_password(camera, url[2])}"
            kind = RtspCamera if address.startswith("rtsp") else WebCamera
            try:
                remote = kind(address, Trust("--certificate", certificate))
            except (ValueError, httpx.InvalidURL):
                raise Invalid(
                    f"The URL of the camera '{camera}' is not valid. "
                    f"If it holds a password, move that to {PASSWORD_VARIABLE}."
                ) from None
            return cls(camera, address, remote.open, is_live=True)
        if device := DEVICE.fullmatch(text):
            is_mac = sys.platform == "darwin"
            address = device[1] if is_mac else f"/dev/video{device[1]}"
            driver = MAC_CAMERA if is_mac else {"format": "v4l2"}
            connect = partial(_open_local, address, "stream", timeout=TIMEOUT_SECONDS, **driver)
            return cls(camera, address, connect, is_live=True)
        if not os.access(text, os.R_OK) or Path(text).is_dir():
            raise Invalid(
                f"The source of the camera '{camera}' is not a readable file, an rtsp:// or "
                "http:// URL, the number of a local camera, or - for standard input."
            )
        connect = partial(_open_local, f"file:{text}", "recording")
        return cls(camera, text, connect, is_file=Path(text).is_file())

    @contextmanager
    def open(self) -> Iterator[Feed]:
        """Raises Unreadable, also for a failure while the video is read."""
        try:
            with self.connect() as feed:
                yield feed
        except av.ExitError:
            raise Unreadable("It does not answer.") from None
        except av.FFmpegError as error:
            raise Unreadable(f"{error.strerror}.") from None


@contextmanager
def _open_local(address: str, kind: Kind, **arguments: Any) -> Iterator[Feed]:
    with open_container(address, **arguments) as container:
        yield Feed.of(container, kind)


def _with_password(camera: str, location: str) -> str:
    """Adds the environment's password to a location that names a user and no password."""
    own = f"{PASSWORD_VARIABLE}_{re.sub('[^A-Z0-9]', '_', camera.upper())}"
    password = os.environ.get(own) or os.environ.get(PASSWORD_VARIABLE)
    if password and (parts := USER_WITHOUT_PASSWORD.fullmatch(location)):
        return f"{parts[1]}:{quote(password, safe='')}@{parts[2]}"
    return location
