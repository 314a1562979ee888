"""What the benchmarks share: a server of their own, and tables in Markdown."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from facespan.client import Client
from testkit.datasets import MODELS
from testkit.live import Server


@contextmanager
def serving() -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), models=MODELS) as server:
        yield server.client


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Floats are shares, and are shown as percentages."""

    def shown(cells: Sequence[object]) -> list[str]:
        return [f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in cells]

    print(f"\n{title}")
    heading(*shown(header))
    for cells in rows:
        row(*shown(cells))
