"""The layers of the encoder and the decoders.

A small model's decoding step is mostly the overhead of calling torch. A layer therefore has `bind`, which
looks its weights up once and returns a plain function. Training and cached decoding call the same function.
"""

from collections.abc import Callable
from functools import partial
from typing import cast

import torch
from torch import Tensor, nn

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.attention import Context, CrossAttention, SelfAttention
from lightning_calc.model.dual_decoder.kernels import Linear, plain_linear

Layer = Callable[..., Tensor]


class Residual(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.pre_norm = architecture.norm == "pre"
        self.norm = nn.LayerNorm(architecture.width)
        self.dropout = nn.Dropout(architecture.dropout)

    def around(self, layer: Layer) -> Layer:
        norm, dropout = bind_norm(self.norm), self.dropout
        inner = (lambda *args: dropout(layer(*args))) if dropout.training and dropout.p else layer
        if self.pre_norm:
            return lambda x, *args: x + inner(norm(x), *args)
        return lambda x, *args: norm(x + inner(x, *args))


class FeedForward(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.up = nn.Linear(architecture.width, architecture.feedforward, bias=False)
        self.out = nn.Linear(architecture.feedforward, architecture.width, bias=False)

    def bind(self, linear: Linear) -> Layer:
        up, out = linear(self.up.weight), linear(self.out.weight)
        return lambda x: out(up(x).relu_())


class EncoderLayer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(architecture.width, architecture.heads)
        self.feedforward = FeedForward(architecture)
        self.residuals = nn.ModuleList(Residual(architecture) for _ in range(2))

    def forward(self, x: Tensor, rotation: Tensor | None, mask: Tensor) -> Tensor:
        first, second = cast(list[Residual], self.residuals)
        x = first.around(self.attention)(x, rotation, mask)
        return second.around(self.feedforward.bind(plain_linear))(x)


class DecoderLayer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(architecture.width, architecture.heads)
        self.cross_attention = CrossAttention(architecture.width, architecture.heads)
        self.feedforward = FeedForward(architecture)
        self.residuals = nn.ModuleList(Residual(architecture) for _ in range(3))

    def forward(self, x: Tensor, rotation: Tensor | None, context: Context) -> Tensor:
        return self.bind(self.attention, plain_linear)(x, rotation, None, context)

    def bind(self, self_attention: Layer, linear: Linear) -> Layer:
        """`self_attention` is this layer's own, over whole sequences or incremental."""
        first, second, third = cast(list[Residual], self.residuals)
        attend_to_self = first.around(self_attention)
        attend_to_question = second.around(self.cross_attention.bind(linear))
        feedforward = third.around(self.feedforward.bind(linear))

        def layer(x: Tensor, rotation: Tensor | None, past: Tensor | None, context: Context) -> Tensor:
            return feedforward(attend_to_question(attend_to_self(x, rotation, past), context))

        return layer


def final_norm(architecture: Architecture) -> nn.Module:
    return nn.LayerNorm(architecture.width) if architecture.norm == "pre" else nn.Identity()


def bind_norm(norm: nn.Module) -> Layer:
    if not isinstance(norm, nn.LayerNorm):
        return lambda x: x
    shape, weight, bias = norm.normalized_shape, norm.weight, norm.bias
    return partial(torch.layer_norm, normalized_shape=shape, weight=weight, bias=bias, eps=norm.eps)
