"""Optimisers and learning rate schedules."""

from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import nn

from lightning_calc.errors import InputError
from lightning_calc.model.dual_decoder.words import Pretrained
from lightning_calc.training.muon import Muon


@dataclass(frozen=True)
class Optimization:
    """How the weights are updated.

    Args:
        optimizer: AdamW, or Muon on the linear layers and AdamW on the rest.
        lr: The peak learning rate.
        pretrained_lr: The peak learning rate of a pretrained encoder, which always takes AdamW.
        betas: Adam's decay rates.
        weight_decay: Decoupled weight decay, on the linear layers only.
        warmup_steps: Steps of linear warm-up.
        schedule: After warm-up the rate stays, falls as 1/sqrt(step), or falls linearly to zero.
        decay_share: With the linear schedule, the final share of training in which the rate falls.
        label_smoothing: Of the cross-entropy.
    """

    optimizer: Literal["adam", "muon"] = "adam"
    lr: float = 5e-4
    pretrained_lr: float = 1e-4
    betas: tuple[float, float] = (0.9, 0.98)
    weight_decay: float = 0.0
    warmup_steps: int = 0
    schedule: Literal["constant", "inverse_sqrt", "linear"] = "constant"
    decay_share: float = 0.6
    label_smoothing: float = 0.0

    def __post_init__(self) -> None:
        if self.lr <= 0 or min(self.pretrained_lr, self.weight_decay, self.warmup_steps) < 0:
            raise InputError("optimization: lr must be above 0, and no rate or count can be negative")
        if not 0 < self.decay_share <= 1:
            raise InputError("optimization: decay_share must be above 0 and at most 1")
        if not all(0 <= value < 1 for value in (*self.betas, self.label_smoothing)):
            raise InputError("optimization: betas and label_smoothing must be at least 0 and below 1")

    def build(self, network: nn.Module) -> torch.optim.Optimizer:
        """Each group's rate is its `scale` times that of the schedule."""
        pretrained = [
            p for m in network.modules() if isinstance(m, Pretrained) for p in m.encoder.parameters()
        ]
        taken = set(pretrained)
        matrices = [m.weight for m in network.modules() if isinstance(m, nn.Linear) and m.weight not in taken]
        taken.update(matrices)
        tuned = [p for p in pretrained if p.requires_grad]
        muon, fused = self.optimizer == "muon", {"fused": True, "foreach": False}
        groups: list[dict[str, Any]] = [
            {"params": matrices, "weight_decay": self.weight_decay, "muon": muon},
            {"params": [p for p in network.parameters() if p not in taken]},
            {"params": tuned, "scale": self.pretrained_lr / self.lr} | fused,
        ]
        groups = [group if muon else group | fused for group in groups if group["params"]]
        return Muon(groups, self.lr, self.betas, weight_decay=0.0, foreach=True)

    def rate(self, step: int, total_steps: float) -> float:
        """A function of the step alone, so that a resumed run needs no scheduler state."""
        factor = min(1.0, (step + 1) / max(self.warmup_steps, 1))
        if self.schedule == "inverse_sqrt":
            factor = min(factor, (max(self.warmup_steps, 1) / (step + 1)) ** 0.5)
        elif self.schedule == "linear":
            factor = min(factor, (1 - step / total_steps) / self.decay_share)
        return self.lr * factor
