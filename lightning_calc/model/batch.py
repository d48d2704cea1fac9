"""Pads encoded questions and targets into tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lightning_calc.text.targets import Target
from lightning_calc.text.tokenizer import PAD, START, Source


@dataclass
class Questions:
    ids: Tensor  # [B, S]
    words: Tensor  # [B, S]
    pieces: Tensor  # [B, S] for word problems, and otherwise empty

    @classmethod
    def pad(cls, sources: Sequence[Source], device: torch.device) -> "Questions":
        columns = [s.ids for s in sources], [s.words for s in sources], [s.pieces or [] for s in sources]
        return cls(*(_pad(rows, device) for rows in columns))


@dataclass
class Targets:
    inputs: Tensor  # [B, T]: the start token, then all but the last of `ids`
    ids: Tensor  # [B, T]
    chosen: Tensor  # [B, T], false at padding and at the calculator's tokens

    @classmethod
    def pad(cls, targets: Sequence[Target], device: torch.device) -> "Targets":
        ids = _pad([[START, *target.ids] for target in targets], device)
        return cls(ids[:, :-1], ids[:, 1:], _pad([target.chosen for target in targets], device) != PAD)


def _pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    padded = np.full((len(rows), max(map(len, rows))), PAD, dtype=np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return torch.from_numpy(padded).to(device)
