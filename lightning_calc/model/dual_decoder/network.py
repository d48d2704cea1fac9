"""One encoder, shared by a left-to-right and a right-to-left decoder."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Questions
from lightning_calc.model.dual_decoder.attention import CrossAttention, SelfAttention
from lightning_calc.model.dual_decoder.copying import CopyHead
from lightning_calc.model.dual_decoder.kernels import keep_freed_memory
from lightning_calc.model.dual_decoder.numbers import CountingHead, Pointer, ValueReader
from lightning_calc.model.dual_decoder.positions import rotations, sinusoids
from lightning_calc.model.dual_decoder.words import Pretrained, WordVectors
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import PAD, Vocabulary


@dataclass
class Memory:
    """The encoded questions."""

    states: Tensor  # [B, S, width]
    visible: Tensor  # [B, 1, 1, S], false at padding
    tokens: Tensor  # [B, S, width]: the encoder's input
    values: Tensor | None = None  # [B, S, numbers]: what a pointer writes when it points at a token

    def __post_init__(self) -> None:
        if self.values is not None:  # [B, 1, S], true at padding and at tokens that stand for no number
            self.unpointable = ~(self.visible[:, 0] & (self.values.detach().amax(-1) > 0)[:, None])

    def select(self, questions: Tensor) -> "Memory":
        values = None if self.values is None else self.values[questions]
        return Memory(self.states[questions], self.visible[questions], self.tokens[questions], values)


class Residual(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.pre_norm = shape.norm == "pre"
        self.norm = nn.LayerNorm(shape.width)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, x: Tensor, layer: Callable[..., Tensor], *args: object) -> Tensor:
        if self.pre_norm:
            return x + self.dropout(layer(self.norm(x), *args))
        return self.norm(x + self.dropout(layer(x, *args)))


class FeedForward(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.up = nn.Linear(shape.width, shape.feedforward, bias=False)
        self.out = nn.Linear(shape.feedforward, shape.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.up(x).relu_())


class EncoderLayer(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(shape.width, shape.heads)
        self.feedforward = FeedForward(shape)
        self.residuals = nn.ModuleList(Residual(shape) for _ in range(2))

    def forward(self, x: Tensor, rotation: Tensor | None, visible: Tensor) -> Tensor:
        first, second = self.residuals
        return second(first(x, self.attention, rotation, visible), self.feedforward)


class DecoderLayer(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(shape.width, shape.heads)
        self.cross_attention = CrossAttention(shape.width, shape.heads)
        self.feedforward = FeedForward(shape)
        self.residuals = nn.ModuleList(Residual(shape) for _ in range(3))

    def forward(self, x: Tensor, rotation: Tensor | None, memory: Memory) -> Tensor:
        first, second, third = self.residuals
        x = second(first(x, self.attention, rotation), self.cross_attention, memory.states, memory.visible)
        return third(x, self.feedforward)


class Encoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.encoder_layers))
        self.norm = _final_norm(shape)

    def forward(self, x: Tensor, rotation: Tensor | None, visible: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x, rotation, visible)
        return self.norm(x)


class Decoder(nn.Module):
    def __init__(self, shape: Architecture, direction: Direction) -> None:
        super().__init__()
        self.copier = CopyHead(shape.width, direction) if shape.copy_head else None
        self.layers = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.pointer = Pointer(shape.width) if shape.pointer else None
        self.norm = _final_norm(shape)

    def forward(self, x: Tensor, rotation: Tensor | None, memory: Memory) -> Tensor:
        for layer in self.layers:
            x = layer(x, rotation, memory)
        return self.norm(x)


def _final_norm(shape: Architecture) -> nn.Module:
    return nn.LayerNorm(shape.width) if shape.norm == "pre" else nn.Identity()


class Transformer(nn.Module):
    def __init__(
        self, shape: Architecture, vocabulary: Vocabulary, pretrained: nn.Module | None = None
    ) -> None:
        super().__init__()
        keep_freed_memory()
        self.shape, self.slots_of_a_kind = shape, vocabulary.slots_of_a_kind
        self.written = vocabulary.size - vocabulary.numbers * shape.pointer  # tokens that are not pointed at
        self.embedding = nn.Embedding(vocabulary.size, shape.width)  # also the decoders' output layer
        self.dropout = nn.Dropout(shape.dropout)
        self.counter = CountingHead(shape.width, vocabulary.size) if shape.counting_head else None
        self.reader = ValueReader(shape.width) if shape.pointer and not self.slots_of_a_kind else None
        self.encoder = Encoder(shape)
        self.decoders = nn.ModuleDict({d: Decoder(shape, d) for d in shape.directions})
        nn.init.normal_(self.embedding.weight, std=shape.width**-0.5)
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                if shape.zero_init and name.endswith(".out"):
                    nn.init.zeros_(module.weight)
        self.words: nn.Module | None = None
        if pretrained:
            self.words = Pretrained(pretrained, shape.width, shape.frozen_layers)
        elif vocabulary.words:
            self.words = WordVectors(vocabulary.words, shape.word_vectors or shape.width, shape.width)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def encode(self, questions: Questions) -> Memory:
        ids, words, visible = questions.ids, questions.words, questions.ids != PAD
        in_order = torch.arange(ids.size(1), device=ids.device)[None]
        x, values = self._vectors(self._disguised(ids)), None
        counts = self.counter(ids, words, visible) if self.counter else 0
        if self.words:
            x = x + self.words(questions.pieces, visible)
        if self.reader:
            values = self.reader(self._vectors(ids) + counts, self.embedding.weight[self.written :])
        elif self.shape.pointer:
            values = self._slots(ids)
        else:
            x = x + counts
        x, rotation = self._placed(x, words if self.shape.word_positions else in_order)
        visible = visible[:, None, None]
        return Memory(self.encoder(x, rotation, visible), visible, x, values)

    def decode(self, direction: Direction, ids: Tensor, memory: Memory) -> Tensor:
        """Logits [rows, T, vocabulary] for the token after each of `ids` [rows, T].

        A question may have several consecutive rows. `Stepper` gives the same a token at a time.
        """
        positions = torch.arange(ids.size(1), device=ids.device)
        x, rotation = self._placed(self.inputs(direction, ids, memory, positions), positions)
        return self.logits(direction, self.decoder(direction)(x, rotation, memory), memory)

    def decoder(self, direction: Direction) -> Decoder:
        return cast(Decoder, self.decoders[direction])

    def inputs(self, direction: Direction, ids: Tensor, memory: Memory, positions: Tensor) -> Tensor:
        """[rows, T] -> [rows, T, width]"""
        x = self._vectors(self._disguised(ids))
        if self.slots_of_a_kind and memory.values is not None:  # a slot is read as the place that it names
            places = self._slots(ids).view(len(memory.states), -1, memory.values.size(-1)) @ memory.values.mT
            x = x + (places @ memory.states).view(x.shape)
        if self.shape.copy_head and (copier := self.decoder(direction).copier):
            shown = copier(memory.tokens, memory.visible, positions)
            x = x + shown.repeat_interleave(len(x) // len(shown), dim=0)
        return x

    def logits(self, direction: Direction, x: Tensor, memory: Memory) -> Tensor:
        """[rows, ..., width] -> [rows, ..., vocabulary]"""
        logits = linear(x, self.embedding.weight[: self.written])
        if self.shape.pointer and (pointer := self.decoder(direction).pointer):
            return torch.cat([logits, pointer(x, memory.states, memory.unpointable, memory.values)], dim=-1)
        return logits

    def places(self, positions: Tensor) -> tuple[Tensor | None, Tensor | None]:
        """Either what is added to the vectors at `positions`, or the rotation for self-attention."""
        if self.shape.positions == "rotary":
            return None, rotations(positions, self.shape.width // self.shape.heads)
        return sinusoids(positions, self.shape.width), None

    def _vectors(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) * self.shape.width**0.5

    def _disguised(self, ids: Tensor) -> Tensor:
        """With a pointer, every number looks like the first, and every slot like the first of its kind."""
        if not self.shape.pointer:
            return ids
        if not self.slots_of_a_kind:
            return ids.clamp(max=self.written)
        return ids - (ids - self.written).clamp(min=0) % self.slots_of_a_kind

    def _slots(self, ids: Tensor) -> Tensor:
        """One-hot over the slots; all zero for other tokens."""
        slots = torch.arange(self.written, self.embedding.num_embeddings, device=ids.device)
        return (ids[..., None] == slots).float()

    def _placed(self, x: Tensor, positions: Tensor) -> tuple[Tensor, Tensor | None]:
        offsets, rotation = self.places(positions)
        return self.dropout(x if offsets is None else x + offsets), rotation
