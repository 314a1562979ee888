"""Move a gallery to another embedding model, by encoding its kept faces again.

The new vectors are staged beside the old ones while the gallery goes on working. One transaction
then replaces all vectors and bases, so every replica sees either the old gallery or the new one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import sqlalchemy as sa

from facespan.errors import Conflict, Invalid
from facespan.models.chip import from_file
from facespan.models.embedder import Embedder
from facespan.schemas.rebuilds import RebuildInfo
from facespan.service.context import Service
from facespan.service.enrollment.samples import subspace_of
from facespan.service.jobs import Lease
from facespan.service.models.remapping import adopt
from facespan.service.open_gallery import OpenGallery
from facespan.service.visits.samples import encode_visits_again
from facespan.spaces.space import Space, Vector
from facespan.store import faces, galleries, jobs, rebuilds, samples, subjects
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples
from facespan.workers import Workers

Result = TypeVar("Result")

FACES_PER_TASK = 64  # A thread holds this many chips, and commits their vectors together.
SAMPLES_PER_PAGE = 1000
# The switch holds up writes, so it waits until a pass finds no more new samples than this.
FEW_SAMPLES = 100
MAX_PASSES = 5
STAGING_SHARE = 0.97  # Of the time, for the progress figure.
NAMED_SUBJECTS, LISTED_SUBJECTS = 5, 10_000


def start(gallery: OpenGallery, model: str) -> RebuildInfo:
    """Check all that can be checked now. A running rebuild to the same model starts over."""
    service, settings = gallery.service, gallery.settings
    if settings.space != "embedding":
        raise Invalid(
            f"Only a gallery in the space embedding has a model, and '{gallery.name}' is in the "
            f"space {settings.space}."
        )
    space = _target(gallery, model)
    embedder = service.spaces.models.embedder(model)
    embedder.load()
    with gallery.read() as reading:
        _require_faces(reading.connection, reading.gallery)
    with gallery.write() as change:
        last = rebuilds.find(change.connection, change.gallery)
        if last and last.status == "running" and last.model != model:
            raise Conflict(
                f"The gallery is being rebuilt with {last.model}. Wait, or cancel that.",
                cause="rebuild_running",
            )
        job = rebuilds.begin(change.connection, change.gallery, model)
        change.audit("rebuild_gallery")
        info = rebuilds.get(change.connection, change.gallery)
    stored = change.gallery

    def run(lease: Lease) -> None:
        _Rebuild(service, stored, space, embedder, lease).run()
        encode_visits_again(replace(gallery), lambda: lease.is_closing)

    service.jobs.submit(job, run)
    return _with_dropped_mapper(gallery, info)


def describe(gallery: OpenGallery) -> RebuildInfo:
    with gallery.read() as reading:
        info = rebuilds.get(reading.connection, reading.gallery)
    return _with_dropped_mapper(gallery, info)


def cancel(gallery: OpenGallery) -> None:
    with gallery.write() as change:
        if rebuilds.get(change.connection, change.gallery).status == "done":
            raise Conflict("The rebuild is done. To undo it, rebuild with the earlier model.")
        rebuilds.delete(change.connection, change.gallery)
        change.audit("cancel_rebuild")


def _target(gallery: OpenGallery, model: str) -> Space:
    """A trained mapper is of no use on other vectors than those that it was trained on."""
    spaces = gallery.service.spaces
    asked = gallery.settings.model_copy(update={"model": model, "dimension": None})
    space = spaces.open(asked.model_copy(update={"mapper": None}))
    return spaces.open(asked) if space.fingerprint == gallery.stored.fingerprint else space


def _with_dropped_mapper(gallery: OpenGallery, info: RebuildInfo) -> RebuildInfo:
    mapper = gallery.settings.mapper
    if mapper and info.status == "running" and not _target(gallery, info.model).settings.mapper:
        return info.model_copy(update={"drops_mapper": mapper})
    return info


def _require_faces(connection: sa.Connection, gallery: Gallery) -> None:
    missing = faces.missing(connection, gallery, LISTED_SUBJECTS)
    if not missing:
        return
    names = ", ".join(name for name, _ in missing[:NAMED_SUBJECTS])
    more = " and others" if len(missing) > NAMED_SUBJECTS else ""
    first_step = "Send" if gallery.settings.keep_faces else "Turn on keep_faces, and then send"
    raise Conflict(
        f"A rebuild needs the kept face of every sample, and there are samples without one for "
        f"{names}{more}. {first_step} their photos again, or erase those samples.",
        cause="faces_missing",
        subjects=[name for name, _ in missing],
    )


class _Rebuild:
    def __init__(
        self, service: Service, gallery: Gallery, space: Space, embedder: Embedder, lease: Lease
    ) -> None:
        self._database = service.database
        self._threads = service.settings.workers
        self._gallery, self._space, self._embedder, self._lease = gallery, space, embedder, lease

    def run(self) -> None:
        # Threads of its own, so that requests do not queue behind its long tasks.
        with closing(Workers(self._threads)) as workers:
            for _ in range(MAX_PASSES):
                if sum(workers.map(self._stage, self._tasks())) <= FEW_SAMPLES:
                    break
        self._lease.retrying(self._switch)
        self._database.scrub()

    def _tasks(self) -> Iterator[Sequence[int]]:
        """The row ids of the samples that have no new vector yet, a few at a time."""
        pages, total = self._read(self._subject_pages)
        done = 0
        for ids in pages:
            for task in _in_tasks(self._read(partial(rebuilds.unstaged, subject_ids=ids))):
                self._lease.advance(STAGING_SHARE * done / max(total, done, 1))
                done += len(task)
                yield task

    def _stage(self, row_ids: Sequence[int]) -> int:
        vectors = self._encode(self._read(partial(faces.by_sample, row_ids=row_ids)))

        def store() -> None:
            with self._database.write() as connection:
                rebuilds.stage(connection, self._gallery, self._lease.job, vectors)

        self._lease.retrying(store)
        return len(vectors)

    def _switch(self) -> None:
        with self._database.write() as connection:
            gallery = galleries.lock(connection, self._gallery)
            for ids in self._subject_pages(connection)[0]:
                self._lease.advance(STAGING_SHARE)
                self._switch_subjects(connection, gallery, ids)
            adopt(connection, gallery, self._space)
            rebuilds.clear_staged(connection, self._lease.job)
            jobs.finish(connection, self._lease.job, "done")

    def _switch_subjects(
        self, connection: sa.Connection, gallery: Gallery, ids: Sequence[int]
    ) -> None:
        vectors = rebuilds.staged(connection, self._lease.job, ids)
        stored = samples.of_subjects(connection, ids)
        late = [
            each.row_id
            for own in stored.values()
            for each in own.details
            if each.row_id not in vectors
        ]
        for task in _in_tasks(late):
            pngs = faces.by_sample(connection, task)
            if len(pngs) < len(task):
                _require_faces(connection, gallery)
            vectors |= self._encode(pngs)
        samples.set_vectors(connection, vectors)
        subspaces = {}
        for subject_id, own in stored.items():
            new = Samples(np.stack([vectors[each.row_id] for each in own.details]), own.details)
            subspaces[subject_id] = subspace_of(new, self._space.rule)
        subjects.set_subspaces(connection, gallery, subspaces)

    def _encode(self, pngs: dict[int, bytes]) -> dict[int, Vector]:
        """A sample keeps its quality, which has the same scale in every model."""
        chips = [from_file(png) for png in pngs.values()]
        return dict(zip(pngs, self._embedder.directions(chips), strict=True)) if chips else {}

    def _subject_pages(self, connection: sa.Connection) -> tuple[list[list[int]], int]:
        return rebuilds.subject_pages(connection, self._gallery, SAMPLES_PER_PAGE)

    def _read(self, query: Callable[[sa.Connection], Result]) -> Result:
        def attempt() -> Result:
            with self._database.read() as connection:
                return query(connection)

        return self._lease.retrying(attempt)


def _in_tasks(row_ids: Sequence[int]) -> list[Sequence[int]]:
    starts = range(0, len(row_ids), FACES_PER_TASK)
    return [row_ids[start : start + FACES_PER_TASK] for start in starts]
