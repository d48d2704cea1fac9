"""Self-attention with a KV cache and counting heads, and attention to the question."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from lightning_calc.model.positions import rotate

_COUNT_UNIT = 0.25  # what one matching token adds to a counting head's output
_COUNT_THRESHOLD = 5.0  # unrelated tokens score about 0, and should add nothing


@dataclass
class KeyValues:
    keys: Tensor  # [B, heads, T, head_size]
    values: Tensor

    @classmethod
    def empty(cls) -> "KeyValues":
        return cls(torch.empty(0), torch.empty(0))

    def extend(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        if self.keys.numel():
            keys, values = (torch.cat([self.keys, keys], dim=2), torch.cat([self.values, values], dim=2))
        self.keys, self.values = keys, values
        return keys, values

    def select(self, rows: Tensor) -> None:
        self.keys, self.values = self.keys.index_select(0, rows), self.values.index_select(0, rows)


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int, counting_heads: int = 0) -> None:
        super().__init__()
        self.heads = heads
        self.counting_heads = counting_heads
        self.query_key = nn.Linear(width, 2 * width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    @torch.no_grad()
    def start_counting_equal_tokens(self) -> None:
        """Gives the counting heads equal queries and keys, so that a token first matches its like."""
        queries, keys = self.query_key.weight.unflatten(0, (2, self.heads, -1))[:, : self.counting_heads]
        keys.copy_(queries.mul_(2))

    def forward(
        self,
        x: Tensor,  # [B, T, width]
        rotation: Tensor | None,
        visible: Tensor | None = None,  # [B, 1, 1, T]; without it, attention is causal
        same_word: Tensor | None = None,  # [B, 1, T, T]
        cache: KeyValues | None = None,  # once it holds something, T is 1
    ) -> Tensor:
        query_key = self.query_key(x).unflatten(-1, (2 * self.heads, -1))
        if rotation is not None:
            query_key = rotate(query_key, rotation)
        q, k = query_key.transpose(1, 2).chunk(2, dim=1)
        v = self.value(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        if cache is not None:
            k, v = cache.extend(k, v)
        if self.counting_heads:
            assert same_word is not None
            sizes = [self.counting_heads, self.heads - self.counting_heads]
            (cq, q), (ck, k), (cv, v) = (part.split(sizes, dim=1) for part in (q, k, v))
            counted = _count(cq, ck, cv, same_word)
        y = scaled_dot_product_attention(q, k, v, visible, is_causal=visible is None and x.size(1) > 1)
        if self.counting_heads:
            y = torch.cat([counted, y], dim=1)
        return self.out(y.transpose(1, 2).flatten(2))


class CrossAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def project(self, states: Tensor) -> KeyValues:
        key_value = self.key_value(states).unflatten(-1, (2 * self.heads, -1)).transpose(1, 2)
        return KeyValues(*key_value.chunk(2, dim=1))

    def forward(self, x: Tensor, question: KeyValues, visible: Tensor) -> Tensor:
        # A question's consecutive rows (its beam) become extra queries, so its keys are stored once.
        batch, heads, _, head_size = question.keys.shape
        q = self.query(x).view(batch, -1, heads, head_size).transpose(1, 2)
        y = scaled_dot_product_attention(q, question.keys, question.values, visible)
        return self.out(y.transpose(1, 2).reshape(x.shape))


def _count(q: Tensor, k: Tensor, v: Tensor, same_word: Tensor) -> Tensor:
    """Softmax sees a letter's share of a word. Unnormalised weights see its count."""
    weights = torch.sigmoid(q @ k.mT * q.size(-1) ** -0.5 - _COUNT_THRESHOLD) * same_word
    return _COUNT_UNIT * (weights @ v)
