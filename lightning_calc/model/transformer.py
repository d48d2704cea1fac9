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
from lightning_calc.model.positions import rotations, sinusoids
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import PAD


@dataclass
class Memory:
    """The encoded questions."""

    states: Tensor  # [B, S, width]
    visible: Tensor  # [B, 1, 1, S], false at padding


@dataclass
class Cache:
    """What a decoder keeps from one step of a search to the next, layer by layer."""

    written: list[KeyValues]  # a row for each hypothesis
    questions: list[KeyValues]  # a row for each question
    visible: Tensor
    length: int = 0

    def select_rows(self, rows: Tensor) -> None:
        for layer in self.written:
            layer.select(rows)

    def select_questions(self, questions: Tensor) -> None:
        self.visible = self.visible[questions]
        for layer in self.questions:
            layer.select(questions)


class Embedding(nn.Module):
    """Shared by the encoder, both decoders and their output layers."""

    def __init__(self, shape: Architecture, vocabulary_size: int) -> None:
        super().__init__()
        self.shape = shape
        self.tokens = nn.Embedding(vocabulary_size, shape.width)
        self.dropout = nn.Dropout(shape.dropout)
        nn.init.normal_(self.tokens.weight, std=shape.width**-0.5)

    def forward(self, ids: Tensor, positions: Tensor) -> tuple[Tensor, Tensor | None]:
        """Returns the vectors and, with rotary positions, the rotation for self-attention."""
        width = self.shape.width
        x = self.tokens(ids) * width**0.5
        if self.shape.positions == "rotary":
            return self.dropout(x), rotations(positions, width // self.shape.heads)
        return self.dropout(x + sinusoids(positions, width)), None

    def logits(self, x: Tensor) -> Tensor:
        return linear(x, self.tokens.weight)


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
        self.attention = SelfAttention(shape.width, shape.heads, shape.counting_heads)
        self.feedforward = FeedForward(shape)
        self.residuals = nn.ModuleList(Residual(shape) for _ in range(2))

    def forward(self, x: Tensor, rotation: Tensor | None, visible: Tensor, same_word: Tensor) -> Tensor:
        first, second = self.residuals
        return second(first(x, self.attention, rotation, visible, same_word), self.feedforward)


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
        x = first(x, self.attention, rotation, None, None, written)
        x = second(x, self.cross_attention, question, visible)
        return third(x, self.feedforward)


class Encoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.encoder_layers))
        self.norm = _final_norm(shape)

    def forward(self, x: Tensor, rotation: Tensor | None, visible: Tensor, words: Tensor) -> Tensor:
        same_word = (words[:, None, :, None] == words[:, None, None, :]) & visible
        for layer in self.layers:
            x = layer(x, rotation, visible, same_word)
        return self.norm(x)


class Decoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.layers = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.norm = _final_norm(shape)

    def start(self, memory: Memory) -> Cache:
        layers = cast(list[DecoderLayer], list(self.layers))
        questions = [layer.cross_attention.project(memory.states) for layer in layers]
        return Cache([KeyValues.empty() for _ in layers], questions, memory.visible)

    def forward(self, x: Tensor, rotation: Tensor | None, cache: Cache) -> Tensor:
        for layer, written, question in zip(self.layers, cache.written, cache.questions, strict=True):
            x = layer(x, rotation, written, question, cache.visible)
        cache.length += x.size(1)
        return self.norm(x)


def _final_norm(shape: Architecture) -> nn.Module:
    return nn.LayerNorm(shape.width) if shape.norm == "pre" else nn.Identity()


class Transformer(nn.Module):
    def __init__(self, shape: Architecture, vocabulary_size: int) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = Embedding(shape, vocabulary_size)
        self.encoder = Encoder(shape)
        self.decoders = nn.ModuleDict({name: Decoder(shape) for name in shape.directions})
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                if shape.zero_init and name.endswith(".out"):
                    nn.init.zeros_(module.weight)
        for module in self.encoder.modules():
            if isinstance(module, SelfAttention):
                module.start_counting_equal_tokens()

    @property
    def device(self) -> torch.device:
        return self.embedding.tokens.weight.device

    def encode(self, questions: Questions) -> Memory:
        ids, words = questions.ids, questions.words
        in_order = torch.arange(ids.size(1), device=ids.device)[None]
        x, rotation = self.embedding(ids, words if self.shape.word_positions else in_order)
        visible = (ids != PAD)[:, None, None]
        return Memory(self.encoder(x, rotation, visible, words), visible)

    def start(self, direction: Direction, memory: Memory) -> Cache:
        return cast(Decoder, self.decoders[direction]).start(memory)

    def decode(self, direction: Direction, ids: Tensor, cache: Cache) -> Tensor:
        """Logits [rows, T, vocabulary] for the token after each of `ids` [rows, T].

        `ids` is either a whole target, on a new cache, or the next token of each row.
        """
        positions = torch.arange(cache.length, cache.length + ids.size(1), device=ids.device)
        x, rotation = self.embedding(ids, positions[None])
        return self.embedding.logits(self.decoders[direction](x, rotation, cache))
