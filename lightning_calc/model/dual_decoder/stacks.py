"""The encoder's and a decoder's stacks of layers, and the memory that passes between them."""

from dataclasses import dataclass
from typing import cast

from torch import Tensor, nn

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.attention import Context
from lightning_calc.model.dual_decoder.copying import CopyHead
from lightning_calc.model.dual_decoder.kernels import decoding_linear
from lightning_calc.model.dual_decoder.layers import DecoderLayer, EncoderLayer, bind_norm, final_norm
from lightning_calc.model.dual_decoder.numbers import Pointer
from lightning_calc.text.targets import Direction


@dataclass
class Memory:
    """The encoded questions."""

    states: Tensor  # [B, S, width]
    mask: Tensor  # [B, 1, 1, S], false at padding
    tokens: Tensor  # [B, S, width]: the encoder's input
    values: Tensor | None = None  # [B, S, numbers]: what a pointer writes when it points at a token
    record: list[Tensor] | None = None  # if given, it receives each layer's attention weights
    sentences: Tensor | None = None  # [B, S]: the index of each token's sentence, for a network that needs it

    def __post_init__(self) -> None:
        self.starts: dict[Direction, Tensor] = {}  # each copy head's, once it has been used
        if self.values is not None:  # [B, 1, S], true at padding and at tokens that stand for no number
            self.unpointable = ~(self.mask[:, 0] & (self.values.detach().amax(-1) > 0)[:, None])

    def select(self, questions: Tensor) -> "Memory":
        values, sentences = (None if t is None else t[questions] for t in (self.values, self.sentences))
        states, mask, tokens = self.states[questions], self.mask[questions], self.tokens[questions]
        return Memory(states, mask, tokens, values, sentences=sentences)


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(architecture) for _ in range(architecture.encoder_layers))
        self.norm = final_norm(architecture)

    def forward(self, x: Tensor, rotation: Tensor | None, mask: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x, rotation, mask)
        return self.norm(x)


class Decoder(nn.Module):
    def __init__(self, architecture: Architecture, direction: Direction) -> None:
        super().__init__()
        self.copier = CopyHead(architecture.width, direction) if architecture.copy_head else None
        self.layers = nn.ModuleList(DecoderLayer(architecture) for _ in range(architecture.decoder_layers))
        self.pointer = Pointer(architecture.width) if architecture.pointer else None
        self.norm = final_norm(architecture)

    @property
    def stack(self) -> list[DecoderLayer]:
        return cast(list[DecoderLayer], self.layers)

    def contexts(self, memory: Memory) -> list[Context]:
        return [
            layer.cross_attention.context(memory.states, memory.mask, memory.record) for layer in self.stack
        ]

    def forward(self, x: Tensor, rotation: Tensor | None, memory: Memory) -> Tensor:
        for layer, context in zip(self.layers, self.contexts(memory), strict=True):
            x = layer(x, rotation, context)
        return self.norm(x)


class DecoderSteps:
    """A decoder that reads one token at a time, and keeps its keys and values in one preallocated buffer."""

    def __init__(self, decoder: Decoder, memory: Memory, rows: int, capacity: int) -> None:
        self.contexts = [
            Context(k.contiguous(), v.contiguous(), b) for k, v, b, _ in decoder.contexts(memory)
        ]
        keys, self.time = self.contexts[0].keys, 0
        linear = decoding_linear(rows, keys.dtype)
        self.layers = [layer.bind(layer.attention.incremental(linear), linear) for layer in decoder.stack]
        self.norm = bind_norm(decoder.norm)
        self.past = keys.new_empty(rows, len(self.layers), 2 * keys.size(1), capacity, keys.size(3))

    def __call__(self, x: Tensor, rotation: Tensor | None) -> Tensor:
        """[rows, width] -> [rows, width]"""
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
        self.contexts = [Context(k[questions], v[questions], b[questions]) for k, v, b, _ in self.contexts]

    def _filled(self) -> Tensor:
        return self.past.narrow(3, 0, self.time)
