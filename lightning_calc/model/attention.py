"""Self-attention with a KV cache, and attention to the question."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from lightning_calc.model.positions import rotate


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
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key = nn.Linear(width, 2 * width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def forward(
        self,
        x: Tensor,  # [B, T, width]
        rotation: Tensor | None,
        visible: Tensor | None = None,  # [B, 1, 1, T]; without it, attention is causal
        cache: KeyValues | None = None,  # once it holds something, T is 1
    ) -> Tensor:
        query_key = self.query_key(x).unflatten(-1, (2 * self.heads, -1))
        if rotation is not None:
            query_key = rotate(query_key, rotation)
        q, k = query_key.transpose(1, 2).chunk(2, dim=1)
        v = self.value(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        if cache is not None:
            k, v = cache.extend(k, v)
        y = scaled_dot_product_attention(q, k, v, visible, is_causal=visible is None and x.size(1) > 1)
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

    def weights(self, x: Tensor, question: KeyValues, visible: Tensor) -> Tensor:
        """[B, heads, T, S], which the fused kernel in `forward` does not return."""
        q = self.query(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        return (q @ question.keys.mT * q.size(-1) ** -0.5).masked_fill(~visible, -torch.inf).softmax(-1)

    def forward(self, x: Tensor, question: KeyValues, visible: Tensor) -> Tensor:
        # A question's consecutive rows (its beam) become extra queries, so its keys are stored once.
        batch, heads, _, head_size = question.keys.shape
        q = self.query(x).view(batch, -1, heads, head_size).transpose(1, 2)
        y = scaled_dot_product_attention(q, question.keys, question.values, visible)
        return self.out(y.transpose(1, 2).reshape(x.shape))
