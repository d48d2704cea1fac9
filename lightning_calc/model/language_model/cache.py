"""The keys and values of a search that runs on transformers."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import torch
from torch import Tensor, nn

from lightning_calc.text.tokenizer import PAD


class PaddedCache:
    """Questions are padded on the left, and read once however many rows each has."""

    def __init__(self, run: Callable[..., Any], model: nn.Module, questions: Tensor, width: int) -> None:
        self.run, self.width, self.past = run, width, None
        self.questions = questions.gather(1, (questions != PAD).int().argsort(dim=1, stable=True))
        self.mask = self.questions != PAD
        # Transformers renamed this argument within the range of versions that we support.
        self.key = "cache" if "cache" in signature(model.forward).parameters else "past_key_values"

    def step(self, ids: Tensor) -> Tensor:
        first = self.past is None  # all of a question's rows then hold just the start token
        tokens = torch.cat([self.questions, ids[:: self.width, None]], dim=1) if first else ids[:, None]
        self.mask = nn.functional.pad(self.mask, (0, 1), value=True)
        output = self.run(
            tokens,
            torch.full_like(tokens[:, :1], tokens.size(1) - 1),
            attention_mask=self.mask,
            position_ids=self.mask.cumsum(1)[:, -tokens.size(1) :] - 1,
            **{self.key: self.past},
            use_cache=True,
        )
        self.past, rows = output[self.key], torch.arange(len(ids), device=ids.device)
        if first:
            self._reorder(rows // self.width)
        return output.logits[rows // self.width if first else rows, 0]

    def copy_rows(self, sources: Tensor, targets: Tensor) -> None:
        self._reorder(torch.arange(len(self.mask), device=sources.device).index_copy(0, targets, sources))

    def keep(self, questions: Tensor, rows: Tensor) -> None:
        self._reorder(rows)

    def _reorder(self, rows: Tensor) -> None:
        assert self.past is not None
        self.past.reorder_cache(rows)
        self.mask = self.mask[rows]
