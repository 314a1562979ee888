"""Keep what was erased, or has expired, out of an import, unless an admin brings it back."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from facespan.service.enrollment.samples import subspace_of
from facespan.service.open_gallery import Transaction
from facespan.store import erased_names
from facespan.store.erasure import entries, marks
from facespan.store.erasure.entries import Entry
from facespan.store.subjects import SubjectDraft
from facespan.subspace.basis import BasisRule


@dataclass
class Screened:
    """The subjects of a batch, by name."""

    wanted: dict[str, SubjectDraft] = field(default_factory=dict)
    """Without their erased samples."""
    erased: list[str] = field(default_factory=list)
    expired: list[str] = field(default_factory=list)
    returning: set[str] = field(default_factory=set)
    """Those of the wanted that would be left out, in whole or in part, if not brought back."""


def screen(
    change: Transaction,
    rule: BasisRule,
    drafts: Mapping[str, SubjectDraft],
    taken: Collection[str],
    bring_back: Collection[str],
) -> Screened:
    connection, gallery, result = change.connection, change.gallery, Screened()
    absent = {name: each.samples for name, each in drafts.items() if name not in taken}
    kept_out = erased_names.among(connection, gallery, absent)
    kept_out |= erased_names.with_erased_samples(connection, gallery, absent)
    found = entries.erased(connection, [mark for each in drafts.values() for mark in _marks(each)])
    erased = entries.kept_out_of(gallery.name, found)
    for name, draft in drafts.items():
        has_expired = draft.expires_at is not None and draft.expires_at <= time.time()
        is_erased = name in kept_out or not erased.isdisjoint(draft.uids)
        if not (is_erased or has_expired or (erased and erased.intersection(_marks(draft)))):
            result.wanted[name] = draft
        elif name in bring_back:
            result.wanted[name] = replace(draft, expires_at=None) if has_expired else draft
            result.returning.add(name)
        elif is_erased or has_expired:
            (result.erased if is_erased else result.expired).append(name)
        else:
            rest = draft.samples.without(erased)
            result.wanted[name] = replace(draft, samples=rest, subspace=subspace_of(rest, rule))
    return result


def bring_back(change: Transaction, draft: SubjectDraft) -> None:
    """Later imports and restores let in what this subject has, too."""
    hashes = erased_names.digests(change.gallery, [draft.name], [draft.samples])
    erased_names.remove(change.connection, change.gallery, hashes)
    change.list_erasure(Entry(_marks(draft), appearances=hashes, brought_back=True))


def _marks(draft: SubjectDraft) -> list[str]:
    """A line that is not from an export is a new enrollment, and has none."""
    if not draft.uids:
        return []
    return [*draft.uids, *marks.of_samples(each.id for each in draft.samples.details)]
