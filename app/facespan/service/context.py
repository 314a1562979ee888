"""What the use cases share for the life of a server."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import sqlalchemy as sa

from facespan.errors import StorageFull
from facespan.memory import MemoryBudget
from facespan.models.files import ModelFiles
from facespan.search.indexes import Indexes
from facespan.search.visits import VisitIndexes
from facespan.service.jobs import Jobs
from facespan.service.matching.thresholds import Thresholds
from facespan.settings import Settings
from facespan.spaces.catalog import Spaces
from facespan.store import galleries
from facespan.store.connecting import connect
from facespan.store.database import Database
from facespan.store.erasure.mirror import Mirror
from facespan.store.galleries import Gallery
from facespan.store.migrate import migrate
from facespan.workers import Workers, turn_off_library_threads

Value = TypeVar("Value")


@dataclass(frozen=True)
class Service:
    settings: Settings
    memory: MemoryBudget
    database: Database
    erasures: Mirror
    spaces: Spaces
    indexes: Indexes
    visit_indexes: VisitIndexes
    thresholds: Thresholds
    workers: Workers
    jobs: Jobs
    _last_read: dict[Hashable, tuple[int, Any]] = field(default_factory=dict)
    """What `cached` has read, and the database's count of writes just before."""

    def gallery(self, name: str) -> Gallery:
        return self.cached(name, lambda connection: galleries.get(connection, name))

    def is_current(self, gallery: Gallery) -> bool:
        """Whether nothing can have been written since `gallery` gave this."""
        writes, last = self._last_read.get(gallery.name, (None, None))
        return last is gallery and writes == self.database.writes

    def cached(self, key: Hashable, read: Callable[[sa.Connection], Value]) -> Value:
        """What `read` gives now. It is not called again while nothing can have been written."""
        writes = self.database.writes
        if (last := self._last_read.get(key)) and last[0] == writes:
            return cast(Value, last[1])
        with self.database.read() as connection:
            value = read(connection)
        if writes is not None:
            self._last_read[key] = writes, value
        return value


@contextmanager
def open_service(settings: Settings) -> Iterator[Service]:
    turn_off_library_threads()
    with ExitStack() as stack:
        database = stack.enter_context(closing(connect(settings)))
        migrate(database)
        with suppress(StorageFull):
            database.scrub()  # In case the last server died between an erasure and its scrub.
        yield Service(
            settings,
            MemoryBudget(settings.memory_bytes),
            database,
            Mirror(database, settings),
            Spaces(ModelFiles(settings.models), database, settings),
            stack.enter_context(closing(Indexes(database, settings))),
            stack.enter_context(closing(VisitIndexes(database, settings))),
            Thresholds(database),
            stack.enter_context(closing(Workers(settings.workers))),
            stack.enter_context(closing(Jobs(database))),
        )
