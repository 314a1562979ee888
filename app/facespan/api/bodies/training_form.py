"""Read a training upload from a request, straight to disk.

Starlette's parser keeps every file under 1 MiB in memory, and a training set is all such files.
"""

from collections.abc import Callable

from fastapi import Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from facespan.api.bodies.uploads import chunks
from facespan.errors import BadRequest, Invalid, TooLarge
from facespan.service.training.files import Spool
from facespan.settings import Limits

ROW_BYTES = 512  # Allowed in the labels for each file: ample for a path, a name and some numbers.
_BINARY = {"type": "string", "format": "binary"}
TRAINING_BODY = {
    "required": True,
    "content": {
        "multipart/form-data": {
            "schema": {
                "type": "object",
                "required": ["files"],
                "properties": {
                    "files": {"type": "array", "minItems": 1, "items": _BINARY},
                    "labels": _BINARY,
                },
                "additionalProperties": False,
            }
        }
    },
}


def read_form(request: Request, spool: Spool, limits: Limits) -> bytes | None:
    """Write `files` to the spool, and return `labels`. For a route that runs in a thread."""
    kind, parameters = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or b"boundary" not in parameters:
        raise Invalid("Send multipart/form-data: `files` (images, or one zip) and `labels` (CSV).")
    form = _Form(spool, ROW_BYTES * limits.max_training_files)
    try:
        parser = form.parser(parameters[b"boundary"])
        for chunk in chunks(request):
            parser.write(chunk)
    except FormParserError as error:
        raise BadRequest("The multipart body is not well formed.") from error
    if not form.complete:
        raise BadRequest("The multipart body is cut off.")
    return None if form.labels is None else bytes(form.labels)


class _Form:
    def __init__(self, spool: Spool, max_labels_bytes: int) -> None:
        self.labels: bytearray | None = None
        self.complete = False
        self._spool = spool
        self._max_labels_bytes = max_labels_bytes
        self._header, self._value = bytearray(), bytearray()
        self._disposition = b""
        self._write: Callable[[bytes], None] = spool.write

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": lambda data, start, end: self._write(data[start:end]),
                "on_end": lambda: setattr(self, "complete", True),
            },
        )

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = bytes(self._value)
        self._header, self._value = bytearray(), bytearray()

    def _begin_part(self) -> None:
        (_, parameters), self._disposition = parse_options_header(self._disposition), b""
        field = parameters.get(b"name", b"").decode(errors="replace")
        if field == "files" and b"filename" in parameters:
            self._spool.begin(parameters[b"filename"].decode(errors="replace"))
            self._write = self._spool.write
        elif field == "labels" and self.labels is None:
            self.labels, self._write = bytearray(), self._add_labels
        else:
            raise Invalid(
                f"The form takes files as `files`, and one `labels`; this {field!r:.80} is "
                "neither. With curl: -F files=@photos.zip -F labels=@labels.csv"
            )

    def _add_labels(self, data: bytes) -> None:
        assert self.labels is not None
        self.labels += data
        if len(self.labels) > self._max_labels_bytes:
            raise TooLarge(
                f"The labels may have {self._max_labels_bytes} bytes: {ROW_BYTES} for each of "
                "FACESPAN_MAX_TRAINING_FILES."
            )
