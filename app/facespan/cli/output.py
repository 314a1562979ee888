"""Results go to standard output, and all else to standard error. No text is read as markup."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TextIO

import typer

from facespan.tabular import writer

# What a terminal would obey: controls, line breaks and changes of writing direction.
OBEYED = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return OBEYED.sub(lambda found: ascii(found[0])[1:-1], text)


def say(*lines: str, bold: bool = False) -> None:
    _write(sys.stdout, lines, bold)


def note(*lines: str, bold: bool = False) -> None:
    _write(sys.stderr, lines, bold)


def _write(stream: TextIO, lines: Iterable[str], bold: bool) -> None:
    text = "".join(f"{plain(line)}\n" for line in lines)
    # Under a narrow locale, a name is better spelled out in escapes than lost to an error.
    encoding = getattr(stream, "rich_proxied_file", stream).encoding  # As under a progress bar.
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    stream.write(typer.style(text, bold=True) if bold and stream.isatty() else text)
    stream.flush()


def print_json(value: object) -> None:
    from pydantic_core import to_json

    print(to_json(value, ensure_ascii=True).decode())


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], write: Callable[..., None] = say
) -> None:
    """Rich's tables would wrap and cut names, and take a minute for a large gallery."""
    from rich.cells import cell_len

    cells = [list(header), *([plain(cell(value)) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(
            text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]
    write(lines[0], bold=True)
    write(*lines[1:])


def write_csv(path: Path, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """The path - is standard output."""
    to_output = str(path) == "-"
    target = sys.stdout.fileno() if to_output else path
    with open(target, "w", encoding=writer.ENCODING, newline="", closefd=not to_output) as file:
        writer.write_table(file, header, rows)
    if not to_output:
        note(f"Wrote {count(len(rows), 'row')} to {path}.")


def facts(values: Mapping[str, object]) -> None:
    """A label and a value on each line. Those without a value are left out."""
    shown = {label: cell(value) for label, value in values.items() if value is not None}
    width = max(map(len, shown))
    say(*(f"{label:{width}}  {text}" for label, text in shown.items()))


def cell(value: object) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:g}"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M}"
        case list() | tuple():
            return ", ".join(map(cell, value))
        case dict():
            return ", ".join(f"{key}={cell(each)}" for key, each in value.items())
    return str(value)


def local_time(moment: datetime) -> str:
    """Spreadsheets take this form for a time, and one with a zone for text."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def angle(radians: float | None) -> str:
    return "-" if radians is None else f"{radians:.4f}"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[..., None]]:
    """A bar on a terminal, and nothing elsewhere.

    It yields a function to tell how much is done, and the total if that was not known at first.
    """
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done, total=None: bar.update(task, completed=done, total=total)
