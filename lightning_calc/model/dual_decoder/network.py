"""One encoder, shared by a left-to-right and a right-to-left decoder."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import Any, Self, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from lightning_calc.formats.equations.tokenizer import WordTokenizer, tokenizer_from_dict
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.backbone import Backbone, NetworkSettings
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.cpu import keep_freed_memory
from lightning_calc.model.dual_decoder.glove import start_from_glove
from lightning_calc.model.dual_decoder.numbers import CountingHead, ValueReader
from lightning_calc.model.dual_decoder.positions import rotations, sinusoids
from lightning_calc.model.dual_decoder.stacks import Decoder, DecoderSteps, Encoder, Memory
from lightning_calc.model.dual_decoder.words import Pretrained, WordVectors, download_encoder, rebuild_encoder
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import PAD, Tokenizer


class Transformer(Backbone):
    def __init__(
        self, tokenizer: Tokenizer, architecture: Architecture, pretrained: nn.Module | None = None
    ) -> None:
        super().__init__(tokenizer)
        keep_freed_memory()
        vocabulary = tokenizer.vocabulary
        self.architecture, self.directions = architecture, architecture.directions
        self.slots_of_a_kind = vocabulary.slots_of_a_kind
        # The tokens from this one on are numbers, which a pointer writes by pointing at the question.
        self.first_number = vocabulary.size - vocabulary.numbers * architecture.pointer
        self.embedding = nn.Embedding(vocabulary.size, architecture.width)  # also the decoders' output layer
        self.dropout = nn.Dropout(architecture.dropout)
        self.counter = (
            CountingHead(architecture.width, vocabulary.size) if architecture.counting_head else None
        )
        self.reader = (
            ValueReader(architecture.width) if architecture.pointer and not self.slots_of_a_kind else None
        )
        self.encoder = Encoder(architecture)
        self.decoders = nn.ModuleDict({d: Decoder(architecture, d) for d in architecture.directions})
        nn.init.normal_(self.embedding.weight, std=architecture.width**-0.5)
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                if architecture.zero_init and name.endswith(".out"):
                    nn.init.zeros_(module.weight)
        self.words: nn.Module | None = None
        if pretrained:
            self.words = Pretrained(pretrained, architecture.width, architecture.frozen_layers)
        elif vocabulary.words:
            self.words = WordVectors(
                vocabulary.words, architecture.word_vectors or architecture.width, architecture.width
            )

    @classmethod
    def create(cls, problems: Sequence[Problem], settings: NetworkSettings, **options: Any) -> Self:
        architecture = settings.architecture
        if settings.units != "word_problems":
            tokenizer = Tokenizer.fit(problems, settings.units, joined_signs=not architecture.copy_head)
            return cls(tokenizer, architecture, **options)
        if architecture.pretrained:
            encoder, splitter = download_encoder(architecture.pretrained)
            return cls(WordTokenizer(pretrained=splitter), architecture, encoder, **options)
        # Without GloVe, a word of one problem could only serve to memorise that problem.
        tokenizer = WordTokenizer.from_problems(problems, least=1 if settings.glove else 2)
        network = cls(tokenizer, architecture, **options)
        if settings.glove:
            start_from_glove(settings.glove, tokenizer.words, cast(WordVectors, network.words).table.weight)
        return network

    @classmethod
    def restore(cls, description: Mapping[str, Any], **options: Any) -> Self:
        encoder = rebuild_encoder(description["encoder"]) if description.get("encoder") else None
        architecture = Architecture(**description["architecture"])
        return cls(tokenizer_from_dict(description["tokenizer"]), architecture, encoder, **options)

    def describe(self) -> dict[str, Any]:
        config = self.words.encoder.config if isinstance(self.words, Pretrained) else None
        encoder = config and json.loads(config.to_json_string(use_diff=False))
        return {"architecture": asdict(self.architecture), "encoder": encoder, **super().describe()}

    def fault(self, question: str) -> str | None:
        if isinstance(self.words, Pretrained):
            length, limit = len(self.tokenizer.encode_question(question).ids), self.words.max_subwords
            if length > limit:
                return f"the question has {length} word pieces; the encoder's limit is {limit}"
        return None

    def pretrained_parameters(self) -> Iterable[nn.Parameter]:
        return self.words.encoder.parameters() if isinstance(self.words, Pretrained) else ()

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        """A layer's view averages its heads. The overview shows the head that decided each token, if any."""
        decoder, targets = self.decoder(direction), Targets.pad([target]).to(self.device)
        copied: list[Tensor] = []
        pointed: list[Tensor] = []
        layers: list[Tensor] = []
        with ExitStack() as hooks:
            if decoder.copier:
                hook = decoder.copier.register_forward_pre_hook(lambda m, a: copied.append(m.weights(*a)))
                hooks.enter_context(hook)
            if decoder.pointer:
                hook = decoder.pointer.register_forward_pre_hook(
                    lambda m, a: pointed.append(m.scores(*a[:3]))
                )
                hooks.enter_context(hook)
            self.decode(direction, targets.inputs, replace(self.encode(questions), record=layers))
        views = {"copy head": copied[0][0]} if copied else {}
        views |= {f"layer {number}": weights[0].mean(0) for number, weights in enumerate(layers, 1)}
        overview = views.get("copy head", torch.stack(layers)[:, 0].mean((0, 1)))
        for scores in pointed:
            is_number = ((targets.ids >= self.first_number) & targets.loss_mask).mT
            views["pointer"] = scores[0].softmax(-1) * is_number
            overview = torch.where(is_number, views["pointer"], overview)
        return {"overview": overview, **views}

    def start(
        self, direction: Direction, memory: Memory, questions: int, width: int, capacity: int
    ) -> "KeyValueCache":
        return KeyValueCache(self, direction, memory, questions * width, capacity)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def encode(self, questions: Questions) -> Memory:
        ids, words, mask = questions.ids, questions.words, questions.ids != PAD
        in_order = torch.arange(ids.size(1), device=ids.device)[None]
        x, values = self.vectors(self.anonymized(ids)), None
        counts = self.counter(ids, words, mask) if self.counter else 0
        if self.words:
            x = x + self.words(questions.subwords, mask)
        if self.reader:
            values = self.reader(self.vectors(ids) + counts, self.embedding.weight[self.first_number :])
        elif self.architecture.pointer:
            values = self._slots(ids)
        else:
            x = x + counts
        x, rotation = self._with_positions(x, words if self.architecture.word_positions else in_order)
        mask = mask[:, None, None]
        return Memory(self.encoder(x, rotation, mask), mask, x, values)

    def decode(self, direction: Direction, ids: Tensor, memory: Memory) -> Tensor:
        positions = torch.arange(ids.size(1), device=ids.device)
        x, rotation = self._with_positions(self.inputs(direction, ids, memory, positions), positions)
        return self.logits(direction, self.decoder(direction)(x, rotation, memory), memory)

    def decoder(self, direction: Direction) -> Decoder:
        return cast(Decoder, self.decoders[direction])

    def inputs(self, direction: Direction, ids: Tensor, memory: Memory, positions: Tensor | int) -> Tensor:
        """[rows, ...] -> [rows, ..., width]"""
        x = self.vectors(self.anonymized(ids))
        extra = self.question_inputs(direction, ids, memory, positions)
        return x if extra is None else x + extra

    def logits(self, direction: Direction, x: Tensor, memory: Memory) -> Tensor:
        """[rows, ..., width] -> [rows, ..., vocabulary]"""
        logits = linear(x, self.embedding.weight[: self.first_number])
        if self.architecture.pointer and (pointer := self.decoder(direction).pointer):
            return torch.cat([logits, pointer(x, memory.states, memory.unpointable, memory.values)], dim=-1)
        return logits

    def vectors(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) * self.architecture.width**0.5

    def anonymized(self, ids: Tensor) -> Tensor:
        """With a pointer, every number looks like the first, and every slot like the first of its kind."""
        if not self.architecture.pointer:
            return ids
        if not self.slots_of_a_kind:
            return ids.clamp(max=self.first_number)
        return ids - (ids - self.first_number).clamp(min=0) % self.slots_of_a_kind

    def question_inputs(
        self, direction: Direction, ids: Tensor, memory: Memory, times: Tensor | int
    ) -> Tensor | None:
        """What a decoder sees of the question beside `ids`: [rows, T] at `times` [T], or [rows] at one."""
        x = None
        if self.slots_of_a_kind and memory.values is not None:  # a slot is read as the place that it names
            places = self._slots(ids).view(len(memory.states), -1, memory.values.size(-1)) @ memory.values.mT
            x = (places @ memory.states).view(*ids.shape, -1)
        if self.architecture.copy_head and (copier := self.decoder(direction).copier):
            if torch.is_grad_enabled() or direction not in memory.starts:
                memory.starts[direction] = copier.starts(memory.tokens, memory.mask)
            times = torch.as_tensor(times, device=ids.device).view(-1)
            copied = copier(memory.tokens, memory.mask, times, memory.starts[direction])
            copied = copied.repeat_interleave(len(ids) // len(copied), dim=0).view(*ids.shape, -1)
            x = copied if x is None else x + copied
        return x

    def position_codes(self, positions: Tensor) -> tuple[Tensor | None, Tensor | None]:
        """Either what is added to the vectors at `positions`, or the rotation for self-attention."""
        if self.architecture.positions == "rotary":
            return None, rotations(positions, self.architecture.width // self.architecture.heads)
        return sinusoids(positions, self.architecture.width).to(self.embedding.weight.dtype), None

    def _slots(self, ids: Tensor) -> Tensor:
        """One-hot over the slots; all zero for other tokens."""
        slots = torch.arange(self.first_number, self.embedding.num_embeddings, device=ids.device)
        return (ids[..., None] == slots).to(self.embedding.weight.dtype)

    def _with_positions(self, x: Tensor, positions: Tensor) -> tuple[Tensor, Tensor | None]:
        offsets, rotation = self.position_codes(positions)
        return self.dropout(x if offsets is None else x + offsets), rotation


class KeyValueCache:
    def __init__(
        self, network: Transformer, direction: Direction, memory: Memory, rows: int, capacity: int
    ) -> None:
        self.network, self.direction, self.memory = network, direction, memory
        self.steps = DecoderSteps(network.decoder(direction), memory, rows, capacity)
        self.offsets, self.rotations = network.position_codes(torch.arange(capacity, device=network.device))

    def step(self, ids: Tensor) -> Tensor:
        return self.network.logits(self.direction, self.advance(ids), self.memory)

    def advance(self, ids: Tensor) -> Tensor:
        """The decoder's output [rows, width] for each row's newest token."""
        time = self.steps.time
        x = self.network.inputs(self.direction, ids, self.memory, time)
        x = x if self.offsets is None else x + self.offsets[time]
        return self.steps(x, None if self.rotations is None else self.rotations[time])

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self.steps.copy_rows(sources, targets)

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self.steps.keep(questions, rows)
        self.memory = self.memory.select(questions)
