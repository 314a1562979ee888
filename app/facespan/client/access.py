"""Which server to call, and with which key."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from facespan.data_folder import ADMIN_KEY_FILE, URL_FILE, client_folder
from facespan.errors import Invalid, Unauthorized, Unavailable

DEFAULT_URL = "http://127.0.0.1:8000"


class NoServer(Unavailable):
    """No server was named, and none runs on this machine's data folder."""

    code = "no_server"


@dataclass(frozen=True)
class Access:
    url: httpx.URL
    key: str = field(repr=False)
    is_local: bool
    """The server is on this machine."""


def find_access(url: str | None = None, key: str | None = None) -> Access:
    """What is not given comes from FACESPAN_URL and FACESPAN_KEY, or else the data folder."""
    url = url or os.environ.get("FACESPAN_URL")
    key = key or os.environ.get("FACESPAN_KEY")
    if url and key:
        address = _parse(url)
        return Access(address, clean_key(key), _is_loopback(address))

    folder = client_folder()
    admin_key = os.environ.get("FACESPAN_ADMIN_KEY")
    advertised = _read(folder / URL_FILE)
    # A server on Postgres may have no data folder to leave its URL in.
    if not (url := url or advertised or (DEFAULT_URL if key or admin_key else None)):
        raise NoServer(
            f"No server is running on the data folder {folder} (FACESPAN_DATA). Start one with "
            "`facespan serve`, or set FACESPAN_URL and FACESPAN_KEY."
        )
    address = _parse(url)
    is_advertised = bool(advertised) and _socket(address) == _socket(_parse(advertised))
    is_local = is_advertised or _is_loopback(address)
    if not key and is_local:
        key = admin_key
    if not key and is_advertised:
        key = _read(folder / ADMIN_KEY_FILE)
    if not key:
        raise Unauthorized(
            f"Set FACESPAN_KEY to a key for {address.netloc.decode()}. An admin key in {folder} "
            "is sent only to the server that runs on that folder."
        )
    return Access(address, clean_key(key), is_local)


def _read(file: Path) -> str:
    return file.read_text().strip() if file.exists() else ""


def _parse(url: str) -> httpx.URL:
    rule = "The server's URL (FACESPAN_URL) must look like http://HOST:PORT"
    try:
        address = httpx.URL(url.strip()).copy_with(fragment=None)  # A console link has one.
    except httpx.InvalidURL as error:
        raise Invalid(f"{rule}. {error}.") from None
    if address.scheme not in ("http", "https") or not address.host:
        raise Invalid(f"{rule}, not {str(address)!r}.")
    return address


def clean_key(key: str) -> str:
    """Checked here, because the HTTP library's complaint would quote the key."""
    key = key.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise Unauthorized("A key is one line of ASCII. Copy it again.")
    return key


def _socket(url: httpx.URL) -> tuple[str, int | None]:
    return "127.0.0.1" if url.host == "localhost" else url.host, url.port


def _is_loopback(url: httpx.URL) -> bool:
    try:
        return ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"
