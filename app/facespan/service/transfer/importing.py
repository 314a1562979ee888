"""Read NDJSON into a gallery: an export, or bare lines of `subject` and `vectors`."""

import codecs
from collections.abc import Iterable
from typing import Any

import orjson
from pydantic import ValidationError

from facespan.errors import Conflict, FacespanError, Invalid, TooLarge
from facespan.schemas.base import invalid
from facespan.schemas.transfer import (
    ImportSummary,
    OnConflict,
    SubjectLine,
    Trailer,
)
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.transfer.restoring import draft_subject, read_header, restore_gallery
from facespan.settings import MIB
from facespan.spaces.space import Space
from facespan.store import audit, galleries, subjects
from facespan.store.galleries import Gallery
from facespan.store.subjects import SubjectDraft

# To a transaction: enough to spread the cost of a commit, and other writers still get their turn.
BATCH_SUBJECTS = 500
BATCH_BYTES = 4 * MIB
FORM = (
    "Send one JSON object on each line, in UTF-8 and not compressed. With curl: --data-binary @FILE"
)
DETAIL_MARKS = 8  # Commas and brackets that a sample needs besides those between its values.


def import_lines(
    service: Service,
    caller: Caller,
    gallery_name: str,
    lines: Iterable[bytes],
    on_conflict: OnConflict,
) -> ImportSummary:
    """On an error the subjects before it stay, each whole, and the error counts them."""
    run = _Import(service, caller, gallery_name, on_conflict)
    try:
        try:
            for number, line in enumerate(lines, 1):
                run.take(number, line.removeprefix(codecs.BOM_UTF8))
        finally:
            run.flush()
        run.finish()
    except FacespanError as error:
        error.extra |= run.summary().model_dump()
        raise
    return run.summary()


class _Import:
    def __init__(self, service: Service, caller: Caller, name: str, on_conflict: OnConflict):
        self._service, self._caller, self._name = service, caller, name
        self._on_conflict = on_conflict
        self._target: tuple[Gallery, Space] | None = None
        self._batch: dict[str, SubjectDraft] = {}
        self._batch_bytes = 0
        self._is_empty, self._expects_trailer = True, False
        self._since_header = self._imported = self._replaced = self._skipped = 0

    def take(self, number: int, line: bytes) -> None:
        if line.isspace() or not line:
            return
        self._is_empty = False
        try:
            if line.lstrip().startswith(b"["):
                raise Invalid(f"This is a JSON array. {FORM}")
            self._count_values(line)
            draft = self._parse(orjson.loads(line))
        except orjson.JSONDecodeError as error:
            cause = self._cause(error)
            raise Invalid(f"Line {number}: {cause}. {FORM}", line=number) from None
        except ValidationError as error:
            raise Invalid(f"Line {number}: {invalid(error.errors())}", line=number) from None
        except FacespanError as error:
            raise type(error)(f"Line {number}: {error.detail}", line=number) from error
        if draft:
            full = len(self._batch) >= BATCH_SUBJECTS or self._batch_bytes >= BATCH_BYTES
            if full or draft.name in self._batch:
                self.flush()
            self._batch[draft.name] = draft
            self._batch_bytes += draft.samples.vectors.nbytes

    def flush(self) -> None:
        batch, self._batch, self._batch_bytes = self._batch, {}, 0
        if not batch:
            return
        gallery, _ = self._open()
        with self._service.database.write() as connection:
            version = galleries.next_version(connection, gallery)
            taken = subjects.ids_by_name(connection, gallery, batch)
            names = list(batch)
            clash = next((name for name in names if name in taken), None)
            if clash and self._on_conflict == "fail":
                names = names[: names.index(clash)]
            replaced = [name for name in taken if self._on_conflict == "replace"]
            for name in replaced:
                subjects.update(connection, taken[name], version, batch[name])
            new = [batch[name] for name in names if name not in taken]
            ids = subjects.insert(connection, gallery, version, new) if new else []
            if ids := ids + [taken[name] for name in replaced]:
                audit.record(connection, self._caller, "import", gallery.name, ids)
        before, self._imported = self._imported, self._imported + len(ids)
        self._replaced += len(replaced)
        self._skipped += len(names) - len(ids)
        if replaced:
            self._service.database.scrub()
        if before >= BATCH_SUBJECTS and before.bit_length() < self._imported.bit_length():
            self._service.database.note_growth()  # At each doubling.
        if clash and self._on_conflict == "fail":
            raise Conflict(
                f"The gallery has a subject '{clash}' already. "
                "Send on_conflict=skip or on_conflict=replace."
            )

    def finish(self) -> None:
        if self._is_empty:
            raise Invalid(f"The body is empty. {FORM}")
        self._open()
        self._require_trailer()

    def summary(self) -> ImportSummary:
        return ImportSummary(
            imported=self._imported, replaced=self._replaced, skipped=self._skipped
        )

    def _open(self) -> tuple[Gallery, Space]:
        if self._target is None:
            self._target = self._service.gallery_and_space(self._name)
        return self._target

    def _cause(self, error: orjson.JSONDecodeError) -> str:
        if error.doc.startswith(("NaN", "Infinity", "-Infinity"), error.pos):
            return "NaN and Infinity are no numbers in JSON"
        what = "The export is cut off or damaged" if self._expects_trailer else "Not JSON"
        return f"{what} ({error.msg})"

    def _count_values(self, line: bytes) -> None:
        """Before parsing, since a value then takes many times the bytes that it is written in."""
        limits = self._service.settings
        if len(line) < MIB:
            return
        marks = sum(map(line.count, (b",", b"[", b"{"))) - limits.max_metadata_bytes
        if marks > 0 and marks > limits.max_samples * (self._open()[1].dimension + DETAIL_MARKS):
            raise TooLarge(
                f"A line holds one subject, with at most {limits.max_samples} vectors of the "
                "gallery's dimension. Send fewer, or raise FACESPAN_MAX_SAMPLES."
            )

    def _parse(self, value: Any) -> SubjectDraft | None:
        keys = value.keys() if isinstance(value, dict) else ()
        if "facespan_export" in keys:
            self._require_trailer()
            restore_gallery(self._service, self._caller, self._name, read_header(value))
            self._expects_trailer, self._since_header = True, 0
            return None
        if keys == {"count"}:
            if (count := Trailer.model_validate(value).count) != self._since_header:
                raise Invalid(f"The export had {count} subjects, but {self._since_header} came.")
            self._expects_trailer = False
            return None
        self._since_header += 1
        return draft_subject(
            SubjectLine.model_validate(value), self._open()[1], self._service.settings
        )

    def _require_trailer(self) -> None:
        if self._expects_trailer:
            raise Invalid(
                f"The export is cut off: it ends after {self._since_header} subjects, without its "
                "last line. Import the whole file, with on_conflict=skip."
            )
