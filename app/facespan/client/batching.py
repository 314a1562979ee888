"""Divide any number of items among requests."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item],
    count: int,
    size: float = math.inf,
    size_of: Callable[[Item], int] = lambda _: 0,
) -> Iterator[list[Item]]:
    """Each has at most `count` items of `size` in all. A larger item has a batch to itself."""
    batch: list[Item] = []
    total = 0
    for item in items:
        own = size_of(item)
        if batch and (len(batch) == count or total + own > size):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += own
    if batch:
        yield batch
