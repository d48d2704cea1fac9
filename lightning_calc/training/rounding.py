"""Training and scoring a language model's adapter in 8 bits, on a CPU that lacks bfloat16."""

import pytorch_lightning as pl

from lightning_calc.model.backbone import Backbone
from lightning_calc.model.cpu import can_multiply_int8


class RoundFrozenLayers(pl.Callback):
    def on_fit_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        on_cpu = trainer.strategy.root_device.type == "cpu"
        for network in pl_module.modules():
            if isinstance(network, Backbone):
                network.round_frozen(on_cpu and trainer.precision == "32-true" and can_multiply_int8())

    on_validation_start = on_test_start = on_fit_start
