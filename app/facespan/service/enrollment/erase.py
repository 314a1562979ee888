"""Erase subjects and samples."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from facespan.schemas.subjects import Erasure, ErasureSummary, PageOptions
from facespan.service.enrollment.samples import last_sample, position_of, with_samples
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import erased_names, samples, subject_lists, subjects
from facespan.store.erasure import marks
from facespan.store.erasure.entries import Entry
from facespan.store.samples import SampleRef, Samples
from facespan.store.subjects import Subject
from facespan.store.visits import removing
from facespan.store.visits.reading import recognised_as
from facespan.subspace.basis import BasisRule

BATCH = 500  # In one transaction, so that other writers do not wait long.


def erase_subject(gallery: OpenGallery, name: str) -> None:
    with gallery.write(scrub=True) as change:
        erase_subjects(change, [change.subject(name).id])


def erase_named(gallery: OpenGallery, request: Erasure) -> ErasureSummary:
    """An archive also keeps out the names that it does not have."""
    erased = 0
    for start in range(0, len(request.subjects), BATCH):
        names = set(request.subjects[start : start + BATCH])
        with gallery.write(scrub=True) as change:
            found = subjects.ids_by_name(change.connection, change.gallery, names)
            if request.may_return:  # One that came back would no longer be suspended.
                rows = subjects.summaries(change.connection, [*found.values()]).values()
                active = [row.id for row in rows if not row.suspended]
                erased += remove_subjects(change, active).subjects
            else:
                erased += erase_subjects(change, [*found.values()], names - found.keys())
    is_listed = erased and not request.may_return
    return ErasureSummary(erased=erased, receipt=gallery.caller.request_id if is_listed else None)


def kept_out(gallery: OpenGallery, names: Sequence[str]) -> list[str]:
    """Those of these names that were erased from an archive."""
    with gallery.read() as reading:
        return sorted(erased_names.among(reading.connection, reading.gallery, names))


def erase_kept_out(gallery: OpenGallery) -> int:
    """Erase the appearances that an older backup brought, once a newer one says that they went."""

    def erase(change: Transaction, ids: Sequence[int]) -> int:
        by_name = {row.name: row.id for row in subjects.summaries(change.connection, ids).values()}
        names = erased_names.among(change.connection, change.gallery, by_name)
        return erase_subjects(change, [by_name[name] for name in names])

    return _in_batches(gallery, erase)


def erase_all_subjects(gallery: OpenGallery) -> int:
    """Empty the gallery, and return how many subjects it had."""
    return _in_batches(gallery, erase_subjects)


def erase_subjects(change: Transaction, ids: Sequence[int], absent: Collection[str] = ()) -> int:
    """For good: no import or restore brings them back. An archive keeps out `absent` names too."""
    connection, gallery, hashes = change.connection, change.gallery, []
    own = [uid for uids in marks.uids(connection, ids).values() for uid in uids]
    sample_ids = marks.sample_ids(connection, ids)
    if gallery.settings.archive:
        names = [*absent, *(row.name for row in subjects.summaries(connection, ids).values())]
        hashes = erased_names.digests(gallery, names, samples.of_subjects(connection, ids).values())
        erased_names.add(connection, gallery, hashes)
    else:  # A backup may have them under another subject. An archive's samples never move.
        own += marks.of_samples(sample_ids)
    if ids or hashes:
        removed = remove_subjects(change, ids)
        change.list_erasure(
            replace(removed, marks=own, appearances=hashes, samples=len(sample_ids))
        )
    return len(ids)


def remove_subjects(change: Transaction, ids: Sequence[int]) -> Entry:
    """Their samples go with them, and every visit that was recognised as them."""
    if not ids:
        return Entry()
    visits = removing.erase(change.connection, change.gallery, recognised_as(ids))
    subjects.erase(change.connection, change.gallery, ids)
    change.audit("erase", *ids)
    return Entry(subjects=len(ids), visits=visits)


def erase_sample(
    gallery: OpenGallery, name: str, sample_id: str, *, keep_subject: bool = False
) -> None:
    """Erasing the last sample erases the subject, or with `keep_subject` is refused."""
    rule = gallery.stored_space.rule
    with gallery.reserving_memory(name), gallery.write(scrub=True) as change:
        subject = change.subject(name)
        position_of(sample_id, change.samples(subject))
        if subject.samples > 1:
            erase_samples_of(change, rule, subject, {sample_id})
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
        _list_samples(change, [sample.id for sample in found])
    return found


def erase_all_samples(gallery: OpenGallery, name: str | None = None) -> int:
    """Erase and count the samples of one subject, or of all. The subjects stay."""
    empty = partial(_empty, gallery.stored_space.rule)
    if name is None:
        return _in_batches(gallery, empty)
    with gallery.write(scrub=True) as change:
        return empty(change, [change.subject(name).id])


def erase_samples_of(
    change: Transaction, rule: BasisRule, subject: Subject, ids: Collection[str]
) -> Subject:
    """For good. Returns the subject as it is without them."""
    after = remove_samples(change, rule, subject, ids)
    _list_samples(change, ids)
    return after


def remove_samples(
    change: Transaction, rule: BasisRule, subject: Subject, ids: Collection[str]
) -> Subject:
    stored = change.samples(subject)
    samples.delete(change.connection, [each.row_id for each in stored.details if each.id in ids])
    after = with_samples(subject, stored.without(ids), rule)
    change.update(subject, after)
    change.audit("erase_sample", subject.id)
    return after


def _empty(rule: BasisRule, change: Transaction, ids: Sequence[int]) -> int:
    sample_ids = marks.sample_ids(change.connection, ids)
    filled = [each for each in subjects.by_id(change.connection, ids).values() if each.samples]
    for subject in filled:
        samples.delete_all_of(change.connection, subject.id)
        change.update(subject, with_samples(subject, Samples.none(), rule))
        change.audit("erase_sample", subject.id)
    _list_samples(change, sample_ids)
    return len(sample_ids)


def _list_samples(change: Transaction, ids: Collection[str]) -> None:
    if ids:
        change.list_erasure(Entry(marks.of_samples(ids), samples=len(ids)))


def _in_batches(gallery: OpenGallery, erase: Callable[[Transaction, Sequence[int]], int]) -> int:
    """Call `erase` with the ids of all subjects, a transaction at a time, and add up."""
    erased = 0
    after: int | None = 0
    while after is not None:
        with gallery.write(scrub=True) as change:
            options = PageOptions(after=after, limit=BATCH)
            rows, after, _ = subject_lists.page(change.connection, change.gallery, options)
            erased += erase(change, [row.id for row in rows])
    return erased
