"""From what a caller has (paths, bytes, arrays) to the body of a request."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import orjson

from facespan.client import arrays, files
from facespan.errors import Invalid

if TYPE_CHECKING:
    from numpy.typing import NDArray

AnyPath: TypeAlias = str | os.PathLike[str]
Item: TypeAlias = "AnyPath | bytes | IO[bytes] | NDArray[Any] | list[float]"
Set: TypeAlias = "Item | Iterable[Item] | Vectors"
"""Images and clips as paths, folders, bytes or open files; grey or RGB arrays; or vectors."""


@dataclass(frozen=True)
class Vectors:
    """Vectors with what is known about each."""

    vectors: Iterable[Item]
    sources: Iterable[int] | None = None
    """Vectors with the same number count as the frames of one clip."""
    qualities: Iterable[float] | None = None
    """As `Client.faces` gave them. Without them, vectors count as those of poor photos."""

    def __iter__(self) -> Iterator[Item]:
        return iter(self.vectors)


def body(**sets: Set) -> dict[str, Any]:
    """Arguments for httpx. Keywords are the form's fields; a lone `files` is the JSON itself."""
    items = {field: list(named_items(given)) for field, given in sets.items()}
    if not all(items.values()):
        raise Invalid("A set needs at least one image, clip or vector, and this one is empty.")
    is_vector = [arrays.is_vector(item) for each in items.values() for item, _ in each]
    if not any(is_vector):
        return {"files": [(field, part(*named)) for field, each in items.items() for named in each]}
    if not all(is_vector):
        raise Invalid("A request has either images or vectors, not both.")
    document = {field: {"vectors": [row for row, _ in each]} for field, each in items.items()}
    for field, given in sets.items():
        if isinstance(given, Vectors):
            known = {"sources": given.sources, "qualities": given.qualities}
            document[field] |= {key: list(each) for key, each in known.items() if each is not None}
    content = orjson.dumps(
        document.get("files", document),
        default=lambda array: array.tolist(),
        option=orjson.OPT_SERIALIZE_NUMPY,
    )
    return {"content": content, "headers": {"content-type": "application/json"}}


def part(item: Any, name: str | None = None) -> tuple[str, Any, str]:
    """One file of a form: its name, content and type."""
    content: files.LazyFile | bytes
    if isinstance(item := _as_path(item), Path):
        name, content = name or files.upload_name(item.name), files.content(item)
    elif isinstance(item, bytes | bytearray):
        content = bytes(item)
    elif hasattr(item, "read"):
        content = item.read()
    elif hasattr(item, "dtype"):
        content = arrays.png(item)
    else:
        raise Invalid(f"An image is a path, bytes, a file or an array, not {type(item).__name__}.")
    # The server goes by content, and guessing a type would make httpx load the system's table.
    return name or "upload", content, "application/octet-stream"


def named_items(given: Any) -> Iterator[tuple[Any, str | None]]:
    """Each with a name, if it needs more than its own: two folders may both have a 1.jpg."""
    for item in map(_as_path, [given] if _is_single(given) else given):
        if isinstance(item, Path) and item.is_dir():
            for path in files.files_in(item):
                yield path, files.upload_name(path.relative_to(item))
        else:
            yield item, None


def _as_path(item: Any) -> Any:
    return files.as_path(item) if isinstance(item, str | os.PathLike) else item


def _is_single(given: Any) -> bool:
    if hasattr(given, "dtype"):
        return given.ndim == 1 or arrays.is_one_image(given)
    return (
        isinstance(given, str | bytes | bytearray)
        or not isinstance(given, Iterable)
        or hasattr(given, "read")
        or arrays.is_vector(given)
    )
