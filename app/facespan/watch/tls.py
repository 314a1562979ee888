"""Which certificate a camera or a broker must show."""

import socket
import ssl
from functools import cached_property
from pathlib import Path
from typing import Any

import certifi

from facespan.errors import Invalid

TIMEOUT_SECONDS = 10


class Trust:
    """The system's authorities, or only what is in `file`: an authority, or the peer's own
    certificate. `option` is how a user gives that file."""

    def __init__(self, option: str, file: Path | None = None) -> None:
        self._option, self._is_own_file = option, file is not None
        # The FFmpeg in PyAV looks for authorities only where Red Hat keeps them.
        self.file = str(file or ssl.get_default_verify_paths().cafile or certifi.where())

    @cached_property
    def context(self) -> ssl.SSLContext:
        return self._new_context()

    def verify(self, host: str, port: int) -> str:
        """Makes `context` ready for this peer, and returns the name to expect in its certificate.

        It raises an OSError that `describe` explains. FFmpeg would not say what is wrong.
        """
        pinned_name = self._pinned_name(host, port) if self._is_own_file else None
        self.context.check_hostname = pinned_name is None
        connect(host, port, self.context).close()
        return pinned_name or host

    def _new_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        try:
            context.load_verify_locations(self.file)
        except OSError:
            raise Invalid(f"{self._option} takes a file with a certificate, as PEM.") from None
        return context

    def _pinned_name(self, host: str, port: int) -> str | None:
        """The name in the peer's certificate, if that very certificate is trusted.

        The host need not match it then. A camera makes its certificate before it has an address.
        """
        context = self._new_context()
        context.check_hostname = False
        with connect(host, port, context) as peer:
            assert isinstance(peer, ssl.SSLSocket)
            shown = ssl.DER_cert_to_PEM_cert(peer.getpeercert(binary_form=True) or b"")
            fields: Any = peer.getpeercert()
        if "".join(shown.split()) not in "".join(Path(self.file).read_text("latin-1").split()):
            return None
        names = [name for _, name in fields.get("subjectAltName", [])]
        names += [name for part in fields["subject"] for kind, name in part if kind == "commonName"]
        return next(iter(names), host)

    def describe(self, error: BaseException) -> str:
        """Why a connection failed, with the remedy if it was the certificate."""
        while cause := error.__cause__ or error.__context__:
            error = cause
        if isinstance(error, ssl.SSLCertVerificationError):
            return (
                f"Its certificate is not trusted ({error.verify_message.rstrip('.')}). "
                f"Save the certificate, and give the file as {self._option}."
            )
        if isinstance(error, TimeoutError):
            return "It does not answer."
        return f"{getattr(error, 'strerror', None) or 'The connection failed'}."


def connect(host: str, port: int, context: ssl.SSLContext | None) -> socket.socket:
    plain = socket.create_connection((host, port), TIMEOUT_SECONDS)
    return context.wrap_socket(plain, server_hostname=host) if context else plain
