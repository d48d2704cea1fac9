"""Attention for copying a span of the question, whatever its length."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from lightning_calc.text.targets import Direction


class CopyHead(nn.Module):
    """Attends to where the span starts, and moves that attention on by one token at every step.

    The decoder still chooses each token, and when to stop. Past the question's end it is shown zeros.
    The head reads embeddings, as the encoder's states drift on questions longer than those of training.
    """

    def __init__(self, width: int, direction: Direction) -> None:
        super().__init__()
        self.stride = 1 if direction == "l2r" else -1
        self.start = nn.Linear(width, 2, bias=False)  # scores a token as the first, and as the one before
        self.value = nn.Linear(width, width, bias=False)

    def starts(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """[B, S]: the attention at the first step."""
        mask = mask[:, 0, 0]
        first, before = (self.start(tokens).float() * mask[..., None]).unbind(-1)
        scores = first + pad(before, (self.stride, -self.stride))
        return scores.masked_fill(~mask, -torch.inf).softmax(-1)

    def weights(self, tokens: Tensor, mask: Tensor, times: Tensor, starts: Tensor) -> Tensor:
        """[B, T, S] for the steps `times` [T]"""
        mask, length = mask[:, 0, 0], tokens.size(1)
        origins = torch.arange(length, device=tokens.device) - self.stride * times[:, None]
        inside = (origins >= 0) & (origins < length)
        return starts[:, origins.clamp(0, length - 1)] * inside * mask[:, None]

    def forward(self, tokens: Tensor, mask: Tensor, times: Tensor, starts: Tensor) -> Tensor:
        """[B, S, width] -> [B, T, width]"""
        return self.value(self.weights(tokens, mask, times, starts).type_as(tokens) @ tokens)
