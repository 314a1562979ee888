"""Erase again what a restored database has brought back."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, remove_samples, remove_subjects
from facespan.service.open_gallery import OpenGallery
from facespan.store import erased_names, galleries, subjects
from facespan.store.erasure import marks
from facespan.store.erasure.entries import Entry
from facespan.store.visits import removing

log = logging.getLogger(__name__)


@dataclass
class _Returned:
    """What one gallery holds again."""

    subjects: set[int] = field(default_factory=set)
    samples: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By subject."""


def repeat(service: Service, caller: Caller, lost: Sequence[Entry]) -> None:
    """It can be run twice, or by two replicas at once."""
    spared, returned = _spared_by_mark(lost), defaultdict[str, _Returned](_Returned)
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        for mark, subject_id, name in marks.holders(connection, spared):
            if marks.digest(name) in spared[mark]:
                continue
            if len(mark) == marks.UID_DIGITS:
                returned[name].subjects.add(subject_id)
            else:
                returned[name].samples[subject_id].add(mark)
    erased = Counter(subjects=0, samples=0, visits=0)
    for gallery in (OpenGallery(service, caller, each.name) for each in every):
        tag = marks.digest(gallery.name)
        own = [each for each in lost if each.gallery == tag]
        _keep_out(gallery, own)
        erased["visits"] += _erase_visits(gallery, {mark for each in own for mark in each.visits})
        erased["subjects"] += _erase_subjects(gallery, sorted(returned[gallery.name].subjects))
        erased["samples"] += _erase_samples(gallery, returned[gallery.name].samples)
    log.warning("erased again what a restored database held", extra={"fields": dict(erased)})


def _spared_by_mark(lost: Sequence[Entry]) -> dict[str, Collection[str]]:
    """The marks that are erased in the end, each with the galleries whose own copy stays."""
    spared: dict[str, Collection[str]] = {}
    for entry in lost:
        copies = {tag: set(own) for tag, own in entry.spared.items()}
        for mark in entry.marks:
            if entry.brought_back:
                spared.pop(mark, None)
            else:
                spared[mark] = tuple(tag for tag, own in copies.items() if mark in own)
    return spared


def _keep_out(gallery: OpenGallery, lost: Sequence[Entry]) -> None:
    if with_hashes := [each for each in lost if each.appearances]:
        with gallery.write(subjects=False) as change:
            for entry in with_hashes:
                apply = erased_names.remove if entry.brought_back else erased_names.add
                apply(change.connection, change.gallery, entry.appearances)


def _erase_visits(gallery: OpenGallery, wanted: Collection[str]) -> int:
    with gallery.read() as state:
        numbers = marks.visits_with(state.connection, state.gallery, wanted) if wanted else []
    for start in range(0, len(numbers), BATCH):
        with gallery.write(scrub=True, subjects=False) as change:
            batch = numbers[start : start + BATCH]
            removing.erase(change.connection, change.gallery, removing.numbered(batch))
            change.audit("erase_visit", *[None] * len(batch))
    return len(numbers)


def _erase_subjects(gallery: OpenGallery, ids: Sequence[int]) -> int:
    for start in range(0, len(ids), BATCH):
        with gallery.write(scrub=True) as change:
            remove_subjects(
                change, [*subjects.summaries(change.connection, ids[start : start + BATCH])]
            )
    return len(ids)


def _erase_samples(gallery: OpenGallery, by_subject: dict[int, set[str]]) -> int:
    """Their subjects stay, if they are still there."""
    ids, erased = sorted(by_subject), 0
    for start in range(0, len(ids), BATCH):
        with gallery.write(scrub=True) as change:
            for subject in subjects.by_id(change.connection, ids[start : start + BATCH]).values():
                remove_samples(change, gallery.stored_space.rule, subject, by_subject[subject.id])
                erased += len(by_subject[subject.id])
    return erased
