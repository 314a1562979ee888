"""Find the mappers of both kinds by name."""

from functools import lru_cache

from facespan.errors import Conflict, Invalid
from facespan.invariance import file
from facespan.schemas.mappers import BUILT_IN
from facespan.spaces.invariant import InvariantEncoder, built_in
from facespan.spaces.rigs import RigFile, RigMapper
from facespan.store import mappers
from facespan.store.database import Database

CACHED_ON_PIXELS, CACHED_ON_VECTORS = 4, 32  # Each takes up to 25 MB, or about 5 MB.


class Mappers:
    """Mappers never change, so those in use stay unpacked."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._on_pixels = lru_cache(CACHED_ON_PIXELS)(self._unpack_on_pixels)
        self._on_vectors = lru_cache(CACHED_ON_VECTORS)(self._unpack_on_vectors)

    def find(self, name: str) -> InvariantEncoder | RigMapper:
        if name == BUILT_IN:
            return built_in()[0]
        with self._database.read() as connection:
            stored = mappers.get(connection, name)
        if stored.info.digest is None:
            advice = stored.info.error or "Wait until it is ready."
            raise Conflict(
                f"The mapper '{name}' has the status {stored.info.status}. {advice}",
                cause="mapper_not_ready",
                mapper=name,
            )
        unpacked = self._on_vectors if stored.info.model else self._on_pixels
        return unpacked(name, stored.id, stored.info.digest)

    def on_pixels(self, name: str | None) -> InvariantEncoder:
        if isinstance(found := self.find(name or BUILT_IN), RigMapper):
            raise Invalid(
                f"The mapper '{name}' works on a face model's vectors. It belongs to the space "
                "embedding, and cannot render.",
                cause="wrong_mapper",
            )
        return found

    def on_vectors(self, name: str) -> RigMapper:
        if isinstance(found := self.find(name), InvariantEncoder):
            raise Invalid(
                f"The mapper '{name}' works on pixels. It belongs to the space invariant, and "
                "takes no face model.",
                cause="wrong_mapper",
            )
        return found

    def _unpack_on_pixels(self, name: str, mapper_id: int, digest: str) -> InvariantEncoder:
        return InvariantEncoder(name, mapper_id, digest, file.load(self._file(mapper_id))[0])

    def _unpack_on_vectors(self, name: str, mapper_id: int, digest: str) -> RigMapper:
        return RigMapper(name, mapper_id, RigFile.load(self._file(mapper_id)))

    def _file(self, mapper_id: int) -> bytes:
        with self._database.read() as connection:
            return mappers.file(connection, mapper_id)
