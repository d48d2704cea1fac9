"""Makes up for the validations that Lightning leaves out."""

from typing import Any

import pytorch_lightning as pl

from lightning_calc.tracking.checkpoints import has_stepped

OWED_KEY = "lightning_calc_owes_validation"  # of a checkpoint that was saved before its step's validation


class CompleteValidation(pl.Callback):
    """Validates after the last step, and on resuming if the checkpoint's step was still to be validated."""

    def __init__(self) -> None:
        self._validated = -1  # the latest step that was
        self._owed = False

    def on_save_checkpoint(
        self, trainer: pl.Trainer, module: pl.LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        loop = trainer.fit_loop.epoch_loop
        is_pending = trainer.global_step > 0 and self._validated != trainer.global_step
        checkpoint[OWED_KEY] = is_pending and bool(loop._should_check_val_fx(None))  # type: ignore[arg-type]

    def on_load_checkpoint(
        self, trainer: pl.Trainer, module: pl.LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        self._owed = checkpoint.get(OWED_KEY, False)

    def on_train_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        if self._owed:
            _validate(trainer)

    def on_train_batch_end(
        self, trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        if has_stepped(trainer, batch_idx) and 0 <= trainer.estimated_stepping_batches <= trainer.global_step:
            # Lightning validates when it is told to stop, though only in an epoch that has validations.
            trainer.should_stop, trainer.check_val_every_n_epoch = True, None

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        if not trainer.sanity_checking:
            self._validated = trainer.global_step

    def on_train_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        if self._validated != trainer.global_step:  # as when `max_time` ends an epoch that has none
            _validate(trainer)


def _validate(trainer: pl.Trainer) -> None:
    if trainer.enable_validation:
        loop = trainer.fit_loop.epoch_loop.val_loop
        trainer.validating, loop.restarting = True, False
        loop.run()
        trainer.training, loop._has_run = True, False  # or a resumed epoch that is complete would never end
