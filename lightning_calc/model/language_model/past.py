"""The keys and values of a search, in pages (Kwon et al., PagedAttention).

All questions take their pages from one pool, so that attention can take all their tokens at once.
"""

from dataclasses import dataclass, field
from heapq import heappop, heappush

import numpy as np
from numpy.typing import DTypeLike

PAGE = 32  # slots, each of which holds one token


class Pool:
    """Pages cost no memory until they are first used, and so the lowest free one is always taken."""

    def __init__(self, layers: int, heads: int, size: int, dtype: DTypeLike, pages: int) -> None:
        self.keys = [np.empty((pages, heads, size, PAGE), dtype) for _ in range(layers)]
        self.values = [np.empty((pages, heads, PAGE, size), dtype) for _ in range(layers)]
        self.free = list(range(pages))

    def take(self, copied: int | None = None) -> int:
        """A blank page, or a copy of one."""
        if not self.free:
            self._double()
        page = heappop(self.free)
        for table in self.keys + self.values:
            table[page] = 0 if copied is None else table[copied]
        return page

    def close(self) -> None:
        """Frees the memory at once. An error's traceback may keep a search's variables for a long time."""
        self.keys, self.values = [], []

    def _double(self) -> None:
        pages = len(self.keys[0])
        for tables in self.keys, self.values:
            for layer, table in enumerate(tables):
                tables[layer] = np.empty((2 * pages, *table.shape[1:]), table.dtype)
                tables[layer][:pages] = table
        self.free = list(range(pages, 2 * pages))


@dataclass
class Past:
    """One question's pages, in the order of its slots."""

    pool: Pool
    pages: list[int] = field(default_factory=list)

    def make_room(self, slots: int) -> None:
        while len(self.pages) * PAGE < slots:
            self.pages.append(self.pool.take())

    def copy(self) -> "Past":
        return Past(self.pool, list(map(self.pool.take, self.pages)))

    def release(self) -> None:
        while self.pages:
            heappush(self.pool.free, self.pages.pop())
