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
    from lightning_calc.model.dual_decoder.network import Memory, Transformer


class KeyValueCache:
    def __init__(
        self, network: "Transformer", direction: Direction, memory: "Memory", rows: int, capacity: int
    ) -> None:
        self.network, self.direction, self.memory, self.time = network, direction, memory, 0
        self.steps: EngineSteps | _TorchSteps
        if engine := network.engine:
            self.contexts = engine.contexts(network.decoder(direction), memory)
            self.steps = engine.steps(network, direction, rows, rows // len(memory.states), capacity)
        else:
            contexts = network.decoder(direction).contexts(memory)
            self.contexts = [Context(k.contiguous(), v.contiguous(), b) for k, v, b, _ in contexts]
            self.steps = _TorchSteps(network, direction, self.contexts[0].keys, rows, capacity)

    def step(self, ids: Tensor) -> Tensor:
        x, logits = self.advance(ids)
        return self.network.with_numbers(self.direction, logits, x, self.memory)

    def advance(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's output [rows, width] for each row's newest token, and the output layer's logits."""
        shown = self.network.shown(self.direction, ids, self.memory, self.time)
        self.time += 1
        return self.steps(self.network.anonymized(ids), shown, self.contexts)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self.steps.copy_rows(sources, targets)

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self.steps.keep(rows)
        self.memory = self.memory.select(questions)
        self.contexts = [Context(k[questions], v[questions], b[questions]) for k, v, b, _ in self.contexts]


class _TorchSteps:
    """A decoder with its present weights, on any device."""

    def __init__(
        self, network: "Transformer", direction: Direction, keys: Tensor, rows: int, capacity: int
    ) -> None:
        decoder, linear = network.decoder(direction), decoding_linear(rows, keys.dtype)
        self.vectors, self.output, self.time = network.vectors, network.output_weight.T, 0
        self.offsets, self.rotations = network.position_codes(torch.arange(capacity, device=keys.device))
        self.layers = [layer.bind(layer.attention.incremental(linear), linear) for layer in decoder.stack]
        self.norm = bind_norm(decoder.norm)
        self.past = keys.new_empty(rows, len(self.layers), 2 * keys.size(1), capacity, keys.size(3))

    def __call__(
        self, ids: Tensor, shown: Tensor | None, contexts: Sequence[Context]
    ) -> tuple[Tensor, Tensor]:
        x = self.vectors(ids) if shown is None else self.vectors(ids) + shown
        if self.offsets is not None:
            x = x + self.offsets[self.time]
        rotation = None if self.rotations is None else self.rotations[self.time]
        self.time += 1
        for layer, past, context in zip(self.layers, self._filled().unbind(1), contexts, strict=True):
            x = layer(x, rotation, past, context)
        x = self.norm(x)
        return x, x.mm(self.output)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        filled = self._filled()
        filled.index_copy_(0, targets, filled.index_select(0, sources))

    def keep(self, rows: Tensor) -> None:
        kept = self._filled().index_select(0, rows)
        self.past = self.past[: len(rows)]
        self._filled().copy_(kept)

    def _filled(self) -> Tensor:
        return self.past.narrow(3, 0, self.time)
