"""The LightningModule: masked cross-entropy in training, real decoding in validation."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor

from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Decoding, Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.batch import Targets
from lightning_calc.model.loss import masked_cross_entropy
from lightning_calc.model.transformer import Transformer
from lightning_calc.text.problem import Problem, Step
from lightning_calc.text.targets import Direction, encode_steps
from lightning_calc.text.tokenizer import Tokenizer, Units
from lightning_calc.training.datamodule import ProblemData
from lightning_calc.training.metrics import Prediction, Scores, judge
from lightning_calc.training.optimization import Optimization


class CalcModule(pl.LightningModule):
    """A dual-decoder transformer that learns to write steps for a calculator.

    Args:
        units: Read and write single characters, or keep frequent words and small numbers whole.
    """

    network: Transformer  # built once the vocabulary is known, from the data or a checkpoint
    reasoner: Reasoner

    def __init__(
        self,
        units: Units = "characters",
        architecture: Architecture = Architecture(),
        optimization: Optimization = Optimization(),
        decoding: Decoding = Decoding(),
    ) -> None:
        super().__init__()
        if units == "characters" and (architecture.word_positions or architecture.counting_head):
            raise InputError("model: word_positions and counting_head need units: words")
        self.units, self.architecture = units, architecture
        self.optimization, self.decoding = optimization, decoding
        self._scores: dict[str, Scores] = {}

    @classmethod
    def load_from_checkpoint(cls, checkpoint_path: str | Path, **overrides: Any) -> Self:  # type: ignore[override]
        checkpoint = storage.read_checkpoint(Path(checkpoint_path))
        saved = checkpoint[storage.CHECKPOINT_KEY]
        settings = {
            "units": saved["tokenizer"]["units"],
            "architecture": Architecture(**saved["architecture"]),
            "decoding": Decoding(**saved["decoding"]),
        }
        module = cls(**settings | overrides)
        module.on_load_checkpoint(checkpoint)
        module.load_state_dict(checkpoint["state_dict"])
        return module

    @property
    def data(self) -> ProblemData:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def setup(self, stage: str) -> None:
        if stage == "fit" and not hasattr(self, "network"):
            self._build(Tokenizer.fit(self.data.vocabulary_sample(), self.units))

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint[storage.CHECKPOINT_KEY] = storage.describe(self.reasoner)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._build(Tokenizer(**checkpoint[storage.CHECKPOINT_KEY]["tokenizer"]))
        saved, own = (
            {k: v.shape for k, v in s.items()} for s in (checkpoint["state_dict"], self.state_dict())
        )
        if saved != own or self.units != self.reasoner.tokenizer.units:
            raise InputError(
                "the checkpoint's weights do not fit the given model.architecture and model.units"
            )

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return self.optimization.build(self.network)

    def on_train_batch_start(self, batch: list[Problem], batch_idx: int) -> None:
        # Checkpoints hold no random state. Reseeding makes a resumed run's dropout repeat exactly.
        place = [self.data.seed, self.current_epoch, batch_idx, self.global_rank]
        torch.manual_seed(int(np.random.SeedSequence(place).generate_state(1)[0]))
        rate = self.optimization.rate(self.global_step, self.trainer.estimated_stepping_batches)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = rate
        self.log("train/lr", rate, batch_size=len(batch))

    def training_step(self, batch: list[Problem], batch_idx: int) -> Tensor:
        memory = self.reasoner.read([problem.question for problem in batch])
        losses = {}
        for direction in self.architecture.directions:
            targets = self._targets(batch, direction)
            logits = self.network.decode(direction, targets.inputs, self.network.start(direction, memory))
            losses[direction] = masked_cross_entropy(logits, targets, self.optimization.label_smoothing)
        loss = torch.stack(list(losses.values())).sum()
        if not loss.isfinite():
            raise InputError(f"the loss is not finite at step {self.global_step}; try a lower learning rate")
        self.log("train/loss", loss, prog_bar=True, batch_size=len(batch))
        self.log_dict({f"train/loss_{d}": value for d, value in losses.items()}, batch_size=len(batch))
        return loss

    def on_validation_epoch_start(self) -> None:
        self._start_scores("val")

    def on_test_epoch_start(self) -> None:
        self._start_scores("test")

    def validation_step(self, batch: list[Problem], batch_idx: int, dataloader_idx: int = 0) -> Any:
        return self._score("val", batch, dataloader_idx)

    def test_step(self, batch: list[Problem], batch_idx: int, dataloader_idx: int = 0) -> Any:
        return self._score("test", batch, dataloader_idx)

    def predict_step(self, batch: list[Problem], batch_idx: int, dataloader_idx: int = 0) -> list[Prediction]:
        return self._decode(self.data.set_names("test")[dataloader_idx], batch)

    def on_validation_epoch_end(self) -> None:
        self._log_scores()

    def on_test_epoch_end(self) -> None:
        self._log_scores()

    def _build(self, tokenizer: Tokenizer) -> None:
        self.network = Transformer(self.architecture, tokenizer.vocabulary)
        self.reasoner = Reasoner(self.network, tokenizer, self.decoding)

    def _targets(self, batch: list[Problem], direction: Direction) -> Targets:
        solutions = [p.steps if self.decoding.calculator else [Step(str(s)) for s in p.steps] for p in batch]
        return Targets.pad(
            [encode_steps(self.reasoner.tokenizer, s, direction) for s in solutions], self.device
        )

    def _decode(self, name: str, batch: list[Problem]) -> list[Prediction]:
        verdicts = self.reasoner.solve([problem.question for problem in batch])
        return [judge(name, problem, verdict) for problem, verdict in zip(batch, verdicts, strict=True)]

    def _start_scores(self, stage: str) -> None:
        prefixes = [stage, *(f"{stage}/{name}" for name in self.data.set_names(stage))]
        self._scores = {prefix: Scores(self.architecture.directions).to(self.device) for prefix in prefixes}

    def _score(self, stage: str, batch: list[Problem], index: int) -> list[Prediction]:
        name = self.data.set_names(stage)[index]
        predictions = self._decode(name, batch)
        for prefix in (stage, f"{stage}/{name}"):
            self._scores[prefix].update(predictions)
        return predictions

    def _log_scores(self) -> None:
        for prefix, scores in self._scores.items():
            for name, value in scores.compute().items():
                key = f"{prefix}/{name}"
                self.log(key, value, prog_bar=key == "val/accuracy", sync_dist=True, reduce_fx="max")
