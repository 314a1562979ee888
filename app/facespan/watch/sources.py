"""Where a camera's video comes from. No message repeats an address, which may hold a password."""

import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import quote

import av
from av.container import InputContainer

from facespan.errors import Invalid, Unreadable
from facespan.media.containers import open_container

PASSWORD_VARIABLE = "FACESPAN_CAMERA_PASSWORD"
URL = re.compile(r"(rtsps?|https?)://(.*)", re.IGNORECASE | re.DOTALL)
USER_WITHOUT_PASSWORD = re.compile(r"([^:/@]+)@(.*)", re.DOTALL)
DEVICE = re.compile(r"(?:/dev/video)?([0-9]+)")

# To connect, and to wait for the next packet.
TIMEOUT_SECONDS = (10, 5)
# UDP loses packets, and so smears faces. FFmpeg would study a stream for 5 s before giving a frame.
NETWORK_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}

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
    is_live: bool = False
    """A camera, which is reconnected to, as against a file or a pipe, which has an end."""
    is_file: bool = False
    format: str | None = None
    ignore: Sequence[Region] = ()

    @classmethod
    def parse(cls, camera: str, text: str) -> Self:
        if text == "-":
            return cls(camera, "pipe:0")
        if url := URL.fullmatch(text.strip()):
            return cls(camera, f"{url[1].lower()}://{_with_password(camera, url[2])}", is_live=True)
        if device := DEVICE.fullmatch(text):
            if sys.platform == "darwin":
                return cls(camera, device[1], is_live=True, format="avfoundation")
            return cls(camera, f"/dev/video{device[1]}", is_live=True, format="v4l2")
        if not os.access(text, os.R_OK) or Path(text).is_dir():
            raise Invalid(
                f"The source of the camera '{camera}' is not a readable file, an rtsp:// or "
                "http:// URL, the number of a local camera, or - for standard input."
            )
        return cls(camera, f"file:{text}", is_file=Path(text).is_file())

    @contextmanager
    def open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        """Raises Unreadable, also for a failure while the video is read."""
        try:
            with open_container(
                self.address,
                format=self.format,
                container_options=NETWORK_OPTIONS if URL.match(self.address) else None,
                timeout=TIMEOUT_SECONDS if self.is_live else None,
            ) as container:
                stream = container.streams.best("video")
                if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                    raise Unreadable("It has no video in a known codec.")
                yield container, stream
        except av.HTTPUnauthorizedError:
            raise Unreadable("It refused the user or password.", cause="wrong_password") from None
        except av.ExitError:
            raise Unreadable("It does not answer.") from None
        except av.FFmpegError as error:
            raise Unreadable(f"{error.strerror}.") from None


def _with_password(camera: str, location: str) -> str:
    """Adds the environment's password to a location that names a user and no password."""
    own = f"{PASSWORD_VARIABLE}_{re.sub('[^A-Z0-9]', '_', camera.upper())}"
    password = os.environ.get(own) or os.environ.get(PASSWORD_VARIABLE)
    if password and (parts := USER_WITHOUT_PASSWORD.fullmatch(location)):
        return f"{parts[1]}:{quote(password, safe='')}@{parts[2]}"
    return location
