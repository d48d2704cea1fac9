"""Counting letters, and writing a number by pointing at the question."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from lightning_calc.model.dual_decoder.positions import sinusoids


class CountingHead(nn.Module):
    """Sums sigmoid gates over a token's own word, and encodes the sum as a position is encoded.

    Softmax attention averages, so it sees a letter's share of a word and not its count. Queries and
    keys are tied, so the gates start open between equal tokens and nearly shut between others.
    """

    def __init__(self, width: int, vocabulary_size: int) -> None:
        super().__init__()
        self.keys = nn.Embedding(vocabulary_size, width)
        self.sharpness = nn.Parameter(torch.tensor(40.0))
        self.threshold = nn.Parameter(torch.tensor(30.0))

    def forward(self, ids: Tensor, words: Tensor, mask: Tensor) -> Tensor:
        """[B, S] -> [B, S, width]"""
        with torch.autocast(ids.device.type, enabled=False):  # bfloat16 would blur the count
            keys = normalize(self.keys(ids).float(), dim=-1)
            gates = torch.sigmoid(self.sharpness.float() * (keys @ keys.mT) - self.threshold.float())
            same_word = (words[:, :, None] == words[:, None]) & mask[:, None]
            return sinusoids((gates * same_word).sum(-1), keys.size(-1)).type_as(self.keys.weight)


class ValueReader(nn.Module):
    """Learns the number that a token stands for, from the token and its count alone.

    It cannot see the rest of the question, so what it learns of a count in one role holds in any other.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.up = nn.Linear(width, 2 * width, bias=False)
        self.down = nn.Linear(2 * width, width, bias=False)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, number_embeddings: Tensor) -> Tensor:
        """[B, S, width] -> probabilities [B, S, numbers]"""
        return (self.norm(x + self.down(self.up(x).relu())) @ number_embeddings.T).softmax(-1)


class Pointer(nn.Module):
    """Scores each number by the attention on the question's tokens that stand for it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width, bias=False)

    def scores(self, x: Tensor, states: Tensor, unpointable: Tensor) -> Tensor:
        """[rows, T, width] -> [B, rows of a question * T, S]"""
        queries = self.query(x).view(states.size(0), -1, x.size(-1)) * x.size(-1) ** -0.5
        return queries.bmm(states.mT).float().masked_fill(unpointable, -1e4)

    def forward(self, x: Tensor, states: Tensor, unpointable: Tensor, values: Tensor) -> Tensor:
        """[rows, T, width] -> logits [rows, T, numbers]"""
        scores = self.scores(x, states, unpointable)
        peak = scores.amax(-1, keepdim=True).detach()
        logits = ((scores - peak).exp().bmm(values.float()).float() + 1e-12).log() + peak
        return logits.view(*x.shape[:-1], -1)
