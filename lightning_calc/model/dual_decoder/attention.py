"""Self-attention, and attention to the question."""

from torch import Tensor, nn

from lightning_calc.model.dual_decoder.kernels import attend, hiding
from lightning_calc.model.dual_decoder.positions import rotate


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key = nn.Linear(width, 2 * width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def forward(
        self,
        x: Tensor,  # [B, T, width]
        rotation: Tensor | None,
        visible: Tensor | None = None,  # [B, 1, 1, T]; without it, attention is causal
    ) -> Tensor:
        query_key = self.query_key(x).unflatten(-1, (2 * self.heads, -1))
        if rotation is not None:
            query_key = rotate(query_key, rotation)
        q, k = query_key.transpose(1, 2).chunk(2, dim=1)
        v = self.value(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        y = attend(q, k, v, None if visible is None else hiding(visible, q))
        return self.out(y.transpose(1, 2).flatten(2))


class CrossAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def project(self, states: Tensor) -> tuple[Tensor, ...]:
        """Keys and values, each [B, heads, S, head_size]."""
        return self.key_value(states).unflatten(-1, (2 * self.heads, -1)).transpose(1, 2).chunk(2, dim=1)

    def weights(self, x: Tensor, states: Tensor, visible: Tensor) -> Tensor:
        """[B, heads, T, S], which `attend` does not return."""
        q, (keys, _) = self._queries(x, len(states)), self.project(states)
        return (q @ keys.mT * q.size(-1) ** -0.5 + hiding(visible, q)).softmax(-1)

    def forward(self, x: Tensor, states: Tensor, visible: Tensor) -> Tensor:
        keys, values = self.project(states)
        y = attend(self._queries(x, len(states)), keys, values, hiding(visible, keys))
        return self.out(y.transpose(1, 2).reshape(x.shape))

    def _queries(self, x: Tensor, questions: int) -> Tensor:
        """A question's consecutive rows become extra queries, so its keys are stored once."""
        return self.query(x).view(questions, -1, self.heads, x.size(-1) // self.heads).transpose(1, 2)
