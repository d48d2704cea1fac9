"""The LightningDataModule. Its batches are lists of problems, which the module encodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
import pyarrow.compute as pc
import pytorch_lightning as pl
import torch

from lightning_calc.errors import InputError
from lightning_calc.text import stored
from lightning_calc.text.problem import Problem
from lightning_calc.text.readers import read_deepmind
from lightning_calc.training.loaders import EvaluationLoader, Problems, Share, TrainingLoader

_VOCABULARY_SAMPLE = 20_000


class ProblemData(pl.LightningDataModule):
    """Problems from a generated data set, or from DeepMind's text files.

    Args:
        path: A data set's folder. Every split but `train` and `validation` is a test set.
        test_files: DeepMind's text files, or folders of them, to test on instead.
        batch_size: Training problems in a batch, for each process.
        eval_batch_size: Questions decoded at once.
        train_limit: Use only the first so many training problems.
        eval_limit: Use only the first so many problems of each validation and test set.
        seed: Of the order of the training problems.
    """

    def __init__(
        self,
        path: str = "data/probability",
        test_files: str | list[str] | None = None,
        batch_size: int = 32,
        eval_batch_size: int = 250,
        train_limit: int | None = None,
        eval_limit: int | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__()
        if any(n is not None and n < 1 for n in (batch_size, eval_batch_size, train_limit, eval_limit)):
            raise InputError("data: batch sizes and limits must be at least 1")
        self.path = Path(path).expanduser()
        self.test_files = [test_files] if isinstance(test_files, str) else test_files
        self.batch_size, self.eval_batch_size = batch_size, eval_batch_size
        self.train_limit, self.eval_limit, self.seed = train_limit, eval_limit, seed
        self._train: Problems = _Listed([])
        self._sets: dict[str, dict[str, Problems]] = {}

    def setup(self, stage: str) -> None:
        if stage in ("fit", "validate"):
            if "val" not in self._sets:
                splits = stored.read(self.path)
                self._train = _Stored(splits["train"], self.train_limit)
                self._sets["val"] = self._by_group(splits["validation"], "")
        elif "test" not in self._sets:
            self._sets["test"] = self._read_files(self.test_files) if self.test_files else self._read_tests()

    def set_names(self, stage: str) -> list[str]:
        """The names of the `val` or `test` sets, in the order of their loaders."""
        return list(self._sets[stage])

    def vocabulary_sample(self) -> list[Problem]:
        return self._train.take(range(min(len(self._train), _VOCABULARY_SAMPLE)))

    def train_dataloader(self) -> TrainingLoader:
        return TrainingLoader(self._train, self.batch_size, self.seed, self._share())

    def val_dataloader(self) -> list[EvaluationLoader]:
        return self._loaders("val")

    def test_dataloader(self) -> list[EvaluationLoader]:
        return self._loaders("test")

    def predict_dataloader(self) -> list[EvaluationLoader]:
        return self._loaders("test")

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return batch  # text; tensors are made on the device

    def _loaders(self, stage: str) -> list[EvaluationLoader]:
        return [EvaluationLoader(s, self.eval_batch_size, self._share()) for s in self._sets[stage].values()]

    def _share(self) -> Share:
        return Share(self.trainer.global_rank, self.trainer.world_size) if self.trainer else Share()

    def _read_tests(self) -> dict[str, Problems]:
        sets: dict[str, Problems] = {}
        for name, split in stored.read(self.path).items():
            if name not in ("train", "validation"):
                sets |= self._by_group(split, f"{name}/")
        return sets

    def _by_group(self, split: datasets.Dataset, prefix: str) -> dict[str, Problems]:
        groups = split.with_format("arrow")[:]["group"]
        sets: dict[str, Problems] = {}
        for group in sorted(groups.unique().to_pylist()):
            rows = pc.indices_nonzero(pc.equal(groups, group)).to_pylist()
            sets[prefix + group] = _Stored(split.select(rows, keep_in_memory=True), self.eval_limit)
        return sets

    def _read_files(self, names: list[str]) -> dict[str, Problems]:
        sets: dict[str, Problems] = {}
        for path in (Path(name).expanduser().absolute() for name in names):
            files = sorted(path.rglob("*.txt")) if path.is_dir() else [path]
            if not files:
                raise InputError(f"{path}: holds no .txt files")
            for file in files:
                name = f"{file.parent.name}/{file.stem}"
                if name in sets:
                    raise InputError(f"{file}: another test file is also called {name}")
                sets[name] = _Listed(read_deepmind(file)[: self.eval_limit])
        return sets


@dataclass
class _Listed:
    problems: list[Problem]

    def __len__(self) -> int:
        return len(self.problems)

    def take(self, indices: Sequence[int]) -> list[Problem]:
        return [self.problems[index] for index in indices]


@dataclass
class _Stored:
    """Rows stay memory-mapped until they are taken."""

    rows: datasets.Dataset
    limit: int | None

    def __len__(self) -> int:
        return min(len(self.rows), self.limit or len(self.rows))

    def take(self, indices: Sequence[int]) -> list[Problem]:
        return [Problem.from_row(row) for row in self.rows.with_format("arrow")[indices].to_pylist()]
