"""The connection, and the calls that belong to no gallery."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Self, Unpack

from facespan.client.access import find_access
from facespan.client.encryption import Encryption
from facespan.client.faces import find_faces
from facespan.client.files import as_path
from facespan.client.gallery import Gallery
from facespan.client.mapper import Known, Mapper, map_faces
from facespan.client.options import Comparing
from facespan.client.rebuild import Rebuild
from facespan.client.sets import AnyPath, Set, body
from facespan.client.transport import Transport, checked, segment
from facespan.schemas.base import Crop
from facespan.schemas.galleries import GalleryInfo, GalleryList
from facespan.schemas.keys import AuditPage, Identity, KeyInfo, KeyList, NewKey, Scope
from facespan.schemas.mappers import BUILT_IN, Features, MapperInfo, MapperList
from facespan.schemas.matching import Comparison
from facespan.schemas.models import Faces, ModelInfo, ModelList

if TYPE_CHECKING:
    from facespan.client.reading import Reading


class Client:
    """A connection to a server. Safe to share between threads.

    `url` and `key` default to FACESPAN_URL and FACESPAN_KEY, and then to those of the server that
    runs on this machine's data folder. `patience` is for how many seconds a call is tried again
    while the server is overloaded.
    """

    def __init__(
        self, url: str | None = None, key: str | None = None, *, patience: float = 60
    ) -> None:
        self._api = Transport(find_access(url, key), patience)
        self.http = self._api.http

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

    def rebuild(self, gallery: str = "default") -> Rebuild:
        return Rebuild(self._api, gallery)

    def encryption(self) -> Encryption:
        return Encryption(self._api)

    def mapper(self, name: str = BUILT_IN) -> Mapper:
        return Mapper(self._api, name)

    def mappers(self) -> list[MapperInfo]:
        return self._api.ask(MapperList, "GET", "/v1/mappers").mappers

    def features(
        self,
        faces: Set,
        *,
        mapper: str | None = None,
        model: str | None = None,
        crop: Crop | None = None,
        known: Known | None = None,
        everyone: bool = False,
    ) -> Features:
        """The invariant vector of each face. Nuisances that are not `known` are estimated.

        These are for comparing by yourself. `faces` gives the vectors that a gallery takes.
        """
        return map_faces(self._api, faces, crop, known, everyone, mapper=mapper, model=model)

    def compare(self, left: Set, right: Set, **options: Unpack[Comparing]) -> Comparison:
        sets = body(left=left, right=right)
        return self._api.ask(Comparison, "POST", "/v1/compare", params=options, **sets)

    def models(self) -> list[ModelInfo]:
        """The server's embedding models, the default one first."""
        return self._api.ask(ModelList, "GET", "/v1/models").models

    def faces(
        self,
        images: Set,
        *,
        model: str | None = None,
        crop: Crop | None = None,
        everyone: bool | None = None,
        crops: bool | None = None,
        as_set: bool | None = None,
    ) -> Faces:
        """Each face's box, landmarks, quality and vector. A large input takes several requests."""
        options = {"model": model, "crop": crop, "everyone": everyone, "crops": crops}
        return find_faces(self._api, images, options | {"as_set": as_set})

    def appearances(
        self, files: Iterable[AnyPath], *, model: str | None = None
    ) -> Iterator["Reading"]:
        """The faces of each file by appearance, as they are read. A video may have any length."""
        from facespan.client.reading import AppearanceReader  # It would slow every command.

        return AppearanceReader(self._api, model).read(map(as_path, files))

    def create_key(
        self,
        name: str,
        scopes: Sequence[Scope],
        galleries: Sequence[str] | None = None,
        *,
        expires_at: datetime | None = None,
    ) -> NewKey:
        reach = None if galleries is None else [checked(gallery) for gallery in galleries]
        request = {"name": checked(name), "scopes": scopes, "galleries": reach}
        if expires_at:
            request["expires_at"] = expires_at.astimezone().isoformat()
        return self._api.ask(NewKey, "POST", "/v1/keys", json=request)

    def whoami(self) -> Identity:
        """This key's scopes and galleries."""
        return self._api.ask(Identity, "GET", "/v1/whoami")

    def keys(self) -> list[KeyInfo]:
        return self._api.ask(KeyList, "GET", "/v1/keys").keys

    def revoke_key(self, key_id: str) -> None:
        self._api.send("DELETE", f"/v1/keys/{segment(key_id)}")

    def audit(
        self, gallery: str | None = None, subject: str | None = None, before: int | None = None
    ) -> AuditPage:
        params = {"gallery": gallery, "subject": subject, "before": before}
        return self._api.ask(AuditPage, "GET", "/v1/audit", params=params)
