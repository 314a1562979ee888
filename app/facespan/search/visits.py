"""The bases of a gallery's visits in this process's memory, kept in step with the database."""

import random
import threading
from collections import OrderedDict
from operator import attrgetter

import sqlalchemy as sa

from facespan.decisions.cohort import COHORT
from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.searching import model_of_mixed
from facespan.decisions.statistics import ScoreStatistics
from facespan.search.index import Index
from facespan.search.scan.scanner import Scanner
from facespan.settings import Settings
from facespan.store import galleries
from facespan.store.changes import BATCH_VALUES
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.store.visits import bases
from facespan.subspace.basis import Basis

# The cohort is drawn anew once this share of the visits is new or changed.
COHORT_AGE = 0.2
# A rebuild or another mapper changes every basis, and a restored database may reuse an id.
_MADE_BY = attrgetter("name", "fingerprint", "mapped_by")


class VisitIndex:
    """One gallery's visits, by their numbers. Any thread may call it.

    New and changed visits come in the order of their revisions. Erasure and expiry leave no
    revision, so after any of them the index checks which visits still have vectors.
    """

    def __init__(self, database: Database, scanner: Scanner, gallery: Gallery) -> None:
        self._database, self._scanner, self.gallery = database, scanner, gallery
        self._index = Index(gallery.dimension)
        self._lock = threading.Lock()
        self._revision, self._removed_at = 0, gallery.visits_removed_at
        self._version = gallery.version
        self._numbers: set[int] = set()
        self._unusable: set[int] = set()
        """Those of `_numbers` whose vectors are another model's."""
        self._cohort: list[int] = []
        self._model: ImpostorModel | None = None
        self._new_since_cohort = 0

    def __len__(self) -> int:
        return len(self._index)

    @property
    def of_other_models(self) -> int:
        return len(self._unusable)

    @property
    def nbytes(self) -> int:
        return self._index.nbytes

    def nearest(self, probe: Basis, top_k: int) -> list[int]:
        return [hit.subject_id for hit in self._scanner.nearest(self._index.pages, probe, top_k)]

    def model(self, statistics: ScoreStatistics) -> ImpostorModel:
        with self._lock:
            is_old = self._new_since_cohort > COHORT_AGE * len(self)
            if not self._model or is_old or not self._numbers.issuperset(self._cohort):
                usable = sorted(self._numbers - self._unusable)
                self._cohort = random.Random(0).sample(usable, min(COHORT, len(usable)))
                with self._database.read() as connection:
                    found = bases.subspaces(connection, self.gallery, self._cohort)
                members = (found[number] for number in self._cohort if number in found)
                self._model, self._new_since_cohort = model_of_mixed(statistics, members), 0
            return self._model

    def catch_up(self, gallery: Gallery) -> None:
        with self._lock:
            # A rebuild gives visits new vectors without new revisions.
            if self._unusable and gallery.version != self._version:
                self._revision = 0
            self._version, is_current = gallery.version, False
            while not is_current:
                with self._database.snapshot() as connection:
                    self.gallery = galleries.reload(connection, gallery)
                    is_current = self._read_changes(connection) and self._drop_gone(connection)

    def _read_changes(self, connection: sa.Connection) -> bool:
        """Apply one batch. True if it was the last."""
        limit = max(1, BATCH_VALUES // self.gallery.dimension)
        changed = bases.since(connection, self.gallery, self._revision, limit)
        if changed:
            usable = {number: basis for number, _, basis in changed if basis is not None}
            numbers = {each.number for each in changed}
            self._new_since_cohort += len(usable)
            self._index.update(usable, numbers - usable.keys())
            self._numbers |= numbers
            self._unusable = (self._unusable | numbers) - usable.keys()
            self._revision = changed[-1].revision
        return len(changed) < limit

    def _drop_gone(self, connection: sa.Connection) -> bool:
        """False if a restore of the database has brought back visits, which must then be read."""
        if self._removed_at == self.gallery.visits_removed_at:
            return True
        stored = bases.numbers(connection, self.gallery)
        gone = self._numbers - stored
        self._index.update({}, gone)
        self._numbers -= gone
        self._unusable -= gone
        self._removed_at = self.gallery.visits_removed_at
        if is_behind := len(stored) > len(self._numbers):
            self._revision = 0
        return not is_behind


class VisitIndexes:
    """Each is loaded on first use, and evicted when unused. Any thread may call it."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._budget = database, settings.index_memory_bytes
        self._scanner = Scanner(settings.workers)
        self._loaded: OrderedDict[int, VisitIndex] = OrderedDict()  # Least recently used first.
        self._lock = threading.Lock()

    def current(self, gallery: Gallery) -> VisitIndex:
        """With every visit that any replica has stored by now, and none that is gone."""
        with self._lock:
            index = self._loaded.pop(gallery.id, None)
            if index is None or _MADE_BY(index.gallery) != _MADE_BY(gallery):
                index = VisitIndex(self._database, self._scanner, gallery)
            while self._loaded and self._held() + index.nbytes > self._budget:
                self._loaded.popitem(last=False)
            self._loaded[gallery.id] = index
        index.catch_up(gallery)
        return index

    def drop(self, gallery_id: int) -> None:
        with self._lock:
            self._loaded.pop(gallery_id, None)

    def close(self) -> None:
        self._scanner.close()

    def _held(self) -> int:
        return sum(index.nbytes for index in self._loaded.values())
