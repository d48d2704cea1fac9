"""Muon (Jordan et al., 2024): momentum whose update is made orthogonal.

`torch.optim.Muon` works in bfloat16, which is slow on most CPUs, and on one matrix at a time.
This one works in float32 on all matrices of a shape at once, and gives the other parameters to AdamW.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from lightning_calc.errors import InputError

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5


class Muon(torch.optim.AdamW):
    """AdamW, except on the parameter groups that have `muon` set."""

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        with torch.enable_grad():
            loss = None if closure is None else closure()
        for group in self.param_groups:
            if group.get("muon"):
                self._step_matrices(group)
        super().step()
        return loss

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """The settings that this optimizer was made with win over the stored ones."""
        groups = self.param_groups
        super().load_state_dict(state_dict)
        for own, loaded in zip(groups, self.param_groups, strict=True):
            if own.get("muon") != loaded.get("muon"):
                raise InputError("a resumed fit keeps its optimizer; start a new fit with --model.init_from")
            loaded.update({key: own[key] for key in own.keys() & {"betas", "weight_decay", "scale"}})

    @torch.no_grad()
    def _step_matrices(self, group: dict[str, Any]) -> None:
        by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                by_shape[matrix.shape].append(matrix)
        for (rows, columns), matrices in by_shape.items():
            updates = _orthogonalize(torch.stack([self._nesterov(matrix) for matrix in matrices]))
            rate = group["lr"] * max(1.0, rows / columns) ** 0.5
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=rate)
                matrix.grad = None  # so that AdamW passes it over

    def _nesterov(self, matrix: Tensor) -> Tensor:
        assert matrix.grad is not None
        state = self.state[matrix]
        if not state:
            # Adam's loader expects a step count in every state.
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)


def _orthogonalize(matrices: Tensor) -> Tensor:
    """Moves the singular values of each of [N, rows, columns] close to 1."""
    tall = matrices.size(1) > matrices.size(2)
    x = (matrices.mT if tall else matrices).to(torch.promote_types(matrices.dtype, torch.float32))
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x
