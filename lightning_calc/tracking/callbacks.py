"""Callbacks that report on a run: speed, predictions and the results table."""

import json
import sys
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks.progress.tqdm_progress import Tqdm, TQDMProgressBar
from pytorch_lightning.loggers import WandbLogger

from lightning_calc.files import write_json, write_text
from lightning_calc.tracking.loggers import despite_wandb_errors
from lightning_calc.training import processes
from lightning_calc.training.metrics import Prediction

_TABLE_COLUMNS = ["set", "question", "steps", "answer", "gold_answer", "correct", "status", "confidence"]
_SPEED_WINDOW = 50  # steps
_TABLE_ROWS = 20  # right ones and wrong ones, of each set


class Progress(TQDMProgressBar):
    """A bar for training, and a line that stays for each validation."""

    def __init__(self) -> None:
        super().__init__(refresh_rate=1 if sys.stdout.isatty() else 50)

    def get_metrics(self, trainer: pl.Trainer, module: pl.LightningModule) -> dict[str, Any]:
        return {k: v for k, v in super().get_metrics(trainer, module).items() if k != "v_num"}

    def init_validation_tqdm(self) -> Tqdm:
        return Tqdm(disable=True) if self.trainer.state.fn == "fit" else super().init_validation_tqdm()

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        super().on_validation_end(trainer, module)
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            accuracy = trainer.callback_metrics["val/accuracy"]
            self.print(f"step {trainer.global_step}: validation accuracy {accuracy:.1%}")


class Throughput(pl.Callback):
    """Training examples a second over the latest steps, with loading and without validation."""

    def on_train_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self._restart()

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self._restart()

    def on_train_batch_end(
        self, trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        self._examples += len(batch) * trainer.world_size
        speed = self._examples / (time.perf_counter() - self._since)
        module.log("train/examples_per_second", speed, batch_size=len(batch))
        if trainer.global_step % _SPEED_WINDOW == 0:
            self._restart()

    def _restart(self) -> None:
        self._examples, self._since = 0, time.perf_counter()


class Predictions(pl.Callback):
    """Writes the latest predictions and scores to the run's folder, and a sample to W&B."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._batches: list[list[Prediction]] = []
        self._table = ""

    def teardown(self, trainer: pl.Trainer, module: pl.LightningModule, stage: str) -> None:
        if self._table:  # now that the progress bar has closed
            print(self._table)

    def _collect(
        self, trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, *_: Any, **__: Any
    ) -> None:
        self._batches.append(outputs)

    on_validation_batch_end = on_test_batch_end = on_predict_batch_end = _collect  # type: ignore[assignment]

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self._write(trainer, "val")

    def on_test_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self._write(trainer, "test")

    def on_predict_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self._write(trainer, "predict")

    def _write(self, trainer: pl.Trainer, stage: str) -> None:
        turns, self._batches = zip(*processes.gathered(self._batches), strict=True), []
        rows = [row for turn in turns for batch in turn for row in batch]
        if trainer.sanity_checking or not trainer.is_global_zero:
            return
        write_text(self.folder / "predictions.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        scores = {
            k: round(v.item(), 6) for k, v in trainer.callback_metrics.items() if k.startswith(f"{stage}/")
        }
        if scores and trainer.state.fn != "fit":
            self._table = results_table(scores, rows, stage)
        for logger in trainer.loggers:
            if isinstance(logger, WandbLogger):
                with despite_wandb_errors("the table of predictions"):
                    logger.log_table(
                        f"{stage}/predictions", _TABLE_COLUMNS, _sample(rows), step=trainer.global_step
                    )
        if scores:  # last, since it marks a fold of a cross-validation as done
            write_json(self.folder / "results.json", scores)


def results_table(scores: Mapping[str, float], rows: list[Prediction], stage: str) -> str:
    columns = {"vote": "accuracy", "l2r": "accuracy_l2r", "r2l": "accuracy_r2l", "exact steps": "exact_steps"}
    names = [row["set"] for row in rows]
    sets = [(name, f"{stage}/{name}", count) for name, count in Counter(names).items()]
    sets += [("total", stage, len(rows))] if len(sets) > 1 else []
    width = max(len("set"), *(len(name) for name, _, _ in sets))
    lines = [f"{'set':<{width}}  problems" + "".join(f"{title:>13}" for title in columns)]
    for name, prefix, count in sets:
        values = (scores.get(f"{prefix}/{key}") for key in columns.values())
        cells = "".join(f"{'-':>13}" if value is None else f"{value:>13.1%}" for value in values)
        lines.append(f"{name:<{width}}{count:>10}{cells}")
    return "\n" + "\n".join(lines + _by_step(rows)) + "\n"


def _by_step(rows: list[Prediction]) -> list[str]:
    departing = [row for row in rows if row["first_wrong_step"]]
    wrong = Counter(row["first_wrong_step"] for row in departing if not row["correct"])
    counts = ", ".join(f"{wrong[step]} at step {step}" for step in sorted(wrong))
    lines = ["", f"Wrong answers by their first wrong step: {counts or 'none'}"]
    lines.append(f"Right answers by wrong steps: {len(departing) - wrong.total()}")
    return lines if any(row["gold_steps"] for row in rows) else []


def _sample(rows: list[Prediction]) -> list[list[Any]]:
    kinds: dict[tuple[str, bool], list[Prediction]] = {}
    for row in rows:
        kinds.setdefault((row["set"], row["correct"]), []).append(row)
    shown = (
        row | {"steps": "\n".join(row["steps"])} for kind in kinds.values() for row in kind[:_TABLE_ROWS]
    )
    return [[row[column] for column in _TABLE_COLUMNS] for row in shown]
