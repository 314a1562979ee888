"""Compute a gallery's bases again from its samples, with another mapper.

A user's change of the mapper is one transaction, and searches use the old bases until it ends.

A server also does this when it starts, if a model's card has got another mapper. Each page of
subjects or visits is one transaction under the gallery's lock, which also records how far the work
has come. So replicas that start together share it, and a server that is stopped midway goes on from
there. Until it is done, and from then on with any other mapper, `Spaces.of` refuses the gallery:
bases of two mappers never meet.
"""

import logging
from dataclasses import replace

import numpy as np
import sqlalchemy as sa

from facespan.errors import Conflict, FacespanError
from facespan.service.context import Service
from facespan.service.enrollment.samples import subspace_of
from facespan.service.open_gallery import Transaction
from facespan.spaces.space import Space
from facespan.store import galleries, rebuilds, samples, subjects
from facespan.store.galleries import Gallery, Remapping
from facespan.store.visits import bases, reading, writing
from facespan.subspace.basis import SampleSet, estimate

log = logging.getLogger(__name__)

SAMPLES_PER_PAGE, VISITS_PER_PAGE = 5000, 500


def switch_mapper(change: Transaction, space: Space) -> Gallery:
    """Give the gallery the mapper of this space, which is otherwise its own."""
    connection, gallery = change.connection, change.gallery
    if (last := rebuilds.find(connection, gallery)) and last.status == "running":
        raise Conflict(
            "The mapper cannot change during a rebuild. Wait, or cancel that.",
            cause="rebuild_running",
        )
    progress: Remapping | None = Remapping(space.mapped_by)
    while progress:
        progress = _next_page(connection, gallery, space, progress)
    change.audit("switch_mapper")
    return adopt(connection, gallery, space)


def adopt(connection: sa.Connection, gallery: Gallery, space: Space) -> Gallery:
    """Record that this space has made all the gallery's vectors and bases."""
    galleries.set_mapper(connection, gallery, space.mapped_by)
    galleries.pin_mapper(connection, gallery, space.mapper_id)
    change = space.settings.model_dump(include={"model", "dimension", "mapper"})
    settings = gallery.settings.model_copy(update=change)
    return galleries.configure(connection, gallery, settings, space.fingerprint)


def remap_galleries(service: Service) -> None:
    """A gallery whose model this server lacks is left as it is."""
    with service.database.read() as connection:
        stored = galleries.list_all(connection)
    for gallery in (each for each in stored if each.settings.space == "embedding"):
        try:
            space = service.spaces.open(gallery.settings)
            if space.fingerprint == gallery.fingerprint and space.mapped_by != gallery.mapped_by:
                log.info("Computing the bases of the gallery '%s' again.", gallery.name)
                _remap(service, gallery.name, space)
        except FacespanError as error:
            log.warning("The gallery '%s' cannot be used: %s", gallery.name, error)


def _remap(service: Service, name: str, space: Space) -> None:
    has_begun = False
    while True:
        try:
            with service.database.write() as connection:
                gallery = galleries.lock(connection, galleries.get(connection, name))
                if gallery.mapped_by == space.mapped_by or gallery.fingerprint != space.fingerprint:
                    return
                progress = gallery.remapping
                if progress is None or progress.mapper != space.mapped_by:
                    if has_begun:
                        return  # A server with another card has started since, and takes over.
                    progress = Remapping(space.mapped_by)
                following = _next_page(connection, gallery, space, progress)
                galleries.set_mapper(connection, gallery, following or space.mapped_by)
            has_begun = True
        except Conflict:  # Another replica began or finished between the reading and the lock.
            continue


def _next_page(
    connection: sa.Connection, gallery: Gallery, space: Space, done: Remapping
) -> Remapping | None:
    """None if nothing is left."""
    if page := subjects.ids_after(connection, gallery, done.subjects, SAMPLES_PER_PAGE):
        stored = samples.of_subjects(connection, list(page.values()))
        new = {each: subspace_of(own, space.rule) for each, own in stored.items()}
        subjects.set_subspaces(connection, gallery, new)
        return replace(done, subjects=max(page))
    if numbers := bases.numbers_after(connection, gallery, done.visits, VISITS_PER_PAGE):
        for visit in reading.by_number(connection, numbers):
            if kept := reading.samples(connection, visit):
                qualities, vectors, _ = zip(*kept, strict=True)
                frames = SampleSet(np.stack(vectors), np.zeros(len(kept), int), np.array(qualities))
                writing.set_subspace(connection, visit, estimate(frames, space.rule))
        return replace(done, visits=max(numbers))
    return None
