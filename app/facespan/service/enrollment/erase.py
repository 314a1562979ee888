"""Erase subjects and samples."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from facespan.schemas.subjects import Erasure, PageOptions
from facespan.service.enrollment.samples import last_sample, position_of, with_samples
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import erased_names, samples, subjects
from facespan.store.samples import SampleRef
from facespan.store.subjects import NO_SUBSPACE, Subject
from facespan.store.visits import removing
from facespan.subspace.basis import BasisRule

BATCH = 500  # In one transaction, so that other writers do not wait long.


def erase_subject(gallery: OpenGallery, name: str) -> None:
    with gallery.write(scrub=True) as change:
        erase_subjects(change, [change.subject(name).id])


def erase_named(gallery: OpenGallery, request: Erasure) -> int:
    """Returns how many of them there were. An archive keeps out the others too."""
    erased = 0
    for start in range(0, len(request.subjects), BATCH):
        names = set(request.subjects[start : start + BATCH])
        with gallery.write(scrub=True) as change:
            if not request.may_return:
                erased_names.keep_out(change.connection, change.gallery, names)
            ids = list(subjects.ids_by_name(change.connection, change.gallery, names).values())
            if request.may_return:  # One that came back would no longer be suspended.
                rows = subjects.summaries(change.connection, ids).values()
                ids = [row.id for row in rows if not row.suspended]
            if ids:
                erased += erase_subjects(change, ids, may_return=request.may_return)
    return erased


def kept_out(gallery: OpenGallery, names: Sequence[str]) -> list[str]:
    """Those of these names that were erased from an archive."""
    with gallery.read() as reading:
        return sorted(erased_names.among(reading.connection, reading.gallery, names))


def erase_kept_out(gallery: OpenGallery) -> int:
    """Erase the appearances that an older backup brought, once a newer one says that they went."""

    def erase(change: Transaction, ids: Sequence[int]) -> int:
        by_name = {row.name: row.id for row in subjects.summaries(change.connection, ids).values()}
        names = erased_names.among(change.connection, change.gallery, by_name)
        return erase_subjects(change, [by_name[name] for name in names]) if names else 0

    return _in_batches(gallery, erase)


def erase_all_subjects(gallery: OpenGallery) -> int:
    """Empty the gallery, and return how many subjects it had."""
    return _in_batches(gallery, erase_subjects)


def erase_subjects(change: Transaction, ids: Sequence[int], *, may_return: bool = False) -> int:
    """Their samples go with them, and every visit that was recognised as them."""
    removing.erase_of_subjects(change.connection, change.gallery, ids)
    if not may_return:
        erased_names.keep_out_samples(change.connection, change.gallery, ids)
    subjects.erase(change.connection, change.gallery, ids, may_return=may_return)
    change.audit("erase", *ids)
    return len(ids)


def erase_sample(
    gallery: OpenGallery, name: str, sample_id: str, *, keep_subject: bool = False
) -> None:
    """Erasing the last sample erases the subject, or with `keep_subject` is refused."""
    rule = gallery.stored_space.rule
    with gallery.reserving_memory(name), gallery.write(scrub=True) as change:
        subject = change.subject(name)
        position_of(sample_id, change.samples(subject))
        if subject.samples > 1:
            remove_samples(change, rule, subject, {sample_id})
        elif keep_subject:
            raise last_sample(name)
        else:
            erase_subjects(change, [subject.id])


def erase_samples(gallery: OpenGallery, sample_ids: Sequence[str]) -> list[SampleRef]:
    """Erase those of these samples that exist, and return them. Their subjects stay."""
    rule = gallery.stored_space.rule
    with gallery.write(scrub=True) as change:
        found = samples.find(change.connection, change.gallery, list(dict.fromkeys(sample_ids)))
        for name in {sample.subject for sample in found}:
            remove_samples(change, rule, change.subject(name), set(sample_ids))
    return found


def erase_all_samples(gallery: OpenGallery, name: str | None = None) -> int:
    """Erase and count the samples of one subject, or of all. The subjects stay."""
    if name is None:
        return _in_batches(gallery, _empty)
    with gallery.write(scrub=True) as change:
        return _empty(change, [change.subject(name).id])


def remove_samples(
    change: Transaction, rule: BasisRule, subject: Subject, ids: Collection[str]
) -> Subject:
    """Returns the subject as it is without them."""
    stored = change.samples(subject)
    samples.delete(change.connection, [each.row_id for each in stored.details if each.id in ids])
    after = with_samples(subject, stored.without(ids), rule)
    change.update(subject, after)
    change.audit("erase_sample", subject.id)
    return after


def _empty(change: Transaction, ids: Sequence[int]) -> int:
    filled = [each for each in subjects.by_id(change.connection, ids).values() if each.samples]
    for subject in filled:
        samples.delete_all_of(change.connection, subject.id)
        change.update(
            subject, replace(subject, samples=0, subspace=NO_SUBSPACE, has_unconfirmed=False)
        )
        change.audit("erase_sample", subject.id)
    return sum(subject.samples for subject in filled)


def _in_batches(gallery: OpenGallery, erase: Callable[[Transaction, Sequence[int]], int]) -> int:
    """Call `erase` with the ids of all subjects, a transaction at a time, and add up."""
    erased = 0
    after: int | None = 0
    while after is not None:
        with gallery.write(scrub=True) as change:
            options = PageOptions(after=after, limit=BATCH)
            rows, after, _ = subjects.page(change.connection, change.gallery, options)
            erased += erase(change, [row.id for row in rows]) if rows else 0
    return erased
