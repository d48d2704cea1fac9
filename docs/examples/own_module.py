"""A subclass of the module, with a setting of its own. Choose it with `--model own_module.ZLoss`."""

from typing import Any

import torch
from torch import Tensor

from lightning_calc import Batch, CalcModule
from lightning_calc.model.loss import masked_cross_entropy


class ZLoss(CalcModule):
    """Adds a penalty that keeps the logits small.

    Args:
        z_weight: The weight of the penalty.
    """

    def __init__(self, z_weight: float = 1e-4, **settings: Any) -> None:
        super().__init__(**settings)
        self.hparams["z_weight"] = z_weight  # so that `load_from_checkpoint` passes it again

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        losses, penalties = [], []
        for direction, logits in self(batch).items():
            targets = batch.targets[direction]
            losses.append(masked_cross_entropy(logits, targets))
            penalties.append(logits.logsumexp(-1)[targets.loss_mask].square().mean())
        loss, penalty = torch.stack(losses).sum(), torch.stack(penalties).sum()
        self.log_dict({"train/loss": loss, "train/z": penalty}, batch_size=len(batch))
        return loss + self.hparams["z_weight"] * penalty
