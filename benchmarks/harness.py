"""What the accuracy benchmarks share: a server of their own, and tables in Markdown."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from benchmarks.datasets import MODELS
from facespan.client import Client
from tests.live import Server


@contextmanager
def serving() -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), models=MODELS) as server:
        yield server.client


def table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Floats are shares, and are shown as percentages."""
    print(f"\n{title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
