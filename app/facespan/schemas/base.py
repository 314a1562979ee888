"""The values that several requests share."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

from facespan import schemas
from facespan.errors import Invalid

MAX_NAME_LENGTH = 128
MAX_DIMENSION = 4096  # The largest face descriptors in use (VGG-Face).
RIGHT_ANGLE = 1.5708  # Rounded up, so that every spelling of pi/2 is within range.
MAX_FIELD_PROBLEMS = 10
_UNION_LABEL = re.compile(r"int|float|str|bool|constrained-.*|.*\[.*\]")


class Model(BaseModel):
    """An answer. Unknown fields are ignored, so an older client works with a newer server."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=schemas.for_server, defer_build=True
    )


class Strict(Model):
    """A request. Unknown fields are refused, so a typing error cannot pass as a default."""

    # FastAPI warns about a request whose validator is built on first use.
    model_config = ConfigDict(extra="forbid", defer_build=not schemas.for_server)


def clean_name(name: str) -> str:
    """The composed (NFC) form of a name, if it can stand as one segment of a path."""
    name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters, not {len(name)}")
    if "/" in name or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a name cannot contain '/' or a control character")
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


class FieldProblem(Model):
    name: str
    """The parameter or JSON field, such as `rank` or `left.vectors[0]`."""
    message: str


class Problem(Model):
    """An error, after RFC 9457."""

    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    code: str
    """The kind of error. It is stable, so programs can test it."""
    cause: str | None = None
    """A finer code, given where a program may need to react. It is stable too."""
    message: str = ""
    """What went wrong, in words that suit any interface."""
    detail: str
    """The message, followed by advice for callers of the HTTP API."""
    fields: list[FieldProblem] | None = None
    """The values that were not valid."""


class Health(Model):
    status: Literal["ok"] = "ok"


def invalid(errors: Sequence[Mapping[str, Any]], **extra: Any) -> Invalid:
    """Pydantic's errors as one problem that names fields and rules, and repeats no value."""
    rules: dict[str, list[str]] = {}
    for error in errors[:MAX_FIELD_PROBLEMS]:
        rules.setdefault(_field_name(error), []).append(_rule(error))
    # A field of several types has one error for each of them.
    sentences = {
        name: ", or ".join([first, *(rule.removeprefix("should be ") for rule in others)]) + "."
        for name, (first, *others) in rules.items()
    }
    fields = [
        {"name": name, "message": text[0].upper() + text[1:]} for name, text in sentences.items()
    ]
    message = " ".join(
        f"{name}: {text}" if name else field["message"]
        for (name, text), field in zip(sentences.items(), fields, strict=True)
    )
    return Invalid(message, fields=fields, **extra)


def _field_name(error: Mapping[str, Any]) -> str:
    """The error's location, without the labels that pydantic adds for the members of a union."""
    name = ""
    for part in error["loc"]:
        if isinstance(part, int):
            name += f"[{part}]"
        elif error["type"] == "extra_forbidden" or not _UNION_LABEL.fullmatch(part):
            # The name of an unknown field is the caller's, and may hold a lone surrogate.
            name += "." + part[:MAX_NAME_LENGTH].encode(errors="replace").decode()
    return name.removeprefix(".")


def _rule(error: Mapping[str, Any]) -> str:
    match error["type"]:
        case "missing":
            return "a value is required"
        case "extra_forbidden":
            return "there is no such field"
        case "int_parsing" | "int_type" | "int_from_float":
            return "should be a whole number"
        case "float_parsing" | "float_type":
            return "should be a number"
        case "bool_parsing" | "bool_type":
            return "should be true or false"
    text: str = error["msg"].removeprefix("Input ").removeprefix("Value error, ")
    return text.replace(" after validation", "").rstrip(".")
