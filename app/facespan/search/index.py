"""The bases of one gallery in memory, changed a subject at a time while scans go on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate

import numpy as np

from facespan.search.scan.fixed_point import Rows
from facespan.search.scan.pages import Page

# The most that a write ever copies. Large enough that a page's overhead in a scan is about 1%.
PAGE_BYTES = 8 * 2**20
# A page is repacked once this share of its rows belongs to no subject, to bound wasted memory.
MAX_UNUSED_SHARE = 1 / 8
# What a subject takes besides its basis: its entries in a page and in `_page_of`.
SUBJECT_BYTES = 100


class Index:
    """One thread at a time may update. Any number may scan `pages` meanwhile, without a lock."""

    def __init__(self, dimension: int, page_bytes: int = PAGE_BYTES) -> None:
        self.pages: tuple[Page, ...] = ()
        """A snapshot, which no later update alters."""
        self.nbytes = 0
        self.dimension = dimension
        self._page_rows = page_bytes // (dimension * np.dtype(np.float32).itemsize)
        self._by_number: dict[int, Page] = {}
        self._page_of: dict[int, int] = {}
        """The number of the page that holds each subject."""

    def __len__(self) -> int:
        return len(self._page_of)

    def update(self, bases: Mapping[int, Rows], erased: Iterable[int] = ()) -> None:
        """Add or replace some subjects and erase others. A scan sees all of it or none."""
        for number in self._commit(bases, erased):
            page = self._by_number.get(number)
            if page and page.ranks.sum() < page.used * (1 - MAX_UNUSED_SHARE):
                self._commit({id_: page.basis(slot) for slot, id_ in enumerate(page.ids.tolist())})

    def _commit(self, bases: Mapping[int, Rows], erased: Iterable[int] = ()) -> list[int]:
        """Make the change on a copy, then publish it. Returns the pages that lost subjects."""
        draft = dict(self._by_number)
        removed = defaultdict(list)
        for subject_id in {*bases, *erased} & self._page_of.keys():
            removed[self._page_of[subject_id]].append(subject_id)
        for number, ids in removed.items():
            draft[number] = draft[number].without(ids)
            if not len(draft[number].ids):
                del draft[number]
        page_of = self._append(draft, list(bases), list(bases.values()))

        for ids in removed.values():
            for subject_id in ids:
                del self._page_of[subject_id]
        self._page_of.update(page_of)
        self._by_number, self.pages = draft, tuple(draft.values())
        self.nbytes = sum(page.nbytes for page in self.pages) + len(self) * SUBJECT_BYTES
        return list(removed)

    def _append(self, draft: dict[int, Page], ids: list[int], bases: list[Rows]) -> dict[int, int]:
        """Write subjects to the last page, and to new ones as it fills. Returns their pages."""
        page_of: dict[int, int] = {}
        ends = list(accumulate(map(len, bases), initial=0))
        number, done = next(reversed(draft), 0), 0
        while done < len(ids):
            page = draft.get(number) or Page.empty(self.dimension)
            limit = max(self._page_rows, len(bases[done]))
            stop = bisect_right(ends, ends[done] + limit - page.used) - 1
            if stop > done:
                needed = page.used + ends[stop] - ends[done]
                if needed > page.capacity:
                    # The first page grows by doubling, so that a small gallery stays small.
                    wanted = limit if number else max(needed, 2 * page.capacity)
                    page = page.grown(min(wanted, limit))
                draft[number] = page.extended(ids[done:stop], bases[done:stop])
                page_of |= dict.fromkeys(ids[done:stop], number)
                done = stop
            number += 1
        return page_of
