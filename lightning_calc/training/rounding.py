"""Training and scoring a language model's adapter in 8 bits, on a CPU that lacks bfloat16."""

import pytorch_lightning as pl

from lightning_calc.model.cpu import can_multiply_int8
from lightning_calc.model.language_model.frozen import FrozenLinear


class RoundFrozenLayers(pl.Callback):
    def on_fit_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        on_cpu = trainer.strategy.root_device.type == "cpu"
        for layer in pl_module.modules():
            if isinstance(layer, FrozenLinear):
                layer.rounded = on_cpu and trainer.precision == "32-true" and can_multiply_int8()

    on_validation_start = on_test_start = on_fit_start
