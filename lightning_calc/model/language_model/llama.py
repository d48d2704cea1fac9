"""A Llama with its adapter merged in, which solves faster and in less memory, but cannot be trained."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional as F

from lightning_calc.model.batch import Questions, Targets
from lightning_calc.model.cpu import CHUNK, Linear, int8_linear
from lightning_calc.model.language_model.llama_files import LlamaFiles
from lightning_calc.model.language_model.subwords import SubwordModel, overview
from lightning_calc.model.language_model.tree import Past, Real, Tree, causal
from lightning_calc.text.targets import Direction, Target

_MOST_WORKERS = 4  # Each holds a layer twice while it packs it.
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
    def __init__(self, files: LlamaFiles, adapter: Mapping[str, Tensor], scale: float, int8: bool) -> None:
        config = files.config
        super().__init__(files.tokenizer(), config["max_position_embeddings"])
        self.heads, self.eps = config["num_attention_heads"], config["rms_norm_eps"]
        self.key_heads = config.get("num_key_value_heads") or self.heads
        self.head_size = config.get("head_dim") or config["hidden_size"] // self.heads
        steps = torch.arange(0, self.head_size, 2) / self.head_size
        self.read: dict[tuple[int, ...], tuple[Tensor, Tensor]] | None = None  # see `rereading`
        self.frequencies = files.rope.get("rope_theta", 10_000) ** -steps

        def merged(name: str) -> Iterator[Tensor]:
            down, up = (adapter[key].float() for key in _adapter_keys(name))
            for rows, ups in zip(files.weight(name).split(CHUNK), up.split(CHUNK), strict=True):
                yield rows.to(torch.float32, copy=True).addmm_(ups, down, alpha=scale)

        def layer(prefix: str) -> _Layer:
            first, second = (files.weight(prefix + name).float() for name in _NORMS)
            joined = (chain.from_iterable(merged(prefix + name) for name in names) for names in _JOINED)
            return _Layer(first, second, *(_linear(weights, int8) for weights in joined))

        self.embedding, self.norm = files.weight("model.embed_tokens"), files.weight("model.norm").float()
        output = self.embedding if config.get("tie_word_embeddings") else files.weight("lm_head")
        with _workers() as workers:
            head = workers.submit(_linear, [output], int8)
            self.layers, self.head = list(workers.map(layer, _prefixes(files))), head.result()

    @classmethod
    def open(
        cls, folder: Path, adapter: Mapping[str, Tensor], rank: int, alpha: float, int8: bool
    ) -> Self | None:
        """None unless the folder holds a plain Llama, and `adapter` is a whole adapter of it."""
        if not (files := LlamaFiles.open(folder)):
            return None
        names = [prefix + name for prefix in _prefixes(files) for names in _JOINED for name in names]
        keys = [_adapter_keys(name) for name in names]
        if adapter.keys() != {key for pair in keys for key in pair}:
            return None
        return (
            cls(files, adapter, alpha / rank, int8) if all(len(adapter[a]) == rank for a, _ in keys) else None
        )

    def decode(self, direction: Direction, ids: Tensor, memory: Questions) -> Tensor:
        questions = memory.ids.repeat_interleave(len(ids) // len(memory.ids), dim=0)
        tokens = torch.cat([questions, ids], dim=1)
        states = self.run(tokens, causal(tokens), Past())[:, questions.size(1) :]
        return self.logits(states.flatten(0, 1)).unflatten(0, ids.shape)

    def start(
        self, direction: Direction, memory: Questions, questions: int, width: int, capacity: int
    ) -> Tree:
        return Tree(self, memory.ids, width)

    @contextmanager
    def rereading(self) -> Iterator[None]:
        """Keeps each question's keys and values, and its last state."""
        self.read = {}
        try:
            yield
        finally:
            self.read = None

    def attention(self, direction: Direction, target: Target, questions: Questions) -> dict[str, Tensor]:
        tokens = torch.cat([questions.ids, Targets.pad([target]).inputs], dim=1)
        watched: list[Tensor] = []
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
        # The heads that share their keys are stacked along the length.
        bias = torch.where(visible, 0.0, -torch.inf)[:, None].tile(1, 1, heads // key_heads, 1)
        real = Real(tokens)
        states = self.embedding[self.subword_of[real.of(tokens.flatten())]].float()
        past.reserve((len(self.layers), 2, batch, key_heads, length, size))
        for layer, (keys, values) in zip(self.layers, past.seen(), strict=True):
            qkv = real.padded(layer.qkv(self._normed(states, layer.attention_norm)))
            qkv = qkv.view(batch, length, -1, size).transpose(1, 2)
            turned, values[:, :, -length:] = qkv.split([heads + key_heads, key_heads], dim=1)
            turned = torch.addcmul(turned * cos, turned.roll(size // 2, -1), sin)
            queries, keys[:, :, -length:] = turned.split([heads, key_heads], dim=1)
            queries = queries.reshape(batch, key_heads, -1, size)
            if watched is not None:
                weights = (queries @ keys.mT / size**0.5 + bias).softmax(-1)
                watched.append(weights.reshape(batch, heads, length, -1))
            mixed = F.scaled_dot_product_attention(queries, keys, values, bias)
            mixed = mixed.reshape(batch, heads, length, size).transpose(1, 2).reshape(batch * length, -1)
            states += layer.out(real.of(mixed))
            for rows in states.split(_MOST_TOKENS):
                gate, up = layer.gate_up(self._normed(rows, layer.feedforward_norm)).chunk(2, dim=-1)
                rows += layer.down(F.silu(gate).mul_(up))
        return real.padded(states).view(batch, length, -1)

    def _normed(self, states: Tensor, weight: Tensor) -> Tensor:
        return F.rms_norm(states, weight.shape, weight, self.eps)


def _prefixes(files: LlamaFiles) -> list[str]:
    return [f"model.layers.{index}." for index in range(files.config["num_hidden_layers"])]


def _adapter_keys(layer: str) -> tuple[str, str]:
    return f"model.{layer}.lora_A.default.weight", f"model.{layer}.lora_B.default.weight"


@contextmanager
def _workers() -> Iterator[ThreadPoolExecutor]:
    """Packing a weight takes just one thread, so each of torch's threads is given layers of its own."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(min(threads, _MOST_WORKERS), initializer=torch.set_num_threads, initargs=(1,))
    try:
        with warnings.catch_warnings(action="ignore"), pool:  # The workers would mix up each other's filters.
            yield pool
    finally:
        torch.set_num_threads(threads)


def _linear(weights: Iterable[Tensor], int8: bool) -> Linear:
    return int8_linear(weights) if int8 else partial(F.linear, weight=torch.cat(list(weights)).float())
