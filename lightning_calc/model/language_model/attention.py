"""A merged Llama's attention, for all the tokens of a pass.

Both of its products are weighted sums of a table's rows. These read 16 bits directly, and a token's result
does not depend on other tokens.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lightning_calc.model.language_model.bags import bags, weighted_sums
from lightning_calc.model.language_model.past import PAGE, Past


class Token(NamedTuple):
    id: int
    past: Past
    path: list[int]  # the slots that it sees, of which the last is its own


class Attention:
    def __init__(self, tokens: Sequence[Token], heads: int) -> None:
        self.pool, self.heads = tokens[0].past.pool, heads
        reaches, self.slots = np.divmod([token.path[-1] for token in tokens], PAGE)
        self.pages = np.array([token.past.pages[reach] for token, reach in zip(tokens, reaches, strict=True)])
        alike: defaultdict[int, list[int]] = defaultdict(list)
        for row, reach in enumerate(reaches.tolist()):
            alike[reach].append(row)
        self.groups = [_Group(tokens, rows, heads) for rows in alike.values()]

    def __call__(self, layer: int, qkv: Tensor, watched: list[Tensor] | None = None) -> Tensor:
        """[T, heads + 2 * key heads, size] -> [T, heads * size]. The queries are already scaled.

        `watched` gets the weights [1, heads, T, T], if the tokens are one whole text.
        """
        keys, values = self.pool.keys[layer], self.pool.values[layer]
        key_table, value_table = (torch.from_numpy(t.reshape(-1, t.shape[-1])) for t in (keys, values))
        own = qkv.to(key_table.dtype).numpy()  # NumPy slices it the faster.
        keys[self.pages, :, :, self.slots] = own[:, self.heads : -keys.shape[1]]
        values[self.pages, :, self.slots] = own[:, -keys.shape[1] :]
        mixed = np.empty_like(queries := own[:, : self.heads])
        if watched is not None:
            watched.append(torch.zeros(1, self.heads, len(qkv), len(qkv)))
        for group in self.groups:
            weights = group.weights(queries[group.rows], key_table)
            sums = weighted_sums(value_table, group.value_bags, weights.flatten())
            mixed[group.rows] = sums.numpy().reshape(len(weights), self.heads, -1)
            if watched is not None:
                watched[-1][0, :, group.rows, : weights.size(2)] = weights.transpose(0, 1).float()
        return torch.from_numpy(mixed).flatten(1).float()


class _Group:
    """Tokens that see equally many pages."""

    def __init__(self, tokens: Sequence[Token], rows: list[int], heads: int) -> None:
        self.rows, tokens = np.array(rows), [tokens[row] for row in rows]
        slots = np.arange(1 + max(token.path[-1] for token in tokens), dtype=np.int32)
        bias = np.full((len(rows), len(slots)), -np.inf)
        for row, token in zip(bias, tokens, strict=True):
            row[token.path] = 0
        self.bias, self.pages = torch.from_numpy(bias[:, None]), len(slots[::PAGE])
        _, key_heads, size, _ = tokens[0].past.pool.keys[0].shape
        pages = np.array([token.past.pages[: self.pages] for token in tokens], np.int32)
        owners = np.arange(key_heads, dtype=np.int32).repeat(heads // key_heads)
        blocks = pages[:, None] * key_heads + owners[:, None]  # [T, heads, pages]
        self.key_bags = bags(blocks[..., None] * size + np.arange(size, dtype=np.int32))
        self.value_bags = bags(blocks[..., slots // PAGE] * PAGE + slots % PAGE)

    def weights(self, queries: np.ndarray, keys: Tensor) -> Tensor:
        """[T, heads, size] -> [T, heads, slots]"""
        scores = weighted_sums(keys, self.key_bags, torch.from_numpy(queries.repeat(self.pages, 1).ravel()))
        seen = torch.from_numpy(scores.numpy().reshape(*queries.shape[:2], -1)[..., : self.bias.size(2)])
        # Hidden slots change the order of softmax's sum. In 64 bits, that is lost as the weights are rounded.
        return (seen + self.bias).softmax(-1).to(scores.dtype)
