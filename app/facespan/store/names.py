"""Names as they are stored, with the forms by which subjects are found, searched and sorted."""

import unicodedata
import zlib
from functools import lru_cache
from typing import Any

APOSTROPHES = "'`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u2032"
# Latin letters that Unicode does not decompose, and that people type without their marks.
PLAIN_LETTERS = dict(zip("æœþøłđðħ\u0131", ["ae", "oe", "th", *"olddhi"], strict=True))
_SIMPLIFIED = str.maketrans(PLAIN_LETTERS | dict.fromkeys(APOSTROPHES, ""))


def columns(name: str) -> dict[str, Any]:
    folded = fold(name)
    return {
        "name": name,
        "draw": checksum(name),
        "folded_name": folded,
        "folded_checksum": checksum(folded.replace(" ", "")),
    }


def storable(file_name: str | None) -> str | None:
    """A file's name without NUL, which Postgres does not take in text."""
    return file_name and file_name.replace("\0", "\N{REPLACEMENT CHARACTER}")


def checksum(text: str) -> int:
    """31 bits, to fit a signed integer column."""
    return zlib.crc32(text.encode()) >> 1


def fold(name: str) -> str:
    """The name's words in lower case, without accents, apostrophes or punctuation."""
    letters = unicodedata.normalize("NFKD", name.translate(_SIMPLIFIED)).casefold()
    return " ".join("".join(map(_fold_character, letters.translate(_SIMPLIFIED))).split())


@lru_cache(4096)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if unicodedata.combining(character) or category == "Cf":
        return ""
    return " " if category.startswith("P") else character
