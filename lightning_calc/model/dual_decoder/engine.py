"""Runs a network's layers in ONNX Runtime, where a whole step is one call."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING
from weakref import WeakSet

import numpy as np
import torch
from torch import Tensor

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.attention import Context
from lightning_calc.model.dual_decoder.graphs import LayerGraph
from lightning_calc.model.dual_decoder.kernels import attention_bias
from lightning_calc.model.graph import Session, shared
from lightning_calc.text.targets import Direction

if TYPE_CHECKING:
    from lightning_calc.model.dual_decoder.network import Decoder, Encoder, Memory, Transformer

_TOKENS_AT_ONCE = 1024
# With fewer multiplications in a product, waking a thread costs more than it saves.
_LEAST_SHARED_WORK = 2**17


class Engine:
    """Copies a stack's weights when it is first used, and so misses any later change to them."""

    def __init__(self, architecture: Architecture, int8: bool) -> None:
        self.architecture, self.int8, self.threads = architecture, int8, torch.get_num_threads()
        self.sessions: dict[object, Session] = {}
        _engines.add(self)

    @contextmanager
    def taking_threads(self) -> Iterator[None]:
        """Leaves torch one thread, as its others spin after each operation and so keep the cores busy."""
        threads = self.threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)

    def encode(self, encoder: "Encoder", x: Tensor, rotation: Tensor | None, mask: Tensor) -> Tensor:
        """Takes a few questions at a time, since their attention scores are all held at once."""
        questions, length, _ = x.shape
        session, states = self._session(LayerGraph.encoder, questions, encoder), []
        bias, size = attention_bias(mask, x).expand(-1, -1, length, -1), max(1, _TOKENS_AT_ONCE // length)
        for part in (slice(start, start + size) for start in range(0, questions, size)):
            inputs = {"x": _floats(x[part]), "bias": _floats(bias[part])}
            if rotation is not None:
                inputs |= _angles(rotation.expand(questions, -1, -1, -1)[part])
                inputs["positions"] = np.arange(len(inputs["sines"])).reshape(-1, length)
            states.append(session.run(None, inputs)[0])
        return torch.from_numpy(np.concatenate(states))

    def contexts(self, decoder: "Decoder", memory: "Memory") -> list[Context]:
        session = self._session(LayerGraph.contexts, len(memory.states), decoder)
        outputs = session.run(None, {"x": _floats(memory.states)})
        tensors, bias = list(map(torch.from_numpy, outputs)), attention_bias(memory.mask, memory.states)
        return [Context(keys, values, bias) for keys, values in zip(tensors[::2], tensors[1::2], strict=True)]

    def steps(
        self, network: "Transformer", direction: Direction, rows: int, beam: int, capacity: int
    ) -> "EngineSteps":
        session = self._session(LayerGraph.step, rows, network, direction)
        return EngineSteps(session, network, rows, beam, capacity)

    def __reduce__(self) -> tuple[type, tuple[Architecture, bool]]:
        """A session cannot be copied, so a copy makes its own."""
        return Engine, (self.architecture, self.int8)

    def _session(self, build: Callable[..., Session], rows: int, *parts: object) -> Session:
        threads = self.threads if rows * self.architecture.width**2 >= _LEAST_SHARED_WORK else 1
        if not (session := self.sessions.get(key := (build, threads, *parts))):
            session = self.sessions[key] = build(LayerGraph(self.architecture, self.int8, threads), *parts)
        return session


_engines: WeakSet[Engine] = WeakSet()


def _close_sessions() -> None:
    """A forked process would hang as it freed a session, waiting for threads that it does not have."""
    for engine in _engines:
        engine.sessions.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_sessions)


class EngineSteps:
    """The session is bound to these arrays, and reads and writes them in place."""

    def __init__(self, session: Session, network: "Transformer", rows: int, beam: int, capacity: int) -> None:
        self.session, self.binding, self.beam = session, session.io_binding(), beam
        self.bound: dict[str, np.ndarray] = {}
        self.contexts: Sequence[Context] = ()
        shape = network.architecture
        self.sizes, head_size = (shape.width, network.first_number), shape.width // shape.heads
        self.past = np.empty((shape.decoder_layers, 2, rows, shape.heads, capacity, head_size), np.float32)
        self.ancestors = np.tile(np.arange(beam, dtype=np.int32)[:, None], (rows // beam, capacity))
        self.time, self.position = np.zeros(1, np.int32), np.zeros(1, np.int64)
        self._bind(time=self.time, beam=np.array([beam], np.int32))
        self._bind(by_question=np.array([-1, beam, shape.width], np.int64))
        offsets, rotations = network.position_codes(torch.arange(capacity))
        if offsets is not None:
            self._bind(offsets=_floats(offsets))
        if rotations is not None:
            self._bind(positions=self.position, **_angles(rotations))
        self._bind_rows()

    def __call__(
        self, ids: Tensor, shown: Tensor | None, contexts: Sequence[Context]
    ) -> tuple[Tensor, Tensor]:
        if contexts is not self.contexts:
            self.contexts = contexts
            for index, (keys, values, bias, _) in enumerate(contexts):
                named = {"keys": keys, "values": values, "bias": bias.expand(-1, -1, self.beam, -1)}
                self._bind(**{f"{name}{index}": _floats(tensor) for name, tensor in named.items()})
        self.ids[:] = ids.numpy()
        if shown is not None:
            self.shown[:] = _floats(shown)
        self.session.run_with_iobinding(self.binding)
        self.time[0] = self.position[0] = self.time.item() + 1
        return self.outputs

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        filled = self.ancestors[:, : self.time.item()]
        filled[targets.numpy()] = filled[sources.numpy()]

    def keep(self, rows: Tensor) -> None:
        kept, time = rows.numpy(), self.time.item()
        for past in self.past:
            past[:, : len(kept), :, :time] = past[:, kept, :, :time]
        self.past, self.ancestors = self.past[:, :, : len(kept)], self.ancestors[kept]
        self._bind_rows()

    def _bind_rows(self) -> None:
        rows, capacity = self.ancestors.shape
        x, logits = (np.empty((rows, size), np.float32) for size in self.sizes)
        self.outputs = torch.from_numpy(x), torch.from_numpy(logits)
        self.ids, self.shown = np.empty(rows, np.int64), np.zeros_like(x)
        self._bind(ids=self.ids[:, None], shown=self.shown[:, None])
        self._bind(ancestors=self.ancestors.reshape(-1, self.beam, capacity))
        outputs = [x[:, None], logits[:, None]]
        for index, (keys, values) in enumerate(self.past):
            self._bind(**{f"past_keys{index}": keys, f"past_values{index}": values})
            outputs += [keys, values]
        for output, array in zip(self.session.get_outputs(), outputs, strict=True):
            self.binding.bind_ortvalue_output(output.name, shared(array))

    def _bind(self, **arrays: np.ndarray) -> None:
        self.bound |= arrays  # The binding does not keep them alive.
        for name, array in arrays.items():
            self.binding.bind_ortvalue_input(name, shared(array))


def _floats(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().contiguous().numpy()


def _angles(rotations: Tensor) -> dict[str, np.ndarray]:
    rows = rotations.flatten(0, -2)
    return {"cosines": _floats(rows.real), "sines": _floats(rows.imag)}
