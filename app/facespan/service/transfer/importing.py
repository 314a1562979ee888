"""Read NDJSON into a gallery: an export, or bare lines of `subject` and `vectors`."""

import codecs
import logging
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from typing import Any

import orjson
from pydantic import ValidationError

from facespan.errors import FacespanError, Invalid, TooLarge
from facespan.memory import JsonSize
from facespan.schemas.base import invalid
from facespan.schemas.transfer import (
    DifferingSetting,
    ErasedLine,
    FaceLine,
    ImportOptions,
    ImportSummary,
    SubjectLine,
    Trailer,
)
from facespan.service.enrollment.erase import erase_kept_out
from facespan.service.open_gallery import OpenGallery
from facespan.service.transfer.batches import BatchWriter, Counts
from facespan.service.transfer.restoring import (
    check_face,
    draft_subject,
    read_header,
    restore_gallery,
)
from facespan.settings import KIB
from facespan.store import erased_names
from facespan.store.subjects import SubjectDraft

# Commas and brackets that a sample needs besides those between its values.
DELIMITERS_PER_SAMPLE = 12
SMALL_LINE_BYTES = 64 * KIB  # A shorter line is parsed without reserving memory.
LOGGED = {"kept_erased", "samples_kept_erased", "expired", "brought_back"}

log = logging.getLogger(__name__)


def import_lines(
    gallery: OpenGallery, lines: Iterable[bytes], options: ImportOptions
) -> ImportSummary:
    """On an error the subjects before it stay, and the error counts them."""
    if options.on_conflict == "replace":
        gallery.caller.require("enroll")
    if options.bring_back:
        gallery.caller.require("admin")
    run = _Import(gallery, options)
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
    finally:
        if any((fields := run.summary().model_dump(include=LOGGED)).values()):
            log.warning("an import held erased or expired data", extra={"fields": fields})
    return run.summary()


class _Import:
    def __init__(self, gallery: OpenGallery, options: ImportOptions):
        self._gallery, self._service, self._counts = gallery, gallery.service, Counts()
        self._writer = BatchWriter(gallery, options, self._counts)
        self._differing: list[DifferingSetting] = []
        self._is_empty, self._expects_trailer = True, False
        self._since_header = 0
        self._replaces, self._has_erasures = options.on_conflict == "replace", False

    def take(self, number: int, line: bytes) -> None:
        if line.isspace() or not line:
            return
        self._is_empty = False
        try:
            with self._reserving_memory(line):
                item = self._parse(self._decode(line))
        except FacespanError as error:
            extra = error.extra | {"line": number}
            raise type(error)(f"Line {number}: {error.detail}", **extra) from error
        if item:
            self._writer.add(item)

    def flush(self) -> None:
        self._writer.flush()

    def finish(self) -> None:
        if self._is_empty:
            raise _not_ndjson("The body is empty")
        self._gallery.latest()  # It must exist, even if no line needed it.
        self._require_trailer()
        if self._replaces and self._has_erasures:
            self._counts.kept_erased += erase_kept_out(self._gallery)

    def summary(self) -> ImportSummary:
        return ImportSummary(**asdict(self._counts), differing_settings=self._differing)

    def _decode(self, line: bytes) -> Any:
        if line.lstrip().startswith(b"["):
            raise _not_ndjson("This is a JSON array")
        try:
            return orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if error.doc.startswith(("NaN", "Infinity", "-Infinity"), error.pos):
                raise _not_ndjson("NaN and Infinity are no numbers in JSON") from None
            what = "The export is cut off or damaged" if self._expects_trailer else "Not JSON"
            raise _not_ndjson(f"{what} ({error.msg})") from None

    def _reserving_memory(self, line: bytes) -> AbstractContextManager[None]:
        if len(line) < SMALL_LINE_BYTES:
            return nullcontext()
        self._check_value_count(line)
        return self._service.memory.reserve(len(line) + JsonSize.of(line).parsing_bytes)

    def _check_value_count(self, line: bytes) -> None:
        limits = self._service.settings
        count = sum(map(line.count, (b",", b"[", b"{"))) - limits.max_metadata_bytes
        if count > 0 and count > limits.max_samples * (
            self._gallery.space.dimension + DELIMITERS_PER_SAMPLE
        ):
            limit = limits.max_samples
            fact = f"A line holds one subject, with at most {limit} vectors of the gallery's size."
            raise TooLarge.over("max_samples", limit, fact)

    def _parse(self, value: Any) -> SubjectDraft | FaceLine | None:
        keys = value.keys() if isinstance(value, dict) else ()
        try:
            if "facespan_export" in keys:
                self._start_export(value)
                return None
            if keys == {"count"}:
                self._end_export(Trailer.model_validate(value))
                return None
            if keys == {"erased"}:
                self._keep_out(ErasedLine.model_validate(value))
                return None
            if "face" in keys:
                return self._face(FaceLine.model_validate(value))
            line = SubjectLine.model_validate(value)
        except ValidationError as error:
            raise invalid(error.errors()) from None
        self._since_header += 1
        return draft_subject(line, self._gallery.space, self._service.settings)

    def _start_export(self, header: dict[str, Any]) -> None:
        self._require_trailer()
        differing = restore_gallery(self._gallery, read_header(header))
        self._differing += [each for each in differing if each not in self._differing]
        self._expects_trailer, self._since_header = True, 0

    def _end_export(self, trailer: Trailer) -> None:
        if trailer.count != self._since_header:
            raise Invalid(
                f"The export had {trailer.count} subjects, but {self._since_header} came."
            )
        self._expects_trailer = False

    def _keep_out(self, line: ErasedLine) -> None:
        self._gallery.caller.require("enroll")
        with self._gallery.write(subjects=False) as change:
            erased_names.add(change.connection, change.gallery, line.erased)
        self._has_erasures = True

    def _face(self, line: FaceLine) -> FaceLine | None:
        if not self._gallery.settings.keep_faces:
            self._counts.faces_dropped += 1
            return None
        # A rebuild computes a sample from its face, so attaching one can overwrite a sample.
        self._gallery.caller.require("enroll")
        check_face(line.face)
        return line

    def _require_trailer(self) -> None:
        if self._expects_trailer:
            raise Invalid(
                f"The export is cut off: it ends after {self._since_header} subjects, without its "
                "last line. Import the whole file, and skip the subjects that exist.",
                cause="export_cut_off",
            )


def _not_ndjson(reason: str) -> Invalid:
    return Invalid(
        f"{reason}. An import has one JSON object on each line, in UTF-8 and not compressed.",
        cause="not_ndjson",
    )
