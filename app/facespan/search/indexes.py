"""The nearest subjects of a gallery, from this process's memory or from shards on Ray."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from facespan.errors import Invalid
from facespan.search.scan.scanner import Hit
from facespan.search.shard import Shard
from facespan.settings import Settings
from facespan.store.changes import Part
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.subspace.basis import Basis

if TYPE_CHECKING:
    from facespan.search.cluster import Cluster

__all__ = ["Hit", "Indexes"]


class Indexes:
    """Any thread may call it."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._source: Shard | Cluster
        if settings.ray_address:
            self._source = _join_cluster(database, settings)
        else:
            self._source = Shard(database, settings, Part())

    def nearest(self, gallery: Gallery, probe: Basis, top_k: int) -> list[Hit]:
        """Smallest angle first, ties by id, in the gallery at `gallery.version` or later."""
        answer = self._source.nearest(gallery, probe, top_k)
        if answer.state.version == gallery.version and answer.state.subjects != gallery.searchable:
            # The index was loaded in the middle of a restore, before the subjects were back.
            self._source.drop(gallery.id)
            answer = self._source.nearest(gallery, probe, top_k)
        return answer.hits

    def drop(self, gallery_id: int) -> None:
        """Free the memory of a gallery."""
        self._source.drop(gallery_id)

    def held(self) -> dict[int, int]:
        """The bytes that each loaded gallery takes, by id."""
        return self._source.held()

    def close(self) -> None:
        self._source.close()


def _join_cluster(database: Database, settings: Settings) -> "Cluster":
    if not find_spec("ray"):
        raise Invalid("FACESPAN_RAY_ADDRESS is set, but Ray is missing. Install facespan[ray].")
    from facespan.search.cluster import Cluster

    return Cluster(database, settings)
