"""Where torch's defaults waste a CPU's threads on small tensors."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

# Turns a weight into the function that multiplies by it.
Linear = Callable[[Tensor], Callable[[Tensor], Tensor]]

_FEWEST_SCORES, _MOST_SCORES = 2**16, 2**22
_FEWEST_WEIGHTS, _MOST_ROWS = 2**17, 256


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
    """[B, heads, T, size], for a `bias` from `attention_bias`. Without one, attention is causal.

    The fused kernel makes a BLAS call for each head, and with short rows its threads hold each other up.
    """
    batch, heads, length, size = queries.shape
    count = batch * heads * length * keys.size(2)
    if not (length > 1 and _FEWEST_SCORES <= count <= _MOST_SCORES and _threads(queries) > 1):
        return scaled_dot_product_attention(queries, keys, values, bias, is_causal=bias is None)
    if bias is None:
        bias = queries.new_full((length, length), -torch.inf).triu(1)
    else:
        bias = bias.expand(-1, heads, -1, -1).flatten(0, 1)
    scores = torch.baddbmm(bias, queries.flatten(0, 1), keys.flatten(0, 1).mT, alpha=size**-0.5)
    return scores.softmax(-1).bmm(values.flatten(0, 1)).unflatten(0, (batch, heads))


def attention_bias(mask: Tensor, like: Tensor) -> Tensor:
    """What to add to attention's scores, so that it sees only the places where `mask` is true."""
    return like.new_zeros(mask.shape).masked_fill(~mask, -torch.inf)


def plain_linear(weight: Tensor) -> Callable[[Tensor], Tensor]:
    return lambda x: linear(x, weight)


def decoding_linear(rows: int, dtype: torch.dtype) -> Linear:
    return lambda weight: multiplier(weight.to(dtype), rows)


def multiplier(weight: Tensor, rows: int) -> Callable[[Tensor], Tensor]:
    """A linear layer for about so many `rows`, without gradients.

    BLAS gives a product with few rows to one thread, so a large weight is cut into parts for all.
    """
    threads = _threads(weight)
    if threads == 1 or weight.numel() < _FEWEST_WEIGHTS or rows > _MOST_ROWS:
        whole = weight.T
        return lambda x: x.mm(whole)
    parts = math.gcd(8 * threads, len(weight))
    cut = weight.unflatten(0, (parts, -1)).mT
    return lambda x: x.expand(parts, -1, -1).bmm(cut).transpose(0, 1).flatten(1)


def _threads(tensor: Tensor) -> int:
    return torch.get_num_threads() if tensor.is_cpu else 1
