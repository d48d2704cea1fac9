"""A decoder that reads one token at a time and keeps its keys and values.

It computes what `Transformer.decode` does, without dropout. A small model's step is mostly the overhead of
calling torch, so this works on bare, fused weights and on buffers that are allocated once.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from lightning_calc.model.dual_decoder.kernels import attend, hiding, multiplier
from lightning_calc.model.dual_decoder.network import DecoderLayer, Memory, Transformer
from lightning_calc.model.dual_decoder.positions import rotate
from lightning_calc.text.targets import Direction


class Stepper:
    """Holds `width` consecutive rows for each question, of up to `capacity` tokens."""

    def __init__(
        self, network: Transformer, direction: Direction, memory: Memory, width: int, capacity: int
    ) -> None:
        self.network, self.direction, self.memory, self.time = network, direction, memory, 0
        shape, decoder = network.shape, network.decoder(direction)
        rows = len(memory.states) * width
        self.layers = [_Layer(cast(DecoderLayer, layer), memory, rows) for layer in decoder.layers]
        self.norm = _bare(decoder.norm)
        self.positions = torch.arange(capacity, device=network.device)
        self.offsets, self.rotations = network.places(self.positions)
        sizes = rows, len(self.layers), 2 * shape.heads, capacity, shape.width // shape.heads
        self.written = self.layers[0].keys.new_empty(sizes)  # keys, then values

    def step(self, ids: Tensor) -> Tensor:
        """Logits [rows, vocabulary] for the token after each row's newest, `ids` [rows]."""
        network, memory, time = self.network, self.memory, self.time
        x = network.inputs(self.direction, ids[:, None], memory, self.positions[time : time + 1]).flatten(1)
        if self.offsets is not None:
            x = x + self.offsets[time]
        rotation = None if self.rotations is None else self.rotations[time]
        self.time += 1
        for layer, written in zip(self.layers, self.written.narrow(3, 0, self.time).unbind(1), strict=True):
            x = layer(x, rotation, written)
        return network.logits(self.direction, self.norm(x), memory)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        filled = self.written.narrow(3, 0, self.time)
        filled.index_copy_(0, targets, filled.index_select(0, sources))

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        filled = self.written.narrow(3, 0, self.time).index_select(0, rows)
        self.written = self.written[: len(rows)]
        self.written.narrow(3, 0, self.time).copy_(filled)
        self.memory = self.memory.select(questions)
        for layer in self.layers:
            layer.keys, layer.values, layer.bias = (
                layer.keys[questions],
                layer.values[questions],
                layer.bias[questions],
            )


class _Layer:
    def __init__(self, layer: DecoderLayer, memory: Memory, rows: int) -> None:
        own, cross, feedforward = layer.attention, layer.cross_attention, layer.feedforward
        self.keys, self.values = (tensor.contiguous() for tensor in cross.project(memory.states))
        self.bias = hiding(memory.visible, self.keys)
        self.heads, self.size = self.keys.size(1), self.keys.size(3)
        self.project, self.own_out, self.query, self.cross_out, self.up, self.down = (
            multiplier(weight.to(self.keys.dtype), rows)
            for weight in (
                torch.cat([own.query_key.weight, own.value.weight]),
                *(
                    linear.weight
                    for linear in (own.out, cross.query, cross.out, feedforward.up, feedforward.out)
                ),
            )
        )
        residuals = cast(list[Any], layer.residuals)
        self.before = [_bare(residual.norm) if residual.pre_norm else _same for residual in residuals]
        self.after = [_same if residual.pre_norm else _bare(residual.norm) for residual in residuals]

    def __call__(self, x: Tensor, rotation: Tensor | None, written: Tensor) -> Tensor:
        """`x` is [rows, width]. `written` is [rows, 2 * heads, T, size]; this fills its last place."""
        heads, size, before, after = self.heads, self.size, self.before, self.after
        projected = self.project(before[0](x)).view(-1, 3 * heads, 1, size)
        if rotation is not None:
            projected[:, : 2 * heads] = rotate(projected[:, : 2 * heads], rotation)
        query, newest = projected.split_with_sizes((heads, 2 * heads), 1)
        written.narrow(2, -1, 1).copy_(newest)
        keys, values = written.chunk(2, 1)
        y = scaled_dot_product_attention(query, keys, values)
        x = after[0](x + self.own_out(y.reshape_as(x)))

        query = self.query(before[1](x)).view(self.keys.size(0), -1, heads, size).transpose(1, 2)
        y = attend(query, self.keys, self.values, self.bias)
        x = after[1](x + self.cross_out(y.transpose(1, 2).reshape_as(x)))

        return after[2](x + self.down(self.up(before[2](x)).relu_()))


def _bare(norm: nn.Module) -> Callable[[Tensor], Tensor]:
    if not isinstance(norm, nn.LayerNorm):
        return _same
    return partial(
        torch.layer_norm,
        normalized_shape=norm.normalized_shape,
        weight=norm.weight,
        bias=norm.bias,
        eps=norm.eps,
    )


def _same(x: Tensor) -> Tensor:
    return x
