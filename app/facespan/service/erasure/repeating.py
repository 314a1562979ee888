"""Repeat the erasures, revocations, suspensions and changes of expiry that a restore undid."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from facespan.service.access import Caller, remove_key
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, remove_samples, remove_subjects
from facespan.service.open_gallery import OpenGallery
from facespan.store import erased_names, galleries, subjects
from facespan.store.erasure import entries, marks, standings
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
    revoked, returned = _revoke_keys(service, caller, lost), defaultdict[str, _Returned](_Returned)
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        for mark, subject_id, name in entries.returned(connection, entries.erased_by(lost)):
            if len(mark) == marks.UID_DIGITS:
                returned[name].subjects.add(subject_id)
            else:
                returned[name].samples[subject_id].add(mark)
    counts = Counter(subjects=0, samples=0, visits=0, standings=0, keys=revoked)
    for gallery in (OpenGallery(service, caller, each.name) for each in every):
        tag = marks.digest(gallery.name)
        own = [each for each in lost if each.gallery == tag]
        _keep_out(gallery, own)
        counts["visits"] += _erase_visits(gallery, {mark for each in own for mark in each.visits})
        counts["subjects"] += _erase_subjects(gallery, sorted(returned[gallery.name].subjects))
        counts["samples"] += _erase_samples(gallery, returned[gallery.name].samples)
        counts["standings"] += _set_standings(gallery, [each for each in own if each.standings])
    log.warning("repeated what a restore of the database undid", extra={"fields": dict(counts)})


def _revoke_keys(service: Service, caller: Caller, lost: Sequence[Entry]) -> int:
    with service.database.write() as connection:
        ids = (key_id for each in lost for key_id in each.revoked_keys)
        return sum(remove_key(connection, caller, key_id) for key_id in ids)


def _set_standings(gallery: OpenGallery, lost: Sequence[Entry]) -> int:
    if not lost:
        return 0
    with gallery.write() as change:
        connection, changed = change.connection, 0
        # Another replica may have repeated these, and taken a newer change since.
        known = entries.among(connection, [each.id for each in lost])
        listed = [item for each in lost if each.id not in known for item in each.standings.items()]
        holders, histories = defaultdict(list), defaultdict(list)
        for each in marks.holders(connection, dict(listed)):
            if each.gallery == gallery.name:
                holders[each.mark].append(each.subject_id)
        for uid, standing in listed:
            for subject_id in holders[uid]:
                histories[subject_id].append(standing)
        for subject_id, history in histories.items():
            after = before = subjects.by_id(connection, [subject_id])[subject_id]
            for suspended, expires_at in history:
                exempt = after.exempt if suspended else []  # Overrides end with their suspension.
                after = replace(after, suspended=suspended, expires_at=expires_at, exempt=exempt)
            subjects.update(connection, change.gallery, before, after)
            change.audit_standing(before, after)
            changed += standings.of(before) != standings.of(after)
    return changed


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
