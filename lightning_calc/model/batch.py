"""A batch of problems, with their questions and solutions as padded tensors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import Direction, Target
from lightning_calc.text.tokenizer import PAD, START, EncodedQuestion


@dataclass
class Questions:
    ids: Tensor  # [B, S]
    words: Tensor  # [B, S]: the index of the word that each token is part of
    subwords: Tensor  # [B, S] for word problems, and otherwise empty

    @classmethod
    def pad(cls, questions: Sequence[EncodedQuestion]) -> "Questions":
        columns = zip(*((q.ids, q.words, q.subwords or []) for q in questions), strict=True)
        return cls(*map(_pad, columns))

    def to(self, device: torch.device) -> "Questions":
        return Questions(self.ids.to(device), self.words.to(device), self.subwords.to(device))


@dataclass
class Targets:
    inputs: Tensor  # [B, T]: the start token, then all but the last of `ids`
    ids: Tensor  # [B, T]
    loss_mask: Tensor  # [B, T], false at padding and at the tool's tokens

    @classmethod
    def pad(cls, targets: Sequence[Target]) -> "Targets":
        ids = _pad([[START, *target.ids] for target in targets])
        return cls(ids[:, :-1], ids[:, 1:], _pad([target.loss_mask for target in targets]) != PAD)

    def to(self, device: torch.device) -> "Targets":
        return Targets(self.inputs.to(device), self.ids.to(device), self.loss_mask.to(device))


class Batch:
    """Reads like the list of its problems. The tensors cover those whose solutions the model can learn.

    This is neither a dataclass nor a `Sequence`, because Lightning would take either apart.
    """

    def __init__(
        self,
        problems: Sequence[Problem],
        questions: Questions | None = None,
        targets: Mapping[Direction, Targets] | None = None,
    ) -> None:
        self.problems, self.questions, self.targets = list(problems), questions, dict(targets or {})

    def __len__(self) -> int:
        return len(self.problems)

    def __iter__(self) -> Iterator[Problem]:
        return iter(self.problems)

    def __getitem__(self, index: Any) -> Any:
        return self.problems[index]

    def split(self, max_tokens: int) -> list["Batch"]:
        """Parts of at least one row and else at most so many tokens, for writing from left to right."""
        if not (questions := self.questions):
            return [self]
        targets, parts = self.targets["l2r"], []
        longest = int(((questions.ids != PAD).sum(1) + (targets.ids != PAD).sum(1)).max())
        count = -(-len(targets.ids) // max(1, max_tokens // longest))
        for rows in torch.arange(len(targets.ids)).tensor_split(count):
            length = int((targets.ids[rows] != PAD).sum(1).max())
            own = Targets(*(tensor[rows, :length] for tensor in vars(targets).values()))
            parts.append(
                Batch(self.problems, Questions(*(t[rows] for t in vars(questions).values())), {"l2r": own})
            )
        return parts

    def to(self, device: torch.device, **_: Any) -> "Batch":
        targets = {direction: own.to(device) for direction, own in self.targets.items()}
        return Batch(self.problems, self.questions and self.questions.to(device), targets)


def _pad(rows: Sequence[Sequence[int]]) -> Tensor:
    padded = np.full((len(rows), max(map(len, rows))), PAD, dtype=np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return torch.from_numpy(padded)
