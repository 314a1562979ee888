"""Read multipart/form-data.

Starlette's reader moves large files to disk and keeps small ones in memory. We need the opposite
choice by route: a set never touches the disk, and a training upload never stays in memory.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from facespan.errors import BadRequest, TooLarge

Write = Callable[[bytes], object]


@dataclass(frozen=True)
class Part:
    field: str
    file_name: str | None
    """None for a text field."""
    data: bytes


def is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


async def read_parts(request: Request, max_parts: int, too_many: TooLarge) -> list[Part]:
    """All parts, in memory. `too_many` is raised as soon as there are more than `max_parts`."""
    parts: list[tuple[str, str | None, io.BytesIO]] = []

    def open_part(field: str, file_name: str | None) -> Write:
        if len(parts) == max_parts:
            raise too_many
        parts.append((field, file_name, buffer := io.BytesIO()))
        return buffer.write

    reader = FormReader(request, open_part)
    try:
        async for chunk in request.stream():
            reader.feed(chunk)
        reader.finish()
        # A browser sends a field that was left blank as a part with no file name and no content.
        return [
            Part(field, file_name, buffer.getvalue())
            for field, file_name, buffer in parts
            if file_name or buffer.tell()
        ]
    finally:
        for _, _, buffer in parts:
            buffer.close()  # The parser is in a reference cycle, which would keep the bytes.


class FormReader:
    """Calls `open_part` with each part's field and file name, to learn where its bytes go."""

    def __init__(self, request: Request, open_part: Callable[[str, str | None], Write]) -> None:
        boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary")
        if not boundary:
            raise BadRequest("The Content-Type of the multipart body has no boundary.")
        self._open_part = open_part
        self._write: Write = len
        self._header, self._value = bytearray(), bytearray()
        self._disposition = b""
        self._is_complete = False
        self._boundary = boundary
        self._parser: MultipartParser | None = None

    def feed(self, chunk: bytes) -> None:
        try:
            self._parser = self._parser or self._new_parser()
            self._parser.write(chunk)
        except FormParserError as error:
            raise BadRequest("The multipart body is not well formed.") from error

    def finish(self) -> None:
        if not self._is_complete:
            raise BadRequest("The multipart body is cut off.")

    def _new_parser(self) -> MultipartParser:
        return MultipartParser(
            self._boundary,
            {
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": self._add_data,
                "on_end": self._end,
            },
        )

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = bytes(self._value)
        self._header, self._value = bytearray(), bytearray()

    def _begin_part(self) -> None:
        (_, parameters), self._disposition = parse_options_header(self._disposition), b""
        names = {key: value.decode(errors="replace") for key, value in parameters.items()}
        self._write = self._open_part(names.get(b"name", ""), names.get(b"filename"))

    def _add_data(self, data: bytes, start: int, end: int) -> None:
        self._write(data[start:end])

    def _end(self) -> None:
        self._is_complete = True
