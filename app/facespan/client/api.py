"""The connection, and the calls that belong to no gallery."""

from collections.abc import Sequence
from typing import Self, Unpack

import httpx

from facespan.client.gallery import Gallery, SpaceOptions, Threshold
from facespan.client.sets import Set, body
from facespan.client.transport import Transport, segment
from facespan.schemas.galleries import GalleryInfo, GalleryList
from facespan.schemas.keys import AuditPage, KeyInfo, KeyList, NewKey, Scope
from facespan.schemas.matching import Comparison

TIMEOUT = httpx.Timeout(600, connect=5)  # Ten minutes of video take a while to look through.


class Comparing(SpaceOptions, Threshold, total=False):
    pictures: bool


class Client:
    """Safe to share between threads."""

    def __init__(self, url: str, key: str) -> None:
        headers = {"authorization": f"Bearer {key}"}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT)
        self._api = Transport(self.http)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.http.close()

    def gallery(self, name: str = "default") -> Gallery:
        return Gallery(self._api, name)

    def galleries(self) -> list[GalleryInfo]:
        return self._api.ask(GalleryList, "GET", "/v1/galleries").galleries

    def compare(self, left: Set, right: Set, **options: Unpack[Comparing]) -> Comparison:
        sets = body(left=left, right=right)
        return self._api.ask(Comparison, "POST", "/v1/compare", params=options, **sets)

    def create_key(
        self, name: str, scopes: Sequence[Scope], galleries: Sequence[str] | None = None
    ) -> NewKey:
        request = {"name": name, "scopes": scopes, "galleries": galleries}
        return self._api.ask(NewKey, "POST", "/v1/keys", json=request)

    def keys(self) -> list[KeyInfo]:
        return self._api.ask(KeyList, "GET", "/v1/keys").keys

    def revoke_key(self, key_id: str) -> None:
        self._api.send("DELETE", f"/v1/keys/{segment(key_id)}")

    def audit(
        self, gallery: str | None = None, subject: str | None = None, before: int | None = None
    ) -> AuditPage:
        params = {"gallery": gallery, "subject": subject, "before": before}
        return self._api.ask(AuditPage, "GET", "/v1/audit", params=params)
