"""A Llama with its adapter merged in, which solves faster and in less memory, but cannot be trained.

In 8 bits, a difference in the last bit of a state can change how it is rounded, and so grow. Every step
here therefore gives a token the same bits whatever else is in its batch.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lightning_calc.formats.prompt import Prompt
from lightning_calc.model.backbone import Cache
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.cpu import keep_freed_memory
from lightning_calc.model.language_model.attention import Attention, Token
from lightning_calc.model.language_model.llama_files import LlamaFiles
from lightning_calc.model.language_model.past import PAGE, Past, Pool
from lightning_calc.model.language_model.rounding import Rounding, is_close, trial_tokens
from lightning_calc.model.language_model.store import Entry
from lightning_calc.model.language_model.subwords import SubwordModel, overview
from lightning_calc.model.language_model.tree import Rows, Search, Tree, compute, interleave
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import PAD

Linear = Callable[[Tensor], Tensor]

_PROBED = 4  # tokens
_USUAL_PAGES = 4  # of a row in a search
_PAST_BYTES = 1.5 * 2**30  # for the keys and values of a search with such rows
_MOST_ROWS = 256  # With more, a token takes no less time.
_NORMS = ("input_layernorm", "post_attention_layernorm")
_JOINED = (  # Layers that read the same input become one.
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    ("self_attn.o_proj",),
    ("mlp.gate_proj", "mlp.up_proj"),
    ("mlp.down_proj",),
)


class _Layer(NamedTuple):
    attention_norm: Tensor
    feedforward_norm: Tensor
    qkv: Linear
    out: Linear
    gate_up: Linear
    down: Linear


class MergedLlama(SubwordModel):
    def __init__(
        self, files: LlamaFiles, prompt: Prompt, adapter: Mapping[str, Tensor], scale: float, int8: bool
    ) -> None:
        super().__init__(files.tokenizer(prompt), files.context)
        self.heads, self.key_heads, self.head_size = files.heads, files.key_heads, files.head_size
        self.eps, self.int8 = files.eps, int8
        self.frequencies = files.theta ** -(torch.arange(0, self.head_size, 2) / self.head_size)
        self.past_type = np.dtype("float16" if int8 else "float32")
        token = 2 * len(files.prefixes) * self.key_heads * self.head_size * self.past_type.itemsize
        self.max_rows = min(_MOST_ROWS, math.ceil(_PAST_BYTES / (_USUAL_PAGES * PAGE * token)))
        keep_freed_memory()
        self.roundings: list[Rounding] = []
        reused = torch.empty(0)  # A weight that is rounded at once needs no memory of its own.

        def merged(names: Sequence[str]) -> Tensor:
            parts = [files.weight(name) for name in names]
            if names == [files.output]:
                return parts[0] if int8 else parts[0].float()
            weight = (reused if int8 else torch.empty(0)).resize_(sum(map(len, parts)), parts[0].size(1))
            for name, part, rows in zip(names, parts, weight.split([*map(len, parts)]), strict=True):
                rows.copy_(part)
                if adapter:
                    down, up = (adapter[key].float() for key in _adapter_keys(name))
                    rows.addmm_(up, down, alpha=scale)
            return weight

        def linear(names: Sequence[str]) -> Linear:
            if not int8:
                return partial(F.linear, weight=merged(names))
            self.roundings.append(Rounding(partial(merged, names)))
            return self.roundings[-1]

        def layer(prefix: str) -> _Layer:
            first, second = (files.weight(prefix + name).float() for name in _NORMS)
            return _Layer(first, second, *(linear([prefix + name for name in names]) for names in _JOINED))

        self.embedding, self.norm = files.weight("model.embed_tokens"), files.weight("model.norm").float()
        self.layers, self.head = list(map(layer, files.prefixes)), linear([files.output])

    @classmethod
    def open(
        cls,
        files: LlamaFiles,
        prompt: Prompt,
        adapter: Mapping[str, Tensor],
        rank: int,
        alpha: float,
        int8: bool,
        stored: bool = True,
    ) -> "MergedLlama | None":
        """None unless `adapter` is whole, or empty for the base alone. It has 8 bits if they are enough."""
        wanted: dict[str, tuple[int, int]] = {}
        shapes = files.shapes()
        for name in (prefix + name for prefix in files.prefixes for names in _JOINED for name in names):
            (down, up), (outputs, inputs) = _adapter_keys(name), shapes[name]
            wanted |= {down: (rank, inputs), up: (outputs, rank)}
        if adapter and {name: tensor.shape for name, tensor in adapter.items()} != wanted:
            return None
        scale = alpha / rank if adapter else 0.0
        make = partial(cls, files, prompt, adapter, scale)
        if not int8:
            return make(False)
        network = make(True)
        if entry := Entry.of(files, adapter, scale, network._trial()) if stored else None:
            if entry.load(network.roundings, network._probe):
                return network
            network = make(True)
        if not network._passes_trial():
            del network
            return make(False)
        if entry:
            entry.save(network.roundings, network._probe)
        return network

    def decode(self, direction: Direction, ids: Tensor, memory: Questions) -> Tensor:
        questions = memory.ids.repeat_interleave(len(ids) // len(memory.ids), dim=0)
        tokens = torch.cat([questions, ids], dim=1)
        trees = (Tree(row[row != PAD].tolist(), self.empty_past()) for row in tokens)
        states = torch.zeros(*tokens.shape, len(self.norm))
        with self.searching():
            states[tokens != PAD] = torch.cat([rows for tree in trees for rows in compute(self, [tree])])
            return self.logits(states[:, questions.size(1) :].flatten(0, 1)).unflatten(0, ids.shape)

    def interleave(self, memory: Questions, copies: int, width: int, search: Search) -> None:
        interleave(self, memory.ids.repeat_interleave(copies, dim=0), width, self.max_rows, search)

    def start(
        self, direction: Direction, memory: Questions | Tree, questions: int, width: int, capacity: int
    ) -> Cache:
        """A search starts each question by itself, from the tree that `interleave` gives it."""
        if isinstance(memory, Tree):
            return Rows(memory, width, self.tokenizer)
        return super().start(direction, memory, questions, width, capacity)

    def searching(self) -> AbstractContextManager[None]:
        return torch.autocast("cpu", enabled=False)

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        tokens = torch.cat([questions.ids, Targets.pad([target]).inputs], dim=1)
        watched: list[Tensor] = []
        self.read(tokens[0].tolist(), watched)
        return overview(watched, questions.ids.size(1))

    def logits(self, states: Tensor) -> Tensor:
        return self.own_logits(self.head(self._normed(states, self.norm)))

    def empty_past(self, rows: int = 1) -> Past:
        """Its pool starts with room for so many usual rows."""
        pages = _USUAL_PAGES * rows + 1
        return Past(Pool(len(self.layers), self.key_heads, self.head_size, self.past_type, pages))

    def read(self, tokens: list[int], watched: list[Tensor] | None = None) -> Tensor:
        """The states [T, width] of one text, in one pass."""
        with self.searching():
            return self.run(Tree(tokens, self.empty_past()).take_new(), watched)

    def run(self, tokens: Sequence[Token], watched: list[Tensor] | None = None) -> Tensor:
        """The states [T, width] of tokens whose pasts share a pool."""
        heads, key_heads, size = self.heads, self.key_heads, self.head_size
        angles = torch.tensor([len(token.path) - 1 for token in tokens]).outer(self.frequencies)
        cos, sin = angles.cos().tile(2)[:, None], torch.cat([-angles.sin(), angles.sin()], dim=-1)[:, None]
        states = self.embedding[self.subword_of[[token.id for token in tokens]]].float()
        attention = Attention(tokens, heads)
        for index, layer in enumerate(self.layers):
            qkv = layer.qkv(self._normed(states, layer.attention_norm)).view(len(states), -1, size)
            turned = qkv[:, : heads + key_heads]
            swapped = turned.roll(size // 2, -1).mul_(sin)
            turned.mul_(cos).add_(swapped)[:, :heads].mul_(size**-0.5)
            states += layer.out(attention(index, qkv, watched))
            gate, up = layer.gate_up(self._normed(states, layer.feedforward_norm)).chunk(2, dim=-1)
            # Torch's own SiLU takes another formula for the last few values of each thread.
            states += layer.down(up.mul_(gate).div_(gate.neg_().exp_().add_(1)))
        return states

    def _normed(self, states: Tensor, weight: Tensor) -> Tensor:
        return F.rms_norm(states, weight.shape, weight, self.eps)

    def _trial(self) -> list[int]:
        return trial_tokens(self.tokenizer)[0].tolist()

    def _probe(self) -> Tensor:
        with self.searching():
            return self.logits(self.read(self._trial()[:_PROBED]))

    def _passes_trial(self) -> bool:
        """The first pass is exact, and rounds each layer as it goes."""
        tokens, logits = self._trial(), []
        with self.searching():
            for past_type in np.dtype("float32"), self.past_type:
                self.past_type = past_type
                logits.append(self.logits(self.read(tokens)))
        return is_close(*logits)


def _adapter_keys(layer: str) -> tuple[str, str]:
    return f"model.{layer}.lora_A.default.weight", f"model.{layer}.lora_B.default.weight"
