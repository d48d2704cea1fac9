"""A decoder that reads one token at a time, and keeps its keys and values in one preallocated buffer."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor

from lightning_calc.model.dual_decoder.attention import Context
from lightning_calc.model.dual_decoder.kernels import decoding_linear
from lightning_calc.model.dual_decoder.layers import bind_norm
from lightning_calc.text.targets import Direction

if TYPE_CHECKING:
    from lightning_calc.model.dual_decoder.network import Memory, Transformer


class KeyValueCache:
    def __init__(
        self, network: "Transformer", direction: Direction, memory: "Memory", rows: int, capacity: int
    ) -> None:
        self.network, self.direction, self.memory, self.time = network, direction, memory, 0
        decoder = network.decoder(direction)
        self.contexts = [
            Context(k.contiguous(), v.contiguous(), b) for k, v, b, _ in decoder.contexts(memory)
        ]
        keys = self.contexts[0].keys
        linear = decoding_linear(rows, keys.dtype)
        self.layers = [layer.bind(layer.attention.incremental(linear), linear) for layer in decoder.stack]
        self.norm = bind_norm(decoder.norm)
        self.positions = torch.arange(capacity, device=network.device)
        self.offsets, self.rotations = network.position_codes(self.positions)
        self.past = keys.new_empty(rows, len(self.layers), 2 * keys.size(1), capacity, keys.size(3))

    def step(self, ids: Tensor) -> Tensor:
        return self.network.logits(self.direction, self.advance(ids), self.memory)

    def advance(self, ids: Tensor) -> Tensor:
        """The decoder's output [rows, width] for each row's newest token."""
        network, memory, time = self.network, self.memory, self.time
        x = network.inputs(self.direction, ids[:, None], memory, self.positions[time : time + 1]).flatten(1)
        if self.offsets is not None:
            x = x + self.offsets[time]
        rotation = None if self.rotations is None else self.rotations[time]
        self.time += 1
        for layer, past, context in zip(self.layers, self._filled().unbind(1), self.contexts, strict=True):
            x = layer(x, rotation, past, context)
        return self.norm(x)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        filled = self._filled()
        filled.index_copy_(0, targets, filled.index_select(0, sources))

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        kept = self._filled().index_select(0, rows)
        self.past = self.past[: len(rows)]
        self._filled().copy_(kept)
        self.memory = self.memory.select(questions)
        self.contexts = [Context(k[questions], v[questions], b[questions]) for k, v, b, _ in self.contexts]

    def _filled(self) -> Tensor:
        return self.past.narrow(3, 0, self.time)
