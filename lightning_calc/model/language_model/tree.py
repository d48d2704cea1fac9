"""The keys and values of a merged Llama's search."""

from typing import Any, Protocol

import torch
from torch import Tensor

from lightning_calc.model.language_model.guessing import guess
from lightning_calc.text.tokenizer import PAD


class Layers(Protocol):
    tokenizer: Any

    def run(self, tokens: Tensor, visible: Tensor, past: "Past") -> Tensor: ...

    def logits(self, states: Tensor) -> Tensor: ...


class Unpadded:
    """Takes the rows of the tokens that are not PAD out of [B * T, ...], and puts them back among zeros."""

    def __init__(self, tokens: Tensor) -> None:
        self.size, self.places = tokens.numel(), (tokens != PAD).flatten().nonzero()[:, 0]
        self.is_all = len(self.places) == self.size

    def of(self, rows: Tensor) -> Tensor:
        return rows if self.is_all else rows.index_select(0, self.places)

    def padded(self, rows: Tensor) -> Tensor:
        return (
            rows if self.is_all else rows.new_zeros(self.size, rows.size(1)).index_copy_(0, self.places, rows)
        )


class Past:
    """Keys and values [layers, 2, B, heads, room, size], of which the first `length` are in use."""

    def __init__(self) -> None:
        self.stored, self.length = torch.empty(0), 0

    def reserve(self, shape: tuple[int, ...]) -> None:
        before, self.length = self.length, self.length + shape[4]
        if not before or self.length > self.stored.size(4):
            larger = torch.empty(*shape[:4], 2 * self.length, shape[5])
            if before:
                larger[..., :before, :] = self.stored[..., :before, :]
            self.stored = larger

    def seen(self) -> Tensor:
        return self.stored[..., : self.length, :]


class Tree:
    """All rows of a question append to one past, and each sees only its own ancestors.

    So a question is read once, and reordering the beam copies no keys.
    """

    def __init__(self, network: Layers, questions: Tensor, width: int) -> None:
        self.network, self.questions, self.width, self.past = network, questions, width, Past()
        self.visible = torch.zeros(len(questions) * width, 0, dtype=torch.bool)
        self.ahead: list[tuple[int, Tensor]] = []  # the last tokens of the past, each with its logits

    def step(self, ids: Tensor) -> Tensor:
        tokens, is_first = ids.view(-1, self.width), not self.past.length
        if is_first:  # All of a question's rows hold just the start token.
            tokens = torch.cat([self.questions, tokens[:, :1]], dim=1)
        if len(self.questions) == 1:
            rows = (ids != PAD).nonzero()
            if is_first or len(rows) == 1:
                return self._alone(int(rows[0]), tokens[tokens != PAD].tolist()).expand(len(ids), -1)
        self.ahead = []
        if is_first:
            self.visible = (tokens != PAD).repeat_interleave(self.width, dim=0)
            last = self.network.run(tokens, causal(tokens), self.past)[:, -1]
            return self.network.logits(last).repeat_interleave(self.width, dim=0)
        itself = torch.eye(self.width, dtype=torch.bool).tile(len(tokens), 1)
        self.visible = torch.cat([self.visible, itself], dim=1)
        states = self.network.run(tokens, self.visible.unflatten(0, tokens.shape), self.past)
        unpadded = Unpadded(tokens)
        return unpadded.padded(self.network.logits(unpadded.of(states.flatten(0, 1))))

    def _alone(self, row: int, tokens: list[int]) -> Tensor:
        """The logits after the only row that is alive, whose new `tokens` these are.

        A pass for one token mostly waits for the weights to come from memory. So it takes a guess at the next
        tokens along, and each right one saves a pass. Wrong ones stay in the past, where no row sees them.
        """
        if not self.ahead or [self.ahead[0][0]] != tokens:
            guessed = guess(self.network.tokenizer, self.questions[0].tolist(), tokens[-1])
            new = torch.tensor([tokens + guessed])
            visible = torch.cat([self.visible[row].expand(1, new.size(1), -1), causal(new)], dim=2)
            states = self.network.run(new, visible, self.past)[0, len(tokens) - 1 :]
            self.ahead = list(zip([tokens[-1], *guessed], self.network.logits(states), strict=True))
            self.visible = visible[0, len(tokens) - 1].repeat(self.width, 1)
        self.visible[:, -len(self.ahead)] = True
        return self.ahead.pop(0)[1]

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self.visible[targets] = self.visible[sources]

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self.visible, kept = self.visible[rows], self.past.seen()
        for place, question in enumerate(questions.tolist()):  # They only move forwards.
            kept[:, :, place] = kept[:, :, question]
        self.past.stored = self.past.stored[:, :, : len(questions)]


def causal(tokens: Tensor) -> Tensor:
    return (tokens != PAD)[:, None].expand(-1, tokens.size(1), -1).tril()
