"""Erase subjects and samples."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.schemas.subjects import PageOptions
from facespan.service.context import Service
from facespan.service.enrollment.samples import (
    last_sample,
    position_of,
    reserving_memory,
    with_samples,
)
from facespan.service.rebuilt import retry_after_rebuild
from facespan.store import audit, galleries, samples, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery
from facespan.store.samples import SampleRef, Samples
from facespan.store.subjects import NO_SUBSPACE, Subject
from facespan.subspace.basis import BasisRule

BATCH_SUBJECTS = 500  # In one transaction, so that other writers do not wait long.


@contextmanager
def scrubbing(service: Service) -> Iterator[sa.Connection]:
    """A transaction that leaves nothing of what it removes in the database's files."""
    try:
        with service.database.write() as connection:
            yield connection
    except NotFound:
        service.database.scrub()  # This may be a second try, after a scrub that failed.
        raise
    service.database.scrub()


@retry_after_rebuild
def erase_subject(service: Service, actor: Actor, gallery_name: str, name: str) -> None:
    gallery = service.gallery(gallery_name)
    with scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        erase_subjects(connection, actor, gallery, [subjects.get(connection, gallery, name).id])


@retry_after_rebuild
def erase_all_subjects(service: Service, actor: Actor, gallery_name: str) -> int:
    """Empty the gallery, and return how many subjects it had."""

    def erase_batch(connection: sa.Connection, gallery: Gallery, ids: list[int]) -> int:
        erase_subjects(connection, actor, gallery, ids)
        return len(ids)

    return _in_batches(service, gallery_name, erase_batch)


def erase_subjects(
    connection: sa.Connection, actor: Actor, gallery: Gallery, ids: Sequence[int]
) -> None:
    """Their samples, faces and visits go with them. The caller holds the lock, and scrubs."""
    subjects.erase(connection, gallery, ids)
    audit.record(connection, actor, "erase", gallery.name, ids)


@retry_after_rebuild
def erase_sample(
    service: Service,
    actor: Actor,
    gallery_name: str,
    name: str,
    sample_id: str,
    *,
    keep_subject: bool = False,
) -> None:
    """Erasing the last sample erases the subject, or with `keep_subject` is refused."""
    gallery = service.gallery(gallery_name)
    rule = service.spaces.open(gallery.settings).rule
    with reserving_memory(service, gallery, name), scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        subject = subjects.get(connection, gallery, name)
        stored = samples.of_subject(connection, subject.id)
        position_of(sample_id, stored)
        if len(stored) > 1:
            _erase_some(connection, actor, gallery, rule, subject, stored, {sample_id})
        elif keep_subject:
            raise last_sample(name)
        else:
            erase_subjects(connection, actor, gallery, [subject.id])


@retry_after_rebuild
def erase_samples(
    service: Service, actor: Actor, gallery_name: str, sample_ids: Sequence[str]
) -> list[SampleRef]:
    """Erase those of these samples that exist, and return them. Their subjects stay."""
    gallery = service.gallery(gallery_name)
    rule = service.spaces.open(gallery.settings).rule
    with scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        found = samples.find(connection, gallery, list(dict.fromkeys(sample_ids)))
        by_subject = defaultdict(set)
        for sample in found:
            by_subject[sample.subject].add(sample.id)
        for name, ids in by_subject.items():
            subject = subjects.get(connection, gallery, name)
            stored = samples.of_subject(connection, subject.id)
            _erase_some(connection, actor, gallery, rule, subject, stored, ids)
    return found


@retry_after_rebuild
def erase_all_samples(
    service: Service, actor: Actor, gallery_name: str, name: str | None = None
) -> int:
    """Erase and count the samples of one subject, or of all. The subjects stay."""

    def erase_batch(connection: sa.Connection, gallery: Gallery, ids: list[int]) -> int:
        batch = subjects.by_id(connection, ids).values()
        return sum(_erase_all_of(connection, actor, gallery, subject) for subject in batch)

    if name is None:
        return _in_batches(service, gallery_name, erase_batch)
    gallery = service.gallery(gallery_name)
    with scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        return _erase_all_of(connection, actor, gallery, subjects.get(connection, gallery, name))


def _erase_some(
    connection: sa.Connection,
    actor: Actor,
    gallery: Gallery,
    rule: BasisRule,
    subject: Subject,
    stored: Samples,
    ids: set[str],
) -> None:
    samples.delete(connection, [detail.row_id for detail in stored.details if detail.id in ids])
    subjects.update(connection, gallery, subject, with_samples(subject, stored.without(ids), rule))
    audit.record(connection, actor, "erase_sample", gallery.name, [subject.id])


def _erase_all_of(
    connection: sa.Connection, actor: Actor, gallery: Gallery, subject: Subject
) -> int:
    if subject.samples:
        samples.delete_all_of(connection, subject.id)
        emptied = replace(subject, samples=0, subspace=NO_SUBSPACE)
        subjects.update(connection, gallery, subject, emptied)
        audit.record(connection, actor, "erase_sample", gallery.name, [subject.id])
    return subject.samples


def _in_batches(
    service: Service,
    gallery_name: str,
    erase_batch: Callable[[sa.Connection, Gallery, list[int]], int],
) -> int:
    """Call `erase_batch` with the ids of all subjects, a transaction at a time, and add up."""
    gallery, erased = service.gallery(gallery_name), 0
    after: int | None = 0
    while after is not None:
        with scrubbing(service) as connection:
            gallery = galleries.lock(connection, gallery)
            options = PageOptions(after=after, limit=BATCH_SUBJECTS)
            rows, after, _ = subjects.page(connection, gallery, options)
            erased += erase_batch(connection, gallery, [row.id for row in rows]) if rows else 0
    return erased
