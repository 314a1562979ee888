"""Shards as Ray actors, which all replicas share. Ray places them and restarts them."""

import hashlib
import multiprocessing
from collections import Counter
from contextlib import suppress
from importlib.metadata import version
from multiprocessing.pool import ThreadPool
from typing import Any

import ray
from pydantic import SecretStr
from ray.exceptions import ActorDiedError, RayError, RayTaskError
from threadpoolctl import threadpool_limits

from facespan.errors import IndexUnavailable, Invalid
from facespan.search.scan.scanner import best
from facespan.search.shard import Answer, Shard, State
from facespan.settings import Settings
from facespan.store.changes import Part
from facespan.store.connecting import connect
from facespan.store.database import CONNECTIONS, Database
from facespan.store.galleries import Gallery
from facespan.store.postgres import Postgres
from facespan.subspace.basis import Basis

# Seconds to wait for a shard that is starting or loading. It continues after the 503.
TIMEOUT_SECONDS = 10
# Seconds to wait for the cluster at start. Ray itself would go on trying for minutes.
JOIN_TIMEOUT_SECONDS = 60


class ShardActor(Shard):
    def __init__(self, database_url: SecretStr, budget: int, part: Part) -> None:
        threadpool_limits(1)  # The scanner brings its own threads, one for each core of this node.
        settings = Settings(database_url=database_url, index_memory_bytes=budget)
        super().__init__(connect(settings), settings, part)

    def nearest_with_keys(self, keys: SecretStr | None, has_plain: bool, *search: Any) -> Answer:
        """A shard outlives the replicas and their keys, so each search brings them along."""
        self._database.keyring.adopt(keys, has_plain)
        return self.nearest(*search)


class Cluster:
    """Has the interface of a `Shard` with every subject. It never gives a partial answer."""

    def __init__(self, database: Database, settings: Settings) -> None:
        if not isinstance(database, Postgres):
            raise Invalid(
                "FACESPAN_RAY_ADDRESS needs Postgres, from which the shards load, but the database "
                "is SQLite. Set FACESPAN_DATABASE_URL."
            )
        self._settings, self._keyring = settings, database.keyring
        _join(settings, database)
        self._actors = self._find_or_start()

    def nearest(self, gallery: Gallery, probe: Basis, top_k: int) -> Answer:
        keys = self._settings.encryption_key, self._keyring.has_plain
        answers: list[Answer] = self._call_all("nearest_with_keys", *keys, gallery, probe, top_k)
        return Answer(
            best((hit for answer in answers for hit in answer.hits), top_k),
            State(
                version=max(answer.state.version for answer in answers),
                subjects=sum(answer.state.subjects for answer in answers),
            ),
        )

    def drop(self, gallery_id: int) -> None:
        with suppress(IndexUnavailable):  # A shard that was lost comes back empty.
            self._call_all("drop", gallery_id)

    def held(self) -> dict[int, int]:
        return sum(map(Counter[int], self._call_all("held")), Counter[int]())

    def close(self) -> None:
        """Leave the cluster. The shards stay, for the other replicas and the next start."""
        ray.shutdown()

    def _find_or_start(self) -> list[Any]:
        settings = self._settings
        actor: Any = ray.remote(ShardActor)
        return [
            actor.options(
                name=f"shard-{number}-of-{settings.ray_shards}",
                get_if_exists=True,
                lifetime="detached",
                max_restarts=-1,
                max_concurrency=CONNECTIONS,
                scheduling_strategy="SPREAD",
                num_cpus=1,
                memory=settings.index_memory_bytes,
            ).remote(
                settings.database_url,
                settings.index_memory_bytes,
                Part(number, settings.ray_shards),
            )
            for number in range(settings.ray_shards)
        ]

    def _call_all(self, method: str, *arguments: object) -> list[Any]:
        calls = [getattr(actor, method).remote(*arguments) for actor in self._actors]
        try:
            return ray.get(calls, timeout=TIMEOUT_SECONDS)
        except RayTaskError as error:
            raise error.cause from error
        except RayError as error:
            for call in calls:
                ray.cancel(call)  # Otherwise abandoned searches queue up behind a long load.
            if isinstance(error, ActorDiedError):
                self._actors = self._find_or_start()  # Ray does not restart a killed actor.
            raise IndexUnavailable(
                f"A shard of the index is lost, starting or loading ({type(error).__name__}). Try "
                "again shortly. If this lasts, check that Ray has a CPU and "
                "FACESPAN_INDEX_MEMORY_BYTES free for each of FACESPAN_RAY_SHARDS."
            ) from error


def _join(settings: Settings, database: Postgres) -> None:
    # Replicas of one database find the same actors. Other deployments never do, and nor do other
    # releases, whose actors may read the database differently.
    namespace = (
        f"facespan-{version('facespan')}-"
        + hashlib.sha256(database.address.encode()).hexdigest()[:16]
    )
    options = {"namespace": namespace, "log_to_driver": False, "configure_logging": False}
    try:
        # On the main thread, Ray would take SIGTERM away from the server's graceful shutdown.
        with ThreadPool(1) as pool:
            pool.apply_async(ray.init, [settings.ray_address], options).get(JOIN_TIMEOUT_SECONDS)
    except (multiprocessing.TimeoutError, OSError, RuntimeError, ValueError, RayError) as error:
        raise IndexUnavailable(
            f"Cannot join Ray at FACESPAN_RAY_ADDRESS={settings.ray_address}: "
            f"{str(error) or f'no answer in {JOIN_TIMEOUT_SECONDS} seconds'}"
        ) from error
