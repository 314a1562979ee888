"""The values that several requests share."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

from facespan.errors import Invalid

MAX_NAME_LENGTH = 128
MAX_DIMENSION = 4096  # The largest face descriptors in use (VGG-Face).
RIGHT_ANGLE = 1.5708  # Rounded up, so that every spelling of pi/2 is within range.


class Model(BaseModel):
    """An answer. Unknown fields are ignored, so a client outlives additions to the server."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class Strict(Model):
    """A request. Unknown fields are refused, so a typing error cannot pass as a default."""

    # Answers are built on first use, for a quick command line; FastAPI warns if requests are.
    model_config = ConfigDict(extra="forbid", defer_build=False)


def clean_name(name: str) -> str:
    """The composed (NFC) form of a name, if it can stand as one segment of a path."""
    name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters, not {len(name)}")
    if "/" in name or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a name holds no '/' and no control character")
    if name in (".", ".."):
        raise ValueError("a name cannot be '.' or '..'")
    return name


Name = Annotated[
    str,
    AfterValidator(clean_name),
    WithJsonSchema(
        {
            "type": "string",
            "minLength": 1,
            "maxLength": MAX_NAME_LENGTH,
            "description": "Unicode text without '/' or control characters, and not '.' or '..'.",
        }
    ),
]
Crop = Literal["detect", "aligned"]
Rate = Annotated[float, Field(gt=0, lt=1)]
Angle = Annotated[float, Field(ge=0, le=RIGHT_ANGLE)]
Box = tuple[int, int, int, int]


class Problem(Model):
    """An error, after RFC 9457."""

    model_config = ConfigDict(extra="allow")

    title: str
    status: int
    code: str
    """Stable; the thing for programs to test."""
    detail: str


class Health(Model):
    status: Literal["ok"] = "ok"


def invalid(errors: Sequence[Mapping[str, Any]], where: str = "") -> Invalid:
    """Validation errors as one message that names fields and rules, and echoes no input."""
    causes = [
        f"{'.'.join(str(part) for part in error['loc'])}: {error['msg']}".removeprefix(": ")
        for error in errors[:3]
    ]
    return Invalid(where + "; ".join(causes).replace("Value error, ", ""))
