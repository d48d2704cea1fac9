"""A tiny network that predicts the next token of a solution: a usual one, or a copy of an earlier one.

It is an LSTM with a pointer (Merity et al., Pointer Sentinel). It knows tokens by their text, and so works
with any tokenizer. A token that it does not know is read by its shape, and can only be copied.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F

WEIGHTS = Path(__file__).parents[2] / "bundled" / "guesser.safetensors"
RECENT = 4  # so many last tokens are compared with the neighbours of each earlier one

_BEFORE, _AFTER = 4, 2  # neighbours
_MATCHES = RECENT * (_BEFORE + 1 + _AFTER)
_SHAPES = 4
_EMBEDDING, _HIDDEN, _KEY = 128, 256, 64

Memory = tuple[Tensor, Tensor]  # the LSTM's state and cell, [B, hidden] each


class Sources(NamedTuple):
    """The S tokens that can be copied, which are all but the last few."""

    neighbours: Tensor  # [B, neighbours, S]
    first_keys: Tensor  # [B, S, key]
    values: Tensor
    second_keys: Tensor


class Guesser(nn.Module):
    def __init__(self, texts: list[str]) -> None:
        super().__init__()
        self.texts, self._known = texts, {text: index for index, text in enumerate(texts)}
        self.embedding = nn.Embedding(len(texts) + _SHAPES, _EMBEDDING)
        self.lstm = nn.LSTM(_EMBEDDING, _HIDDEN, batch_first=True)
        self.source = nn.Linear(3 * _HIDDEN, 3 * _KEY)
        self.first, self.second = (nn.Linear(_HIDDEN, _KEY + _MATCHES) for _ in range(2))
        self.mix = nn.Linear(_HIDDEN + _KEY, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, _EMBEDDING)
        self.dropout = nn.Dropout(0.1)

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        with safe_open(path, "pt") as file, torch.random.fork_rng(devices=[]):
            guesser = cls(json.loads(file.metadata()["texts"]))
        guesser.load_state_dict(load_file(path))
        return guesser.eval().requires_grad_(False)

    def save(self, path: Path) -> None:
        weights = {name: weight.half() for name, weight in self.state_dict().items()}
        save_file(weights, path, {"texts": json.dumps(self.texts)})

    def kinds(self, texts: Sequence[str]) -> list[int]:
        """Each token's row in the embedding."""
        return [self._known.get(text, len(self.texts) + _shape(text)) for text in texts]

    def forward(self, tokens: Tensor, kinds: Tensor, start: int) -> Tensor:
        """The logits after each token from `start` on, of texts [B, T] that are padded with -1."""
        states, _ = self.read(kinds)
        recent = F.pad(tokens, (RECENT - 1, 0), value=-1).unfold(1, RECENT, 1)
        places = torch.arange(tokens.size(1))
        unseen = places[:-_AFTER] + _AFTER > places[start:, None]
        mask = states.new_zeros(unseen.shape).masked_fill_(unseen, -1e4)
        return self.logits(states[:, start:], recent[:, start:], self.sources(tokens, states), mask)

    def read(self, kinds: Tensor) -> tuple[Tensor, Memory]:
        """The states [B, T, hidden] of whole texts, and the memory at their end."""
        states, (state, cell) = self.lstm(self.dropout(self.embedding(kinds)))
        return self.dropout(states), (state[0], cell[0])

    def step(self, kinds: Tensor, memory: Memory) -> Memory:
        """One more token of each text. `self.lstm` would first rearrange its weights, which takes longer."""
        return torch.lstm_cell(self.embedding(kinds), memory, *self.lstm.all_weights[0])

    def sources(self, tokens: Tensor, states: Tensor) -> Sources:
        around = [F.pad(states, (0, 0, 1, 0))[:, : -1 - _AFTER], states[:, :-_AFTER], states[:, _AFTER:]]
        neighbours = F.pad(tokens, (_BEFORE, 0), value=-2).unfold(1, tokens.size(1) - _AFTER, 1)
        return Sources(neighbours, *self.source(torch.cat(around, dim=-1)).chunk(3, dim=-1))

    def logits(self, states: Tensor, recent: Tensor, sources: Sources, mask: Tensor | float = 0) -> Tensor:
        """[B, T, texts + S], from the states [B, T, hidden] after the tokens [B, T, RECENT]."""
        equal = recent[..., None, None] == sources.neighbours[:, None, None]
        matches = equal.flatten(2, 3).view(torch.uint8).to(states.dtype)

        def pointing(queries: Tensor, keys: Tensor) -> Tensor:
            by_match = (queries[..., None, _KEY:] @ matches)[:, :, 0]
            return queries[..., :_KEY] @ keys.mT + by_match + mask

        read = pointing(self.first(states), sources.first_keys).softmax(-1) @ sources.values
        states = states + self.mix(torch.cat([states, read], dim=-1)).tanh()
        usual = self.output(self.dropout(states)) @ self.embedding.weight[: len(self.texts)].T
        return torch.cat([usual, pointing(self.second(states), sources.second_keys)], dim=-1)


def _shape(text: str) -> int:
    """A name, another word, the rest of a word, or a sign."""
    if not text.strip().isalpha():
        return 3
    return 0 if text.strip()[0].isupper() else 1 if text[0] == " " else 2
