"""Training and scoring a language model's adapter with its base in 8 bits."""

import pytorch_lightning as pl

from lightning_calc.model.cpu import has_int8
from lightning_calc.model.language_model.network import LanguageModel


class RoundFrozenLayers(pl.Callback):
    """The command line adds this unless it is given a precision. It does nothing on a GPU."""

    def on_fit_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        is_on_cpu, network = trainer.strategy.root_device.type == "cpu", pl_module.network
        if isinstance(network, LanguageModel) and is_on_cpu and has_int8():
            with trainer.precision_plugin.forward_context():
                network.round_frozen()

    on_validation_start = on_test_start = on_fit_start
