"""Read a training upload from a request, straight to disk."""

import io

from fastapi import Request

from facespan.api.bodies.forms import FormReader, Write, is_form
from facespan.api.bodies.uploads import chunks
from facespan.errors import Invalid, TooLarge
from facespan.service.training.files import Spool
from facespan.settings import Limits

ROW_BYTES = 512  # Allowed in the labels for each file: ample for a path, a name and some numbers.
_BINARY = {"type": "string", "format": "binary"}
TRAINING_BODY = {
    "required": False,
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
    if not is_form(request):
        raise Invalid("Send multipart/form-data: `files` (images, or one zip) and `labels` (CSV).")
    max_labels_bytes = ROW_BYTES * limits.max_training_files
    labels, has_labels = io.BytesIO(), False

    def write_labels(data: bytes) -> None:
        if labels.tell() + len(data) > max_labels_bytes:
            fact = f"The labels may have {max_labels_bytes} bytes, which is {ROW_BYTES} a file."
            raise TooLarge.over("max_training_files", limits.max_training_files, fact, "Send less")
        labels.write(data)

    def open_part(field: str, file_name: str | None) -> Write:
        nonlocal has_labels
        if field == "files" and file_name is not None:
            spool.begin(file_name)
            return spool.write
        if field == "labels" and not has_labels:
            has_labels = True
            return write_labels
        raise Invalid(
            f"The form takes files as `files`, and one `labels`; this {field!r:.80} is "
            "neither. With curl: -F files=@photos.zip -F labels=@labels.csv"
        )

    with labels:
        reader = FormReader(request, open_part)
        for chunk in chunks(request):
            reader.feed(chunk)
        reader.finish()
        return labels.getvalue() if has_labels else None
