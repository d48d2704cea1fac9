"""A dual decoder that writes a call's name, and points at the first and last token of each argument.

A decoder's cursor is the token that it last pointed at. Its attention and its pointers know on which side of
the cursor a token lies, and how many sentences away. Nothing counts from the start of the question, so spans
may be longer, and sentences more, than in training.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from lightning_calc.errors import InputError
from lightning_calc.formats.spans.pointers import pieces
from lightning_calc.formats.spans.tokenizer import FIRST, FULL_STOP, SpanTokenizer
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.backbone import NetworkSettings
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.dual_decoder.attention import Context
from lightning_calc.model.dual_decoder.network import KeyValueCache, Transformer
from lightning_calc.model.dual_decoder.stacks import Memory
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import PAD

_REACH = 2  # A token's vector also says which tokens stand up to so far from it.
_RELATIONS = 7  # at the cursor; or to either side of it in the same sentence, the adjacent one or another
_BIAS_SCALE = 3.0  # lets the biases of attention keep up with the scores that they are added to
_NEVER = -1e4  # finite, so that label smoothing gives a finite loss


class SpanHead(nn.Module):
    """What one decoder needs in order to point. `relations` are one-hot, [B, N, S, relations]."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.biases = nn.Parameter(torch.randn(architecture.decoder_layers, architecture.heads, _RELATIONS))
        self.query = nn.Linear(architecture.width, 2 * architecture.width, bias=False)
        self.relation = nn.Linear(architecture.width, 2 * _RELATIONS, bias=False)

    def biased(self, contexts: Sequence[Context], relations: Tensor, mask: Tensor) -> list[Context]:
        biases = torch.einsum("bnsr,lhr->lbhns", relations, self.biases * _BIAS_SCALE)
        biases = biases.masked_fill(~mask, -torch.inf)
        return [context._replace(bias=bias) for context, bias in zip(contexts, biases, strict=True)]

    def forward(self, x: Tensor, memory: Memory, relations: Tensor) -> Tensor:
        """[rows, ..., width] -> [rows, ..., 2 * S]: the logits of starting and of ending at each token."""
        questions, _, width = memory.states.shape
        by_content = self.query(x).view(questions, -1, width) @ memory.states.mT * width**-0.5
        by_relation = relations @ self.relation(x).view(questions, -1, _RELATIONS, 2)
        scores = by_content.unflatten(1, (-1, 2)).mT + by_relation  # [B, N, S, 2]
        return scores.masked_fill(~memory.mask.mT, _NEVER).reshape(*x.shape[:-1], -1)


class SpanPointer(Transformer):
    units = "spans"
    sample_size = 250_000  # The scope would refuse the rare wordings that a smaller sample misses.

    def __init__(self, tokenizer: SpanTokenizer, architecture: Architecture) -> None:
        if architecture.pointer or architecture.copy_head or architecture.counting_head:
            raise InputError("architecture: span_pointer has no pointer, copy_head or counting_head")
        super().__init__(tokenizer, architecture)
        self.size = len(tokenizer.tokens)  # The pointers' ids start here.
        self.neighbours = nn.Embedding((2 * _REACH + 1) * self.size, architecture.width)
        self.heads = nn.ModuleDict({direction: SpanHead(architecture) for direction in self.directions})
        nn.init.normal_(self.neighbours.weight, std=0.3 * architecture.width**-0.5)

    @classmethod
    def create(cls, problems: Sequence[Problem], settings: NetworkSettings, **options: Any) -> Self:
        return cls(SpanTokenizer.from_problems(problems), settings.architecture, **options)

    @classmethod
    def restore(cls, description: Mapping[str, Any], **options: Any) -> Self:
        architecture = Architecture(**description["architecture"])
        return cls(SpanTokenizer(**description["tokenizer"]), architecture, **options)

    def length(self, problem: Problem) -> int:
        return len(pieces(problem.question))

    def head(self, direction: Direction) -> SpanHead:
        return cast(SpanHead, self.heads[direction])

    def encode(self, questions: Questions) -> Memory:
        ids, window = questions.ids, 2 * _REACH + 1
        around = pad(ids, (_REACH, _REACH), value=PAD).unfold(1, window, 1)  # [B, S, window]
        tables = torch.arange(window, device=ids.device) * self.size
        x = self.vectors(ids) + self.neighbours(around + tables).sum(2) * self.architecture.width**0.5
        x, rotation = self._with_positions(x, torch.arange(ids.size(1), device=ids.device)[None])
        mask, stops = (ids != PAD)[:, None, None], (ids == FULL_STOP).long()
        return Memory(self.encoder(x, rotation, mask), mask, x, sentences=stops.cumsum(1) - stops)

    def decode(self, direction: Direction, ids: Tensor, memory: Memory) -> Tensor:
        decoder, head = self.decoder(direction), self.head(direction)
        positions = torch.arange(ids.size(1), device=ids.device)
        latest = ((ids >= self.size) * positions).cummax(1).values
        relations = self.relations(ids.gather(1, latest), memory)
        contexts = head.biased(decoder.contexts(memory), relations, memory.mask)
        x, rotation = self._with_positions(self.inputs(direction, ids, memory, positions), positions)
        for layer, context in zip(decoder.stack, contexts, strict=True):
            x = layer(x, rotation, context)
        x = decoder.norm(x)
        return torch.cat([self.logits(direction, x, memory), head(x, memory, relations)], dim=-1)

    def start(
        self, direction: Direction, memory: Memory, questions: int, width: int, capacity: int
    ) -> "SpanCache":
        return SpanCache(self, direction, memory, questions * width, capacity)

    def anonymized(self, ids: Tensor) -> Tensor:
        """A pointer's token only says whether it starts a span or ends one."""
        return torch.where(ids >= self.size, FIRST + (ids - self.size) % 2, ids)

    def question_inputs(
        self, direction: Direction, ids: Tensor, memory: Memory, times: Tensor | int
    ) -> Tensor:
        """A pointer is read back as the encoder's state at its place."""
        states, places = memory.states, self._places(ids, memory).clamp(min=0)
        pointed = states.gather(1, places.expand(-1, -1, states.size(2))).view(*ids.shape, -1)
        return pointed * (ids >= self.size)[..., None]

    def relations(self, pointers: Tensor, memory: Memory) -> Tensor:
        """How each token lies to the place of each of `pointers` [rows, ...]."""
        sentences, cursors = cast(Tensor, memory.sentences), self._places(pointers, memory)
        current = pad(sentences, (1, 0), value=-1).gather(1, cursors[..., 0] + 1)
        away = (sentences[:, None] - current[..., None]).clamp(-2, 2)
        side = (torch.arange(sentences.size(1), device=cursors.device) - cursors).sign()
        return one_hot(away + side + _RELATIONS // 2, _RELATIONS).to(self.embedding.weight.dtype)

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        views, targets = (
            super().attention(direction, target, questions),
            Targets.pad([target]).to(self.device),
        )
        logits = self.decode(direction, targets.inputs, self.encode(questions))[0, :, self.size :]
        is_pointer = (targets.ids >= self.size).mT
        pointed = logits.softmax(-1).unflatten(-1, (-1, 2)).sum(-1) * is_pointer
        return views | {"overview": torch.where(is_pointer, pointed, views["overview"]), "pointer": pointed}

    def _places(self, ids: Tensor, memory: Memory) -> Tensor:
        """[rows, ...] -> [B, N, 1]. A token that is no pointer has the place before the question, -1."""
        return ((ids - self.size) // 2).clamp(min=-1).reshape(len(memory.states), -1, 1)


class SpanCache(KeyValueCache):
    network: SpanPointer

    def __init__(
        self, network: SpanPointer, direction: Direction, memory: Memory, rows: int, capacity: int
    ) -> None:
        super().__init__(network, direction, memory, rows, capacity)
        self.pointers = torch.full((rows,), PAD, device=network.device)  # each row's latest

    def step(self, ids: Tensor) -> Tensor:
        network, memory, head = self.network, self.memory, self.network.head(self.direction)
        self.pointers = torch.where(ids >= network.size, ids, self.pointers)
        relations = network.relations(self.pointers, memory)
        self.steps.contexts = head.biased(self.steps.contexts, relations, memory.mask)
        x = self.advance(ids)
        return torch.cat([network.logits(self.direction, x, memory), head(x, memory, relations)], dim=-1)

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        super().copy_rows(sources, targets)
        self.pointers[targets] = self.pointers[sources]

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        super().keep(questions, rows)
        self.pointers = self.pointers[rows]
