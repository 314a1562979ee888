"""Store the subjects and faces of an import, many to a transaction."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from facespan.errors import Conflict, FacespanError, Forbidden
from facespan.schemas.transfer import NAMES_LEFT_OUT, FaceLine, ImportOptions
from facespan.service.enrollment.conflicts import check_conflicts
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.transfer import erased
from facespan.settings import MIB
from facespan.store import faces, subjects
from facespan.store.erasure import standings
from facespan.store.subjects import SubjectDraft

# Enough to spread the cost of a commit, and few enough that other writers do not wait long.
BATCH_SUBJECTS = 500
BATCH_BYTES = 4 * MIB


@dataclass
class Counts:
    imported: int = 0
    replaced: int = 0
    skipped: int = 0
    kept_suspended: int = 0
    kept_erased: int = 0
    samples_kept_erased: int = 0
    expired: int = 0
    left_out: list[str] = field(default_factory=list)
    brought_back: int = 0
    faces_dropped: int = 0


@dataclass
class _Batch:
    drafts: dict[str, SubjectDraft] = field(default_factory=dict)
    pngs: dict[str, dict[str, bytes]] = field(default_factory=lambda: defaultdict(dict))
    """By subject's name, then by sample id."""
    nbytes: int = 0

    @property
    def is_full(self) -> bool:
        return max(len(self.drafts), len(self.pngs)) >= BATCH_SUBJECTS or self.nbytes >= BATCH_BYTES


class BatchWriter:
    def __init__(self, gallery: OpenGallery, options: ImportOptions, counts: Counts) -> None:
        self._gallery, self._database = gallery, gallery.service.database
        self._on_conflict, self._counts = options.on_conflict, counts
        self._bring_back = set(options.bring_back)
        self._batch = _Batch()

    def add(self, item: SubjectDraft | FaceLine) -> None:
        is_repeat = isinstance(item, SubjectDraft) and item.name in self._batch.drafts
        if self._batch.is_full or is_repeat:
            self.flush()
        if isinstance(item, SubjectDraft):
            self._batch.drafts[item.name] = item
            self._batch.nbytes += item.samples.vectors.nbytes
        else:
            self._batch.pngs[item.subject][item.sample] = item.face
            self._batch.nbytes += len(item.face)

    def flush(self) -> None:
        """Store what is waiting. That is all before the first subject that is refused."""
        batch, self._batch = self._batch, _Batch()
        if not (batch.drafts or batch.pngs):
            return
        rule = self._gallery.stored_space.rule
        with self._gallery.write() as change:
            connection, gallery = change.connection, change.gallery
            taken = subjects.ids_by_name(connection, gallery, {*batch.drafts, *batch.pngs})
            screened = erased.screen(change, rule, batch.drafts, taken, self._bring_back)
            wanted, left_out = screened.wanted, screened.erased + screened.expired
            accepted, refusal = self._accept(change, wanted, taken)
            refused = list(wanted)[len(accepted) :]
            new = [name for name in accepted if name not in taken]
            replaced = [
                name for name in accepted if name in taken and self._on_conflict == "replace"
            ]
            returning = screened.returning.intersection(new + replaced)
            for name in returning:
                erased.bring_back(change, wanted[name])
            # Who returns counts as changed, since a backup may have the expiry that erased them.
            staying = [taken[name] for name in replaced if name not in returning]
            earlier = standings.stored(connection, staying)
            kept_suspended = 0
            for draft in (wanted[name] for name in replaced):
                stored = subjects.overwrite(connection, gallery, taken[draft.name], draft)
                kept_suspended += stored.suspended and not draft.suspended
            new_ids = subjects.insert(connection, gallery, [wanted[name] for name in new])
            if written := new_ids + [taken[name] for name in replaced]:
                change.audit("import", *written)
            # Skipped subjects get their faces too, which completes an import that was cut off.
            ids = taken | dict(zip(new, new_ids, strict=True))
            later = standings.stored(connection, [ids[name] for name in {*replaced, *returning}])
            change.list_standings(dict(later.items() - earlier.items()))
            if returning:
                change.audit("bring_back", *(ids[name] for name in returning))
            if left_out:
                change.audit("leave_out", *[None] * len(left_out))
            if gallery.settings.keep_faces:
                for name in batch.pngs.keys() & ids.keys() - {*refused, *left_out}:
                    faces.attach(connection, ids[name], batch.pngs[name])

        before = self._counts.imported
        self._counts.imported += len(written)
        self._counts.replaced += len(replaced)
        self._counts.kept_suspended += kept_suspended
        self._counts.kept_erased += len(screened.erased)
        self._counts.samples_kept_erased += sum(
            len(batch.drafts[name].samples) - len(wanted[name].samples) for name in new + replaced
        )
        self._counts.expired += len(screened.expired)
        self._counts.left_out += left_out[: NAMES_LEFT_OUT - len(self._counts.left_out)]
        self._counts.brought_back += len(returning)
        self._counts.skipped += len(accepted) - len(written)
        if replaced:
            self._database.scrub()
        if before >= BATCH_SUBJECTS and before.bit_length() < self._counts.imported.bit_length():
            self._database.note_growth()  # At each doubling.
        if refusal:
            raise refusal

    def _accept(
        self, change: Transaction, drafts: dict[str, SubjectDraft], taken: Collection[str]
    ) -> tuple[list[str], FacespanError | None]:
        """The names up to the first subject that is refused, and the reason if one is."""
        caller, accepted = self._gallery.caller, list[str]()
        for name, draft in drafts.items():
            if name in taken and self._on_conflict == "fail":
                detail = f"The gallery has a subject '{name}' already."
                return accepted, Conflict(detail, cause="import_conflict", subject=name)
            try:
                # A key that may only add gets no further with an import than with an enrollment.
                if name not in taken and not caller.may("enroll"):
                    caller.require("enroll" if draft.suspended else "add")
                    check_conflicts(self._gallery, change, draft.as_subject(), is_new=True)
            except (Conflict, Forbidden) as error:
                return accepted, type(error)(f"'{name}': {error}", subject=name, **error.extra)
            accepted.append(name)
        return accepted, None
