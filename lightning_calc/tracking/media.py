"""A callback that sends pictures of attention, and on request the trained model, to W&B."""

import re
import tempfile
from pathlib import Path
from typing import Any, cast

import numpy as np
import pytorch_lightning as pl
import wandb
from pytorch_lightning.loggers import WandbLogger

from lightning_calc.inference import drawing, storage
from lightning_calc.inference.attention_map import NothingToDraw, attention_map
from lightning_calc.plots import save_figure
from lightning_calc.tracking.loggers import Wandb, despite_wandb_errors
from lightning_calc.training.module import CalcModule


class WandbMedia(pl.Callback):
    def __init__(self, folder: Path, settings: Wandb) -> None:
        self.folder, self.settings = folder, settings
        self._questions: dict[int, list[str]] = {}  # the first ones of each set

    def on_validation_batch_end(
        self,
        trainer: pl.Trainer,
        module: pl.LightningModule,
        outputs: Any,
        batch: Any,
        batch_idx: int,
        dataloader_idx: int = 0,
    ) -> None:
        self._questions.setdefault(dataloader_idx, [problem.question for problem in batch])

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        if not (logger := _active(trainer)) or self.settings.attention_maps < 1:
            return
        reasoner = cast(CalcModule, module).reasoner
        in_turn = [q for turn in zip(*self._questions.values(), strict=False) for q in turn]
        questions = [q for q in in_turn if not reasoner.fault(q)][: self.settings.attention_maps]
        try:
            figures = [drawing.figure(attention_map(reasoner, found)) for found in reasoner.solve(questions)]
        except NothingToDraw:
            return
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            paths = [Path(scratch, f"{index}.png") for index in range(len(questions))]
            for figure, path in zip(figures, paths, strict=True):
                # W&B shows a list of images properly only if they have one size.
                figure.set_size_inches(*np.max([other.get_size_inches() for other in figures], axis=0))
                save_figure(figure, path)
            with despite_wandb_errors("the attention maps"):
                logger.log_image(
                    "val/attention", list(map(str, paths)), trainer.global_step, caption=questions
                )

    def on_fit_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        best = storage.checkpoint_in(self.folder, "best")
        if self.settings.log_model and (logger := _active(trainer)) and best.is_file():
            name = re.sub(r"[^\w.-]+", "-", self.folder.name, flags=re.ASCII)[:100]
            artifact = wandb.Artifact(f"model-{name}", "model")
            with despite_wandb_errors("the model"):
                storage.export(storage.load(best), self.folder / "model", best)
                artifact.add_dir(str(self.folder / "model"))
                logger.experiment.log_artifact(artifact)


def _active(trainer: pl.Trainer) -> WandbLogger | None:
    loggers = (logger for logger in trainer.loggers if isinstance(logger, WandbLogger))
    if not trainer.is_global_zero or trainer.sanity_checking:
        return None
    return next((logger for logger in loggers if not logger.experiment.disabled), None)
