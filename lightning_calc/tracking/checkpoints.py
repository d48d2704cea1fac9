"""When and how checkpoints are written."""

import io
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.plugins.io import TorchCheckpointIO

from lightning_calc.files import replacing
from lightning_calc.inference import storage


def has_stepped(trainer: pl.Trainer, batch_idx: int) -> bool:
    """Between the batches of an accumulated step there are gradients, which checkpoints do not hold."""
    return (batch_idx + 1) % trainer.accumulate_grad_batches == 0 or trainer.is_last_batch


class WholeFileIO(TorchCheckpointIO):
    """Lightning's own writer copies from the system's temporary folder, which a kill can cut short."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None
    ) -> None:
        buffer = io.BytesIO()
        torch.save(checkpoint, buffer)
        with replacing(Path(path)) as draft:
            draft.write_bytes(buffer.getbuffer())

    def load_checkpoint(self, path: str | Path, *_: Any, **__: Any) -> dict[str, Any]:
        return storage.read_checkpoint(Path(path))


class LastAndBest(Checkpoint):
    """Keeps last.ckpt and best.ckpt. Of equal validation accuracies the latest wins.

    Accuracy often reaches 100% while the rate is still high, and ModelCheckpoint would keep that one.
    """

    def __init__(self, folder: Path, every_n_steps: int) -> None:
        self.folder, self.every_n_steps = folder, every_n_steps
        self.best = -1.0

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best = state_dict["best"]

    def on_train_batch_end(
        self, trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        # At the very end `on_train_end` saves, after the last validation, which a resume would not repeat.
        more = not 0 <= trainer.estimated_stepping_batches <= trainer.global_step  # -1 if only time limits it
        if has_stepped(trainer, batch_idx) and more and trainer.global_step % self.every_n_steps == 0:
            self.save_last(trainer)

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            accuracy = trainer.callback_metrics["val/accuracy"].item()
            if accuracy >= self.best:
                self.best = accuracy
                self._save(trainer, "best")

    def on_train_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self.save_last(trainer)
        if self.best < 0:  # never validated
            self._save(trainer, "best")

    def save_last(self, trainer: pl.Trainer) -> None:
        self._save(trainer, "last")

    def _save(self, trainer: pl.Trainer, name: str) -> None:
        trainer.save_checkpoint(self.folder / f"{name}.ckpt", weights_only=False)
