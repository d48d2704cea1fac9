"""Self-attention, and attention to the question."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from lightning_calc.model.dual_decoder.kernels import Linear, attend, attention_bias
from lightning_calc.model.dual_decoder.positions import rotate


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
        mask: Tensor | None = None,  # [B, 1, 1, T], false at padding; without it, attention is causal
    ) -> Tensor:
        query_key = self.query_key(x).unflatten(-1, (2 * self.heads, -1))
        if rotation is not None:
            query_key = rotate(query_key, rotation)
        q, k = query_key.transpose(1, 2).chunk(2, dim=1)
        v = self.value(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        y = attend(q, k, v, None if mask is None else attention_bias(mask, q))
        return self.out(y.transpose(1, 2).flatten(2))

    def incremental(self, linear: Linear) -> Callable[[Tensor, Tensor | None, Tensor], Tensor]:
        """Attention of each row's newest token, `x` [rows, width], to the row's `past`.

        `past` [rows, 2 * heads, T, size] holds keys and then values. This fills in its last place.
        """
        heads, size = self.heads, self.value.in_features // self.heads
        project, out = linear(torch.cat([self.query_key.weight, self.value.weight])), linear(self.out.weight)

        def attention(x: Tensor, rotation: Tensor | None, past: Tensor) -> Tensor:
            projected = project(x).view(-1, 3 * heads, 1, size)
            if rotation is not None:
                projected[:, : 2 * heads] = rotate(projected[:, : 2 * heads], rotation)
            query, newest = projected.split_with_sizes((heads, 2 * heads), 1)
            past.narrow(2, -1, 1).copy_(newest)
            keys, values = past.chunk(2, 1)
            return out(scaled_dot_product_attention(query, keys, values).reshape_as(x))

        return attention


class Context(NamedTuple):
    """The questions as one layer sees them."""

    keys: Tensor  # [B, heads, S, size]
    values: Tensor
    bias: Tensor  # [B, 1, 1, S]
    record: list[Tensor] | None = None  # if given, it receives the attention weights [B, heads, T, S]


class CrossAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def context(self, states: Tensor, mask: Tensor, record: list[Tensor] | None = None) -> Context:
        keys, values = self.key_value(states).unflatten(-1, (2 * self.heads, -1)).transpose(1, 2).chunk(2, 1)
        return Context(keys, values, attention_bias(mask, keys), record)

    def bind(self, linear: Linear) -> Callable[[Tensor, Context], Tensor]:
        heads, size = self.heads, self.query.in_features // self.heads
        query, out = linear(self.query.weight), linear(self.out.weight)

        def attention(x: Tensor, context: Context) -> Tensor:
            keys, values, bias, record = context
            # A question's consecutive rows become extra queries, so that its keys are stored once.
            queries = query(x).view(keys.size(0), -1, heads, size).transpose(1, 2)
            if record is not None:
                record.append((queries @ keys.mT * size**-0.5 + bias).softmax(-1))
            return out(attend(queries, keys, values, bias).transpose(1, 2).reshape_as(x))

        return attention
