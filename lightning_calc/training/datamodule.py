"""The LightningDataModule. Its batches are lists of problems, which the module encodes."""

from collections.abc import Callable, Iterable, Sequence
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
from lightning_calc.training.word_data import unseen_extras, with_targets

_VOCABULARY_SAMPLE = 20_000


class ProblemData(pl.LightningDataModule):
    """Problems from a stored data set, or from DeepMind's text files.

    Args:
        path: A data set's folder. Every split but `train`, `validation` and `extra` is a test set.
        fold: Of a data set in folds, the one to test on. The others are trained on.
        test_files: DeepMind's text files, or folders of them, to test on instead.
        extra: Word problem sets whose `train`, `extra` and folds are trained on too, less whatever
            repeats a validation or test problem.
        held_out: More data sets whose validation and test problems `extra` must not repeat.
        canonical: Give equivalent training equations one form.
        batch_size: Training problems in a batch, for each process.
        eval_batch_size: Questions decoded at once.
        train_limit: Use only the first so many training problems.
        eval_limit: Use only the first so many problems of each validation and test set.
        seed: Of the order of the training problems.
    """

    def __init__(
        self,
        path: str = "data/probability",
        fold: int | None = None,
        test_files: str | list[str] | None = None,
        extra: list[str] | None = None,
        held_out: list[str] | None = None,
        canonical: bool = False,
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
        self.fold, self.extra, self.held_out, self.canonical = fold, extra or [], held_out or [], canonical
        self.batch_size, self.eval_batch_size = batch_size, eval_batch_size
        self.train_limit, self.eval_limit, self.seed = train_limit, eval_limit, seed
        self._train: Problems = _Listed([])
        self._sets: dict[str, dict[str, Problems]] = {}

    def setup(self, stage: str) -> None:
        if stage == "fit" and not len(self._train):
            self._train = self._read_training()
        if stage in ("fit", "validate") and "val" not in self._sets:
            split = stored.read(self.path).get("validation")
            self._sets["val"] = self._by_group(split, "") if split else {}
        if stage == "validate" and not self._sets["val"]:
            raise InputError(f"{self.path} has no validation split")
        if stage in ("test", "predict") and "test" not in self._sets:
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

    def _splits(self) -> tuple[list[datasets.Dataset], dict[str, datasets.Dataset]]:
        """The splits to train on, and those to test on."""
        splits = stored.read(self.path)
        training, tests = [name for name in splits if name == "train"], _test_names(splits)
        if self.fold is not None:
            if f"fold{self.fold}" not in splits:
                raise InputError(f"{self.path} has no fold {self.fold}")
            tests = [f"fold{self.fold}"]
            training += [name for name in splits if name.startswith("fold") and name not in tests]
        return [splits[name] for name in training], {name: splits[name] for name in tests}

    def _read_training(self) -> Problems:
        training, tests = self._splits()
        if not training and not self.extra:
            raise InputError(f"{self.path} has no train split; choose a fold with --data.fold")
        if len(training) == 1 and not training[0][0].get("equations"):
            return _Stored(training[0], self.train_limit)
        own = _problems(training)
        held_out = [*tests.values(), *_splits_of([self.path], lambda name: name == "validation")]
        held_out += _splits_of(self.held_out, lambda name: name not in ("train", "extra"))
        extra = _splits_of(self.extra, lambda name: name.startswith(("train", "extra", "fold")))
        extras = unseen_extras(own, _problems(extra), _problems(held_out)) if extra else []
        problems = [*own, *extras][: self.train_limit]
        usable = with_targets(problems, self.canonical)
        if not usable:
            raise InputError(f"{self.path}: no training problem has equations that align with its numbers")
        print(f"Training on the {len(usable):,} of {len(problems):,} problems whose equations align")
        return _Listed(usable)

    def _read_tests(self) -> dict[str, Problems]:
        sets: dict[str, Problems] = {}
        for name, split in self._splits()[1].items():
            sets |= self._by_group(split, f"{name}/" if self.fold is None else "")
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


def _test_names(splits: Iterable[str]) -> list[str]:
    return [name for name in splits if name not in ("train", "validation", "extra")]


def _splits_of(paths: Sequence[str | Path], wanted: Callable[[str], bool]) -> list[datasets.Dataset]:
    sets = (stored.read(Path(path).expanduser()) for path in paths)
    return [split for splits in sets for name, split in splits.items() if wanted(name)]


def _problems(splits: Iterable[datasets.Dataset]) -> list[Problem]:
    return [Problem.from_row(row) for split in splits for row in split.to_list()]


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
