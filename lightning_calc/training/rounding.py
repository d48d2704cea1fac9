"""Training and scoring a language model's adapter with its base in 8 bits."""

from dataclasses import replace
from typing import Any

import pytorch_lightning as pl

from lightning_calc.inference.description import describe
from lightning_calc.inference.model import Model
from lightning_calc.model.cpu import has_int8


class RoundFrozenLayers(pl.Callback):
    """The command line adds this unless it is given a precision. It does nothing on a GPU."""

    _trainable: Model | None = None

    def on_fit_start(self, trainer: pl.Trainer, module: Any) -> None:
        if _can_round(trainer, module):
            with trainer.precision_plugin.forward_context():
                module.network.round_frozen()

    def on_test_epoch_start(self, trainer: pl.Trainer, pl_module: Any) -> None:
        """Outside a fit, a model is scored on the network that `solve` runs, which no batch can sway."""
        network, own = pl_module.network, pl_module.reasoner
        if trainer.state.fn != "fit" and _can_round(trainer, pl_module) and network.is_mapped:
            faster = network.for_solving(describe(own), network.state_dict(), False, **own.options)
            self._trainable, pl_module.reasoner = own, replace(own, network=faster or network)

    def teardown(self, trainer: pl.Trainer, module: Any, stage: str) -> None:
        if self._trainable:
            module.reasoner, self._trainable = self._trainable, None

    on_validation_epoch_start = on_predict_epoch_start = on_test_epoch_start


def _can_round(trainer: pl.Trainer, module: Any) -> bool:
    is_on_cpu = trainer.strategy.root_device.type == "cpu"
    return hasattr(module.network, "round_frozen") and is_on_cpu and has_int8()
