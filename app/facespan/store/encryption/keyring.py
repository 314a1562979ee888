"""The keys that one process holds, and the form of an encrypted value.

A value is `MARK`, the key's id, a random nonce, and then AES-256-GCM's ciphertext and tag. Its
place (table, column and primary key) is the associated data, so it decrypts nowhere else.
"""

import base64
import hmac
import os
from collections.abc import Iterator
from contextlib import contextmanager

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pydantic import SecretStr

from facespan.errors import FacespanError, Invalid, Unavailable

SETTING = "FACESPAN_ENCRYPTION_KEY"
KEY_BYTES = 32
# No plain value starts with this. As a float32 it is a NaN, and it starts no text, picture or zip.
MARK = b"\xff\xff\xff\xff"
HEADER_END, NONCE_END = 8, 20
PLAIN = ""
"""In place of a key's id, for what is not encrypted."""


class Keyring:
    def __init__(self, setting: SecretStr | None) -> None:
        self._ciphers = {_header(key): AESGCM(key) for key in _parse(setting)}
        self.header = next(iter(self._ciphers), b"")
        """What a value starts with if it is under the first key."""
        self.ids = [_key_id(header) for header in self._ciphers]
        self.writes_with = _key_id(self.header)
        self.has_plain = True
        """False once the database is known to hold none. A plain value is then a forgery."""
        self._earlier_readers: set[object] = set()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whoever began before a conversion ended may still see plain values."""
        reader = object()
        if self.has_plain:
            self._earlier_readers.add(reader)
        try:
            yield
        finally:
            self._earlier_readers.discard(reader)

    def adopt(self, setting: SecretStr | None, has_plain: bool) -> None:
        """Also read with the keys of another process."""
        self._ciphers |= {_header(key): AESGCM(key) for key in _parse(setting)}
        self.has_plain = has_plain

    def encrypt(self, place: bytes, plain: bytes) -> bytes:
        if plain.startswith(MARK):
            raise ValueError(f"The value for {place.decode()} starts as an encrypted one does.")
        if not (self.header and plain):
            return plain
        nonce = os.urandom(NONCE_END - HEADER_END)
        return self.header + nonce + self._ciphers[self.header].encrypt(nonce, plain, place)

    def decrypt(self, place: bytes, stored: bytes) -> bytes:
        if cipher := self._ciphers.get(stored[:HEADER_END]):
            try:
                return cipher.decrypt(stored[HEADER_END:NONCE_END], stored[NONCE_END:], place)
            except (InvalidTag, ValueError):
                raise _damaged(place) from None
        if stored.startswith(MARK):
            raise self.lacking(_key_id(stored[:HEADER_END]))
        if stored and not (self.has_plain or self._earlier_readers):
            raise _damaged(place)
        return stored

    def lacking(self, key_id: str) -> Unavailable:
        held = f"has only {', '.join(self.ids)}" if self.ids else "is not set"
        return Unavailable(
            f"The database is encrypted with the key whose id is {key_id}, and {SETTING} {held}. "
            "Start the server with that key.",
            cause="encryption_key",
        )


def _damaged(place: bytes) -> FacespanError:
    return FacespanError(
        f"The stored value {place.decode()} is damaged, or was not written there by Facespan. "
        "Restore the database from a backup.",
        cause="damaged_value",
    )


def _header(key: bytes) -> bytes:
    return (MARK + hmac.digest(key, b"facespan key id", "sha256"))[:HEADER_END]


def _key_id(header: bytes) -> str:
    return header.removeprefix(MARK).hex()


def _parse(setting: SecretStr | None) -> list[bytes]:
    keys = []
    for number, text in enumerate(setting.get_secret_value().split(",") if setting else (), 1):
        try:
            key = base64.b64decode(text.strip(), altchars=b"-_", validate=True)
        except ValueError:
            key = b""
        if len(key) != KEY_BYTES:
            raise Invalid(
                f"Key {number} of {SETTING} is not {KEY_BYTES} bytes in base64. "
                f"Make one with: openssl rand -base64 {KEY_BYTES}"
            )
        keys.append(key)
    return keys
