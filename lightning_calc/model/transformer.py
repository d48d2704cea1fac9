"""One encoder, shared by a left-to-right and a right-to-left decoder."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from lightning_calc.model.architecture import Architecture
from lightning_calc.model.attention import CrossAttention, KeyValues, SelfAttention
from lightning_calc.model.batch import Questions
from lightning_calc.model.copying import CopyHead
from lightning_calc.model.numbers import CountingHead, Pointer, ValueReader
from lightning_calc.model.positions import rotations, sinusoids
from lightning_calc.model.words import Pretrained, WordVectors
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import PAD, Vocabulary


@dataclass
class Memory:
    """The encoded questions."""

    states: Tensor  # [B, S, width]
    visible: Tensor  # [B, 1, 1, S], false at padding
    tokens: Tensor  # [B, S, width]: the encoder's input
    values: Tensor | None = None  # [B, S, numbers]: what a pointer writes when it points at a token

    def select(self, questions: Tensor) -> "Memory":
        values = None if self.values is None else self.values[questions]
        return Memory(self.states[questions], self.visible[questions], self.tokens[questions], values)


@dataclass
class Cache:
    """What a decoder keeps from one step of a search to the next, layer by layer."""

    written: list[KeyValues]  # a row for each hypothesis
    questions: list[KeyValues]  # a row for each question
    memory: Memory
    length: int = 0

    def select_rows(self, rows: Tensor) -> None:
        for layer in self.written:
            layer.select(rows)

    def select_questions(self, questions: Tensor) -> None:
        self.memory = self.memory.select(questions)
        for layer in self.questions:
            layer.select(questions)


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

    def forward(
        self, x: Tensor, rotation: Tensor | None, written: KeyValues, question: KeyValues, visible: Tensor
    ) -> Tensor:
        first, second, third = self.residuals
        x = first(x, self.attention, rotation, None, written)
        x = second(x, self.cross_attention, question, visible)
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

    def start(self, memory: Memory) -> Cache:
        layers = cast(list[DecoderLayer], list(self.layers))
        questions = [layer.cross_attention.project(memory.states) for layer in layers]
        return Cache([KeyValues.empty() for _ in layers], questions, memory)

    def forward(self, x: Tensor, rotation: Tensor | None, cache: Cache) -> Tensor:
        for layer, written, question in zip(self.layers, cache.written, cache.questions, strict=True):
            x = layer(x, rotation, written, question, cache.memory.visible)
        cache.length += x.size(1)
        return self.norm(x)


def _final_norm(shape: Architecture) -> nn.Module:
    return nn.LayerNorm(shape.width) if shape.norm == "pre" else nn.Identity()


class Transformer(nn.Module):
    def __init__(
        self, shape: Architecture, vocabulary: Vocabulary, pretrained: nn.Module | None = None
    ) -> None:
        super().__init__()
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

    def start(self, direction: Direction, memory: Memory) -> Cache:
        return self._decoder(direction).start(memory)

    def decode(self, direction: Direction, ids: Tensor, cache: Cache) -> Tensor:
        """Logits [rows, T, vocabulary] for the token after each of `ids` [rows, T].

        `ids` is either a whole target, on a new cache, or the next token of each row.
        """
        decoder, memory = self._decoder(direction), cache.memory
        positions = torch.arange(cache.length, cache.length + ids.size(1), device=ids.device)
        x = self._vectors(self._disguised(ids))
        if self.slots_of_a_kind and memory.values is not None:  # a slot is read as the place that it names
            places = self._slots(ids).view(len(memory.states), -1, memory.values.size(-1)) @ memory.values.mT
            x = x + (places @ memory.states).view(x.shape)
        if decoder.copier:
            shown = decoder.copier(memory.tokens, memory.visible, positions)
            x = x + shown.repeat_interleave(len(x) // len(shown), dim=0)
        x = decoder(*self._placed(x, positions[None]), cache)
        logits = linear(x, self.embedding.weight[: self.written])
        if decoder.pointer is None:
            return logits
        return torch.cat([logits, decoder.pointer(x, memory.states, memory.visible, memory.values)], dim=-1)

    def _decoder(self, direction: Direction) -> Decoder:
        return cast(Decoder, self.decoders[direction])

    def _vectors(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) * self.shape.width**0.5

    def _disguised(self, ids: Tensor) -> Tensor:
        """With a pointer, every number looks like the first, and every slot like the first of its kind."""
        past = (ids - self.written).clamp(min=0)
        return ids - (past % self.slots_of_a_kind if self.slots_of_a_kind else past)

    def _slots(self, ids: Tensor) -> Tensor:
        """One-hot over the slots; all zero for other tokens."""
        slots = torch.arange(self.written, self.embedding.num_embeddings, device=ids.device)
        return (ids[..., None] == slots).float()

    def _placed(self, x: Tensor, positions: Tensor) -> tuple[Tensor, Tensor | None]:
        """Returns the vectors and, with rotary positions, the rotation for self-attention."""
        if self.shape.positions == "rotary":
            return self.dropout(x), rotations(positions, self.shape.width // self.shape.heads)
        return self.dropout(x + sinusoids(positions, self.shape.width)), None
