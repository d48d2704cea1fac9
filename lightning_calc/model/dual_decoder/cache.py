"""A decoder that reads one token at a time, and keeps its keys and values in one preallocated buffer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from lightning_calc.model.dual_decoder.attention import Context
from lightning_calc.model.dual_decoder.engine import EngineSteps
from lightning_calc.model.dual_decoder.kernels import decoding_linear
from lightning_calc.model.dual_decoder.layers import bind_norm
from lightning_calc.text.targets import Direction

if TYPE_CHECKING:
    from lightning_calc.model.dual_decoder.network import Decoder, Memory, Transformer


class KeyValueCache:
    def __init__(
        self, network: "Transformer", direction: Direction, memory: "Memory", rows: int, capacity: int
    ) -> None:
        self.network, self.direction, self.memory, self.time = network, direction, memory, 0
        self.positions = torch.arange(capacity, device=network.device)
        self.offsets, rotations = network.position_codes(self.positions)
        decoder, questions = network.decoder(direction), len(memory.states)
        self.layers: EngineSteps | _TorchSteps
        if engine := network.engine:
            self.contexts = engine.contexts(decoder, memory)
            self.layers = engine.steps(decoder, questions, rows // questions, capacity, rotations)
        else:
            contexts = decoder.contexts(memory)
            self.contexts = [Context(k.contiguous(), v.contiguous(), b) for k, v, b, _ in contexts]
            self.layers = _TorchSteps(decoder, self.contexts[0].keys, rows, capacity, rotations)

    def step(self, ids: Tensor) -> Tensor:
        return self.network.logits(self.direction, self.advance(ids), self.memory)

    def advance(self, ids: Tensor) -> Tensor:
        """The decoder's output [rows, width] for each row's newest token."""
        network, memory, time = self.network, self.memory, self.time
        x = network.inputs(self.direction, ids[:, None], memory, self.positions[time : time + 1]).flatten(1)
        self.time += 1
        return self.layers(x if self.offsets is None else x + self.offsets[time], self.contexts)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self.layers.copy_rows(sources, targets)

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self.layers.keep(rows)
        self.memory = self.memory.select(questions)
        self.contexts = [Context(k[questions], v[questions], b[questions]) for k, v, b, _ in self.contexts]


class _TorchSteps:
    """The decoder's layers with their present weights, on any device."""

    def __init__(
        self, decoder: "Decoder", keys: Tensor, rows: int, capacity: int, rotations: Tensor | None
    ) -> None:
        linear = decoding_linear(rows, keys.dtype)
        self.layers = [layer.bind(layer.attention.incremental(linear), linear) for layer in decoder.stack]
        self.norm, self.rotations, self.time = bind_norm(decoder.norm), rotations, 0
        self.past = keys.new_empty(rows, len(self.layers), 2 * keys.size(1), capacity, keys.size(3))

    def __call__(self, x: Tensor, contexts: Sequence[Context]) -> Tensor:
        rotation = None if self.rotations is None else self.rotations[self.time]
        self.time += 1
        for layer, past, context in zip(self.layers, self._filled().unbind(1), contexts, strict=True):
            x = layer(x, rotation, past, context)
        return self.norm(x)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        filled = self._filled()
        filled.index_copy_(0, targets, filled.index_select(0, sources))

    def keep(self, rows: Tensor) -> None:
        kept = self._filled().index_select(0, rows)
        self.past = self.past[: len(rows)]
        self._filled().copy_(kept)

    def _filled(self) -> Tensor:
        return self.past.narrow(3, 0, self.time)
