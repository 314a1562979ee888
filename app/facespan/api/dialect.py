"""How a family of routes takes its key and reports its errors."""

from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Response
from starlette.datastructures import Headers

from facespan.api import problems
from facespan.errors import FacespanError, Unauthorized


@dataclass(frozen=True)
class Dialect:
    prefix: str
    """It applies to every path that starts with this, including those that have no route."""
    read_key: Callable[[Headers], str]
    """Raises `Unauthorized` if the request has no key."""
    render_error: Callable[[FacespanError], Response]


def _bearer_key(headers: Headers) -> str:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (secret := secret.strip()):
        raise Unauthorized("The request has no key.", cause="key_missing")
    return secret


NATIVE = Dialect("/", _bearer_key, problems.render)
