"""Parse the JSON of a set in bounded memory.

A parsed value takes some thirty times the two bytes that it can be written in, so the values of a
large body are counted before they are parsed.
"""

import codecs
import threading
from array import array

from pydantic import ValidationError

from facespan.errors import TooLarge
from facespan.schemas.base import invalid
from facespan.schemas.sets import JsonPair, JsonSet
from facespan.service.intake.inputs import Inputs, Upload
from facespan.settings import Limits

MAX_NUMBERS = 2**24  # About as many as fit in 256 MiB when they are written out in full.
FRAME = 8  # Room for the keys and brackets around the inputs.

# The parser holds the GIL, so taking turns costs no time, and only one body is at its largest.
_turn = threading.Lock()


def parse(body: bytes, model: type[JsonSet | JsonPair], limits: Limits) -> list[Inputs]:
    """The one set of a JsonSet, or the two of a JsonPair."""
    try:
        given = model.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        hint = "Send files as multipart/form-data, or JSON with `images` or `vectors`. "
        raise invalid(error.errors(include_input=False), hint) from None
    sets = [given] if isinstance(given, JsonSet) else [given.left, given.right]
    if any(len(each.images or ()) > limits.max_files for each in sets):
        raise too_many_files(limits)
    return [
        Inputs([Upload.from_base64(text) for text in each.images or ()], each.vectors or ())
        for each in sets
    ]


def parse_large(body: bytes, model: type[JsonSet | JsonPair], limits: Limits) -> list[Inputs]:
    # Anything else, such as a photo sent bare, fails at its first byte with a better message.
    if body[:FRAME].removeprefix(codecs.BOM_UTF8).lstrip()[:1] in b"{[":
        _count(body, limits)
    with _turn:
        return [
            Inputs(each.uploads, [array("f", vector) for vector in each.vectors])
            for each in parse(body, model, limits)
        ]


def too_many_files(limits: Limits) -> TooLarge:
    return TooLarge(
        f"A set may have {limits.max_files} files. Send fewer, or raise FACESPAN_MAX_FILES."
    )


def _count(body: bytes, limits: Limits) -> None:
    if body.count(b'"') // 2 > 2 * limits.max_files + FRAME:
        raise too_many_files(limits)
    if body.count(b"[") + body.count(b"{") > 2 * limits.max_samples + FRAME:
        raise TooLarge(
            f"A set may have {limits.max_samples} vectors. "
            "Send fewer, or raise FACESPAN_MAX_SAMPLES."
        )
    if body.count(b",") >= MAX_NUMBERS:
        raise TooLarge(f"A request may hold {MAX_NUMBERS} numbers. Send the vectors in parts.")
