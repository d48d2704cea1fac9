"""Optimisers and learning rate schedules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import LRScheduler

from lightning_calc.errors import InputError
from lightning_calc.training.muon import Muon


@dataclass(frozen=True)
class Optimization:
    """How the weights are updated.

    Args:
        optimizer: AdamW, or Muon on the linear layers and AdamW on the rest.
        lr: The peak learning rate.
        pretrained_lr: The peak learning rate of pretrained weights, which always take AdamW.
        betas: Adam's decay rates.
        weight_decay: Decoupled weight decay, on the linear layers only.
        warmup_steps: Steps of linear warm-up.
        schedule: After warm-up the rate stays, falls as 1/sqrt(step), or falls linearly.
        decay_share: With the linear schedule, the final share of training in which the rate falls.
        label_smoothing: The label smoothing of the cross-entropy.
        final_share: With the linear schedule, the share of the peak rate to which it falls.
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
    final_share: float = 0.0

    def __post_init__(self) -> None:
        if self.lr <= 0 or min(self.pretrained_lr, self.weight_decay, self.warmup_steps) < 0:
            raise InputError("optimization: lr must be above 0, and no rate or count can be negative")
        object.__setattr__(self, "betas", tuple(self.betas))  # JSON gives a list
        if not 0 < self.decay_share <= 1:
            raise InputError("optimization: decay_share must be above 0 and at most 1")
        if not all(0 <= value < 1 for value in (*self.betas, self.label_smoothing, self.final_share)):
            raise InputError("optimization: betas, label_smoothing and final_share must be from 0 to below 1")

    def build(self, network: nn.Module, pretrained: Iterable[nn.Parameter] = ()) -> torch.optim.Optimizer:
        """Each group's rate is its `scale` times that of the schedule."""
        pretrained = list(pretrained)
        taken: set[Tensor] = set(pretrained)
        linears = (module for module in network.modules() if isinstance(module, nn.Linear))
        matrices = list(dict.fromkeys(linear.weight for linear in linears if linear.weight not in taken))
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
            left = (1 - step / max(total_steps, 1)) / self.decay_share
            factor = min(factor, self.final_share + (1 - self.final_share) * left)
        return self.lr * max(factor, 0.0)


class Schedule(LRScheduler):
    """Gives each group its `scale` times `rate(step)`. A group whose rate someone else has set keeps that."""

    def __init__(self, optimizer: torch.optim.Optimizer, rate: Callable[[int], float]) -> None:
        self.rate = rate
        super().__init__(optimizer)

    def get_lr(self) -> list[float | Tensor]:
        rates = []
        for group in self.optimizer.param_groups:
            if group.get("scheduled_lr", group["lr"]) == group["lr"]:
                group["scheduled_lr"] = self.rate(self.last_epoch) * group.get("scale", 1.0)
                rates.append(group["scheduled_lr"])
            else:
                rates.append(group["lr"])
        return rates

    def seek(self, step: int) -> None:
        self.last_epoch = step
        self._last_lr = self.get_lr()
        for group, rate in zip(self.optimizer.param_groups, self._last_lr, strict=True):
            group["lr"] = rate

    def state_dict(self) -> dict[str, Any]:
        return {"last_epoch": self.last_epoch}
