"""The indexes that one process holds: loaded on first use, kept in step, evicted when unused."""

import threading
from collections import OrderedDict
from dataclasses import dataclass

from facespan.search.index import Index
from facespan.search.scan.scanner import Hit, Scanner
from facespan.settings import Settings
from facespan.store import changes
from facespan.store.changes import Bookmark, Part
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


class _Follower:
    """An index, and how far it has followed its gallery."""

    def __init__(self, gallery: Gallery) -> None:
        self.index = Index(gallery.dimension)
        self.fingerprint = gallery.fingerprint
        self.bookmark = Bookmark()
        self.state = State(version=0, subjects=0)
        self.catching_up = threading.Lock()


class Shard:
    """One part of every gallery. Without Ray, that part is the whole. Any thread may call it."""

    def __init__(self, database: Database, settings: Settings, part: Part) -> None:
        self._database, self._part = database, part
        self._budget = settings.index_memory_bytes
        self._scanner = Scanner(settings.workers)
        self._followers: OrderedDict[int, _Follower] = OrderedDict()  # Least recently used first.
        self._lock = threading.Lock()

    def nearest(self, gallery: Gallery, probe: Basis, top_k: int) -> Answer:
        follower = self._follower(gallery)
        while follower.state.version != gallery.version and not self._catch_up(follower, gallery):
            follower = self._follower(gallery, stale=follower)
        state = follower.state
        return Answer(self._scanner.nearest(follower.index.pages, probe, top_k), state)

    def drop(self, gallery_id: int) -> None:
        with self._lock:
            self._followers.pop(gallery_id, None)

    def held(self) -> dict[int, int]:
        """The bytes that each loaded gallery takes, by id."""
        with self._lock:
            return {id_: follower.index.nbytes for id_, follower in self._followers.items()}

    def close(self) -> None:
        self._scanner.close()

    def _follower(self, gallery: Gallery, stale: _Follower | None = None) -> _Follower:
        with self._lock:
            follower = self._followers.get(gallery.id)
            # The fingerprint changes with a rebuild, or when a restored database reuses the id.
            if not follower or follower is stale or follower.fingerprint != gallery.fingerprint:
                follower = self._followers[gallery.id] = _Follower(gallery)
            self._followers.move_to_end(gallery.id)
            return follower

    def _catch_up(self, follower: _Follower, gallery: Gallery) -> bool:
        """Apply what has changed. False if a restore has made the index useless."""
        with follower.catching_up:
            while follower.state.version != gallery.version:
                batch = changes.since(self._database, gallery, self._part, follower.bookmark)
                if batch is None:
                    return False
                follower.index.update(batch.bases, batch.removed)
                follower.bookmark = batch.bookmark
                self._make_room(gallery.id)
                if batch.complete:
                    follower.state = State(batch.bookmark.version, len(follower.index))
                    break
        return True

    def _make_room(self, gallery_id: int) -> None:
        """Evict other galleries until all fit the budget, or only this one is left."""
        held = self.held()
        excess = sum(held.values()) - self._budget
        for other, size in held.items():
            if excess > 0 and other != gallery_id:
                self.drop(other)
                excess -= size
