"""The LightningModule: masked cross-entropy in training, real decoding in validation."""

import math
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any, Self

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor

from lightning_calc.errors import InputError
from lightning_calc.inference import storage
from lightning_calc.inference.reasoner import Decoding, Reasoner
from lightning_calc.model.architecture import Architecture
from lightning_calc.model.dual_decoder.network import Transformer
from lightning_calc.text.problem import Problem
from lightning_calc.text.targets import encode_steps
from lightning_calc.text.tokenizer import Units
from lightning_calc.training import processes
from lightning_calc.training.building import new_network
from lightning_calc.training.datamodule import ProblemData
from lightning_calc.training.metrics import Prediction, Scores, judge
from lightning_calc.training.optimization import Optimization


class CalcModule(pl.LightningModule):
    """A dual-decoder transformer that learns to write steps for a calculator.

    Args:
        units: Read and write single `characters`; keep frequent `words` and small numbers whole; or
            read `word_problems` and write equations over their numbers.
        glove: A GloVe text file to start a word problem's word vectors from.
        init_from: A checkpoint, run or exported model whose weights and vocabulary training starts from.
            `{fold}` in it stands for the data's fold.
    """

    network: Transformer  # built once the vocabulary is known, from the data or a checkpoint
    reasoner: Reasoner

    def __init__(
        self,
        units: Units = "characters",
        architecture: Architecture = Architecture(),
        optimization: Optimization = Optimization(),
        decoding: Decoding = Decoding(),
        glove: str | None = None,
        init_from: str | None = None,
    ) -> None:
        super().__init__()
        if units != "words" and (architecture.word_positions or architecture.counting_head):
            raise InputError("model: word_positions and counting_head need units: words")
        if units != "word_problems" and (architecture.pretrained or decoding.grammar or glove):
            raise InputError("model: pretrained, grammar and glove need units: word_problems")
        if architecture.pretrained and glove:
            raise InputError("model: choose glove or a pretrained encoder, not both")
        self.units, self.architecture = units, architecture
        self.optimization, self.decoding = optimization, decoding
        self.glove, self.init_from = glove, init_from
        # A callback may end the cross-entropy phase, and set its own loss and learning rate.
        self.cross_entropy_steps = math.inf
        self.objective: Callable[[list[Problem]], Tensor] | None = None
        self.fixed_rate: float | None = None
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
        return module

    @property
    def data(self) -> ProblemData:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def setup(self, stage: str) -> None:
        if stage != "fit":
            return
        problems = self.data.vocabulary_sample()
        if (equations := any(problem.equations for problem in problems)) != (self.units == "word_problems"):
            kind = "equations" if equations else "steps"
            raise InputError(
                f"data with {kind} cannot use model.units: {self.units}; try --config own-{kind}"
            )
        if hasattr(self, "network"):
            return
        if self.init_from:
            earlier = storage.load(self.init_from.replace("{fold}", str(self.data.fold)))
            self._restore(storage.describe(earlier), earlier.network.state_dict())
        else:
            self.network, tokenizer = new_network(self.units, self.architecture, problems, self.glove)
            self.reasoner = Reasoner(self.network, tokenizer, self.decoding)
        self.reasoner.scope = self.data.scope() if self.units == "words" else None
        lengths = [len(encode_steps(self.reasoner.tokenizer, p.steps, "l2r").ids) for p in problems[:1000]]
        if (long := fmean(length > self.decoding.max_tokens for length in lengths)) >= 0.01:
            self.print(
                f"warning: {long:.0%} of the solutions are longer than model.decoding.max_tokens, "
                f"and would end as `unfinished`; the longest has {max(lengths)} tokens"
            )

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint[storage.CHECKPOINT_KEY] = storage.describe(self.reasoner)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._restore(checkpoint[storage.CHECKPOINT_KEY], checkpoint["state_dict"])

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return self.optimization.build(self.network)

    def on_train_start(self) -> None:
        if len(set(steps := processes.gathered(self.global_step))) > 1:
            raise InputError(f"the processes start from the steps {steps}; all must read the same checkpoint")

    def on_train_batch_start(self, batch: list[Problem], batch_idx: int) -> None:
        # Checkpoints hold no random state. Reseeding makes a resumed run's dropout repeat exactly.
        place = [
            self.data.seed,
            self.global_step,
            batch_idx % self.trainer.accumulate_grad_batches,
            self.global_rank,
        ]
        torch.manual_seed(int(np.random.SeedSequence(place).generate_state(1)[0]))
        steps = min(self.cross_entropy_steps, self.trainer.estimated_stepping_batches)
        rate = self.fixed_rate or self.optimization.rate(self.global_step, steps)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = rate * group.get("scale", 1.0)
        self.log("train/lr", rate, batch_size=len(batch))

    def training_step(self, batch: list[Problem], batch_idx: int) -> Tensor:
        if self.objective:
            return self.objective(batch)
        losses = self.reasoner.cross_entropy(batch, self.optimization.label_smoothing)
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

    def _restore(self, description: dict[str, Any], weights: dict[str, Tensor]) -> None:
        if self.units != description["tokenizer"]["units"]:
            raise InputError(
                f"the stored model has units: {description['tokenizer']['units']}, not {self.units}"
            )
        self.reasoner = storage.restore(description, weights, self.architecture, self.decoding)
        self.network = self.reasoner.network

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
