"""A Llama with its adapter merged in, which solves faster and in less memory, but cannot be trained.

In 8 bits, a difference in the last bit of a state can change how it is rounded, and so grow. Every step
here therefore gives a token the same bits whatever else is in its batch.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from lightning_calc.formats.prompt import Prompt
from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.language_model.llama_files import LlamaFiles
from lightning_calc.model.language_model.rounding import Rounding, is_close, trial_tokens
from lightning_calc.model.language_model.subwords import SubwordModel, overview
from lightning_calc.model.language_model.tree import Past, Tree, Unpadded, causal
from lightning_calc.text.targets import Direction, Target

Linear = Callable[[Tensor], Tensor]

_MOST_TOKENS = 480  # in one feed-forward pass, whose hidden units then stay in the cache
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

        def merged(names: Sequence[str]) -> Tensor:
            parts = [files.weight(name) for name in names]
            weight = torch.empty(sum(map(len, parts)), parts[0].size(1))
            for name, part, rows in zip(names, parts, weight.split([*map(len, parts)]), strict=True):
                rows.copy_(part)
                if name != files.output:
                    down, up = (adapter[key].float() for key in _adapter_keys(name))
                    rows.addmm_(up, down, alpha=scale)
            return weight

        def linear(names: Sequence[str]) -> Linear:
            return Rounding(partial(merged, names)) if int8 else partial(F.linear, weight=merged(names))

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
    ) -> "MergedLlama | None":
        """None unless `adapter` is a whole adapter of the Llama. It has 8 bits only if they are enough."""
        wanted: dict[str, tuple[int, int]] = {}
        shapes = files.shapes()
        for name in (prefix + name for prefix in files.prefixes for names in _JOINED for name in names):
            (down, up), (outputs, inputs) = _adapter_keys(name), shapes[name]
            wanted |= {down: (rank, inputs), up: (outputs, rank)}
        if {name: tensor.shape for name, tensor in adapter.items()} != wanted:
            return None
        if int8 and (rounded := cls(files, prompt, adapter, alpha / rank, True))._passes_trial():
            return rounded
        return cls(files, prompt, adapter, alpha / rank, False)

    def decode(self, direction: Direction, ids: Tensor, memory: Questions) -> Tensor:
        questions = memory.ids.repeat_interleave(len(ids) // len(memory.ids), dim=0)
        tokens = torch.cat([questions, ids], dim=1)
        with self.searching():
            states = self.run(tokens, causal(tokens), Past())[:, questions.size(1) :]
            return self.logits(states.flatten(0, 1)).unflatten(0, ids.shape)

    def start(
        self, direction: Direction, memory: Questions, questions: int, width: int, capacity: int
    ) -> Tree:
        return Tree(self, memory.ids, width)

    def searching(self) -> AbstractContextManager[None]:
        return torch.autocast("cpu", enabled=False)

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        tokens = torch.cat([questions.ids, Targets.pad([target]).inputs], dim=1)
        watched: list[Tensor] = []
        with self.searching():
            self.run(tokens, causal(tokens), Past(), watched)
        return overview(watched, questions.ids.size(1))

    def logits(self, states: Tensor) -> Tensor:
        return self.own_logits(self.head(self._normed(states, self.norm)))

    def run(self, tokens: Tensor, visible: Tensor, past: Past, watched: list[Tensor] | None = None) -> Tensor:
        """States [B, T, width]. A token's position is the count of its `visible` [B, T, past + T].

        Only attention needs the rectangle. All other work is done on the tokens that are not PAD.
        """
        batch, length = tokens.shape
        heads, key_heads, size = self.heads, self.key_heads, self.head_size
        angles = (visible.sum(2) - 1)[:, None, :, None] * self.frequencies
        cos, sin = angles.cos().tile(2), torch.cat([-angles.sin(), angles.sin()], dim=-1)
        # Padding changes the order of attention's sums. In 64 bits, that is lost as they return to 32.
        wide = torch.float64 if self.int8 else torch.float32
        # The heads that share their keys are stacked along the length.
        bias = torch.where(visible, 0.0, -torch.inf).to(wide)[:, None].tile(1, 1, heads // key_heads, 1)
        unpadded = Unpadded(tokens)
        states = self.embedding[self.subword_of[unpadded.of(tokens.flatten())]].float()
        past.reserve((len(self.layers), 2, batch, key_heads, length, size))
        for layer, (keys, values) in zip(self.layers, past.seen(), strict=True):
            qkv = unpadded.padded(layer.qkv(self._normed(states, layer.attention_norm)))
            qkv = qkv.view(batch, length, -1, size).transpose(1, 2)
            turned, values[:, :, -length:] = qkv.split([heads + key_heads, key_heads], dim=1)
            turned = turned.roll(size // 2, -1).mul_(sin).add_(turned * cos)
            queries, keys[:, :, -length:] = turned.split([heads, key_heads], dim=1)
            queries, keys = queries.reshape(batch, key_heads, -1, size).to(wide), keys.to(wide)
            if watched is not None:
                weights = (queries @ keys.mT / size**0.5 + bias).softmax(-1)
                watched.append(weights.reshape(batch, heads, length, -1).float())
            mixed = F.scaled_dot_product_attention(queries, keys, values.to(wide), bias).float()
            mixed = mixed.reshape(batch, heads, length, size).transpose(1, 2).reshape(batch * length, -1)
            states += layer.out(unpadded.of(mixed))
            for rows in states.split(_MOST_TOKENS):
                gate, up = layer.gate_up(self._normed(rows, layer.feedforward_norm)).chunk(2, dim=-1)
                # Torch's own SiLU takes another formula for the last few values of each thread.
                rows += layer.down(up.mul_(gate).div_(gate.neg().exp_().add_(1)))
        return unpadded.padded(states).view(batch, length, -1)

    def _normed(self, states: Tensor, weight: Tensor) -> Tensor:
        return F.rms_norm(states, weight.shape, weight, self.eps)

    def _passes_trial(self) -> bool:
        """The first pass is exact, and rounds each layer as it goes."""
        tokens = trial_tokens(self.tokenizer)
        with self.searching():
            exact, rounded = (self.logits(self.run(tokens, causal(tokens), Past())[0]) for _ in range(2))
        return is_close(exact, rounded)


def _adapter_keys(layer: str) -> tuple[str, str]:
    return f"model.{layer}.lora_A.default.weight", f"model.{layer}.lora_B.default.weight"
