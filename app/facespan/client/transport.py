"""Requests out, models or errors back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel

from facespan import errors
from facespan.schemas.base import Problem, clean_name

Answer = TypeVar("Answer", bound=BaseModel)


class Unreachable(errors.Unavailable):
    """No Facespan server answered."""

    code = "unreachable"


def segment(name: str) -> str:
    """A name as one segment of a path. It is checked first: '..' would address something else."""
    try:
        return quote(clean_name(name), safe="")
    except ValueError as error:
        raise errors.Invalid(f"{name!r} cannot be used: {error}.") from None


class Transport:
    def __init__(self, http: httpx.Client) -> None:
        self.http = http

    def ask(self, answer: type[Answer], method: str, path: str, **request: Any) -> Answer:
        return answer.model_validate_json(self.send(method, path, **request))

    def send(self, method: str, path: str, **request: Any) -> bytes:
        with self.stream(method, path, **request) as response:
            return response.read()

    @contextmanager
    def stream(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        options = request.pop("params", {})
        params = {name: value for name, value in options.items() if value is not None}
        try:
            with self.http.stream(method, path, params=params, **request) as response:
                if not response.is_success:
                    response.read()
                    raise _error(response)
                yield response
        except httpx.TransportError as error:
            raise Unreachable(f"No answer from {self.http.base_url}: {error}") from error


def _error(response: httpx.Response) -> errors.FacespanError:
    if response.headers.get("content-type") != "application/problem+json":
        return Unreachable(f"{response.url.host} answered {response.status_code}, not as Facespan.")
    problem = Problem.model_validate_json(response.content)
    kinds = {kind.code: kind for kind in errors.family()}
    kind = kinds.get(problem.code, errors.FacespanError)
    return kind(problem.detail, **problem.model_extra or {})
