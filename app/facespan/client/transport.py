"""Requests out, models or errors back."""

import random
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from facespan import errors
from facespan.client.access import Access
from facespan.client.files import CHUNK_BYTES
from facespan.schemas.base import Problem, clean_name
from facespan.schemas.erasures import RECEIPT_HEADER

Answer = TypeVar("Answer", bound=BaseModel)

TIMEOUT = httpx.Timeout(600, connect=5)  # Ten minutes of video take a while to look through.


class Unreachable(errors.Unavailable):
    """No Facespan server answered."""

    code = "unreachable"


def segment(name: str) -> str:
    """A name as one segment of a path. It is checked first: '..' would address something else."""
    return quote(checked(name), safe="")


def checked(name: str) -> str:
    try:
        name.encode()
        return clean_name(name)
    except UnicodeEncodeError:
        raise errors.Invalid(f"{name!r} cannot be used: it is not UTF-8. Rename it.") from None
    except ValueError as error:
        raise errors.Invalid(f"{name!r} cannot be used: {error}.") from None


class Transport:
    def __init__(self, access: Access, patience: float) -> None:
        self._patience = patience
        # Loading the certificates takes longer than most calls. An empty context trusts no one.
        verify = access.url.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.http = httpx.Client(
            base_url=access.url,
            headers={"authorization": f"Bearer {access.key}"},
            timeout=TIMEOUT,
            verify=verify,
            # Given a transport, httpx ignores the environment's proxies, which would see the key.
            transport=httpx.HTTPTransport(verify=verify) if access.is_local else None,
        )

    def ask(self, answer: type[Answer], method: str, path: str, **request: Any) -> Answer:
        return self._parse(answer, self.send(method, path, **request))

    def send(self, method: str, path: str, **request: Any) -> bytes:
        with self.stream(method, path, **request) as response:
            return response.read()

    def erase(self, path: str, **request: Any) -> str:
        """Returns the receipt."""
        with self.stream("DELETE", path, **request) as response:
            response.read()
            return str(response.headers.get(RECEIPT_HEADER, ""))

    @contextmanager
    def stream(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        """The successful response. Only `overloaded` is tried again, since it changed nothing."""
        options = request.pop("params", {})
        params = {name: value for name, value in options.items() if value is not None}
        can_repeat = not isinstance(request.get("content"), Iterator)
        deadline = time.monotonic() + (self._patience if can_repeat else 0)
        try:
            while True:
                prepared = self.http.build_request(method, path, params=params, **request)
                if "files" in request:
                    prepared.stream = _Joined(prepared.stream)
                with closing(self.http.send(prepared, stream=True)) as response:
                    if response.is_success:
                        yield response
                        return
                    error = self._error(response)
                pause = _pause(response)
                if not isinstance(error, errors.Overloaded) or time.monotonic() + pause > deadline:
                    raise error
                time.sleep(pause)
        except httpx.ConnectError as cause:
            advice = "Is `facespan serve` running, and is FACESPAN_URL right?"
            raise Unreachable(f"Cannot connect to {self._server}: {cause}. {advice}") from cause
        except httpx.RequestError as cause:
            raise Unreachable(f"The connection to {self._server} failed: {cause}") from cause

    @property
    def _server(self) -> str:
        return self.http.base_url.netloc.decode()

    def _parse(self, answer: type[Answer], content: bytes) -> Answer:
        try:
            return answer.model_validate_json(content)
        except ValidationError as cause:
            raise Unreachable(f"{self._server} answered, but not as Facespan does.") from cause

    def _error(self, response: httpx.Response) -> errors.FacespanError:
        content = response.read()
        if response.headers.get("content-type") != "application/problem+json":
            # Most likely a proxy, which has a limit of its own on uploads.
            kind = errors.TooLarge if response.status_code == 413 else Unreachable
            status = f"{response.status_code} {response.reason_phrase}"
            return kind(f"{self._server} answered {status}, but not as Facespan does.")
        problem = self._parse(Problem, content)
        kinds = {each.code: each for each in errors.family()}
        extra = problem.model_dump(
            exclude={"type", "title", "status", "code", "detail"}, exclude_unset=True
        )
        return kinds.get(problem.code, errors.FacespanError)(problem.detail, **extra)


class _Joined(httpx.SyncByteStream):
    """httpx sends a form in three pieces for each file, and each piece costs both sides a call."""

    def __init__(self, pieces: Any) -> None:
        self._pieces = pieces

    def __iter__(self) -> Iterator[bytes]:
        waiting = bytearray()
        for piece in self._pieces:
            waiting += piece
            if len(waiting) >= CHUNK_BYTES:
                yield bytes(waiting)
                waiting.clear()
        yield bytes(waiting)


def _pause(response: httpx.Response) -> float:
    """Retry-After and a random part, so that callers refused together do not return together."""
    seconds = response.headers.get("retry-after", "")
    return (int(seconds) if seconds.isdecimal() else 1) * random.uniform(1, 1.5)
