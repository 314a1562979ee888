"""A session's browser, without the page."""

from dataclasses import dataclass

import httpx

from facespan.client import Client


@dataclass(frozen=True)
class Browser:
    client: Client
    """Its connection is used, but not its key."""
    token: str

    def prompt(self) -> httpx.Response:
        return self._request("GET", "/v1/session")

    def send(self, *frames: bytes) -> httpx.Response:
        return self._request("POST", "/v1/session/frames", files=[("files", it) for it in frames])

    def follow(self, person) -> httpx.Response:
        """Do what each step asks until the session is over, and give the last answer."""
        answer = self.prompt()
        while step := answer.raise_for_status().json()["step"]:
            answer = self.send(person.frame(step))
        return answer

    def _request(self, method: str, path: str, **request) -> httpx.Response:
        headers = {"authorization": f"Bearer {self.token}"}
        return self.client.http.request(method, path, headers=headers, **request)
