"""The indexes that one process holds: loaded on first use, updated, evicted when unused."""

import threading
from collections import OrderedDict
from dataclasses import dataclass

from facespan.search.index import Index
from facespan.search.scan.scanner import Hit, Scanner
from facespan.settings import Settings
from facespan.store import changes
from facespan.store.changes import Cursor, Part
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.subspace.basis import Basis


@dataclass(frozen=True)
class State:
    """The gallery's version when an index last caught up, and how many subjects it then held."""

    version: int
    subjects: int


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]
    state: State


class _LoadedIndex:
    """An index, and how much of its gallery's history it has applied."""

    def __init__(self, gallery: Gallery) -> None:
        self.index = Index(gallery.dimension)
        self.fingerprint = gallery.fingerprint
        self.cursor = Cursor()
        self.state = State(version=0, subjects=0)
        self.catching_up = threading.Lock()

    def is_at(self, version: int) -> bool:
        """False also after a catch-up that stopped halfway, which a restore may have undone."""
        return self.state.version == self.cursor.version == version


class Shard:
    """One part of every gallery. Without Ray, that part is the whole. Any thread may call it."""

    def __init__(self, database: Database, settings: Settings, part: Part) -> None:
        self._database, self._part = database, part
        self._budget = settings.index_memory_bytes
        self._scanner = Scanner(settings.workers)
        self._loaded: OrderedDict[int, _LoadedIndex] = OrderedDict()  # Least recently used first.
        self._lock = threading.Lock()

    def nearest(self, gallery: Gallery, probe: Basis, top_k: int) -> Answer:
        loaded = self._index_for(gallery)
        while not loaded.is_at(gallery.version) and not self._catch_up(loaded, gallery):
            loaded = self._index_for(gallery, stale=loaded)
        state = loaded.state
        return Answer(self._scanner.nearest(loaded.index.pages, probe, top_k), state)

    def drop(self, gallery_id: int) -> None:
        with self._lock:
            self._loaded.pop(gallery_id, None)

    def held(self) -> dict[int, int]:
        """The bytes that each loaded gallery takes, by id."""
        with self._lock:
            return {id_: loaded.index.nbytes for id_, loaded in self._loaded.items()}

    def close(self) -> None:
        self._scanner.close()

    def _index_for(self, gallery: Gallery, stale: _LoadedIndex | None = None) -> _LoadedIndex:
        with self._lock:
            loaded = self._loaded.get(gallery.id)
            # The fingerprint changes with a rebuild, or when a restored database reuses the id.
            if not loaded or loaded is stale or loaded.fingerprint != gallery.fingerprint:
                loaded = self._loaded[gallery.id] = _LoadedIndex(gallery)
            self._loaded.move_to_end(gallery.id)
            return loaded

    def _catch_up(self, loaded: _LoadedIndex, gallery: Gallery) -> bool:
        """Apply what has changed. False if a restore has made the index useless."""
        with loaded.catching_up:
            while not loaded.is_at(gallery.version):
                batch = changes.since(self._database, gallery, self._part, loaded.cursor)
                if batch is None:
                    return False
                loaded.index.update(batch.bases, batch.removed)
                loaded.cursor = batch.cursor
                self._evict_others(gallery.id)
                if batch.complete:
                    loaded.state = State(batch.cursor.version, len(loaded.index))
                    break
        return True

    def _evict_others(self, gallery_id: int) -> None:
        """Evict other galleries until all fit the budget, or only this one is left."""
        held = self.held()
        excess = sum(held.values()) - self._budget
        for other, size in held.items():
            if excess > 0 and other != gallery_id:
                self.drop(other)
                excess -= size
