"""The LightningDataModule. Its batches are lists of problems, which the module encodes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import datasets
import pyarrow.compute as pc
import pytorch_lightning as pl
import torch

from lightning_calc.data import stored
from lightning_calc.data.entries import Columns
from lightning_calc.errors import InputError
from lightning_calc.text.problem import Problem
from lightning_calc.text.scope import Scope
from lightning_calc.training.garbling import Garbled
from lightning_calc.training.loaders import EvaluationLoader, Problems, Share, TrainingLoader
from lightning_calc.training.processes import say
from lightning_calc.training.sources import open_splits, read_test_files
from lightning_calc.training.word_data import unseen_extras, with_targets

_VOCABULARY_SAMPLE = 20_000


class ProblemData(pl.LightningDataModule):
    """Problems from a stored data set, a table of your own, or DeepMind's text files.

    Args:
        path: A data set or a table. Every split but `train`, `validation` and `extra` is a test set.
        columns: The names of a table's columns.
        fold: Of a data set in folds, the one to test on. The others are trained on.
        folds: How many folds to make of a table that has none, if `fold` is set.
        test_files: Tables or DeepMind's text files to test on instead, whole.
        extra: Word problem sets whose `train`, `extra` and folds are trained on too, less whatever
            repeats a validation or test problem.
        held_out: More data sets whose validation and test problems `extra` must not repeat.
        canonical: Give equivalent training equations one form.
        garble: A regular expression, whose matches become random letters in a quarter of the questions.
        batch_size: Training problems in a batch, for each process.
        eval_batch_size: Questions decoded at once.
        train_limit: Use only the first so many training problems.
        eval_limit: Use only the first so many problems of each validation and test set.
        seed: Of the order of the training problems.
    """

    def __init__(
        self,
        path: str = "data/probability",
        columns: Columns = Columns(),
        fold: int | None = None,
        folds: int = 5,
        test_files: str | list[str] | None = None,
        extra: list[str] | None = None,
        held_out: list[str] | None = None,
        canonical: bool = False,
        garble: str | None = None,
        batch_size: int = 32,
        eval_batch_size: int = 250,
        train_limit: int | None = None,
        eval_limit: int | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__()
        if any(n is not None and n < 1 for n in (batch_size, eval_batch_size, train_limit, eval_limit)):
            raise InputError("data: batch sizes and limits must be at least 1")
        if folds < 2:
            raise InputError("data: folds must be at least 2")
        self.path, self.columns, self.folds = Path(path).expanduser(), columns, folds
        self.test_files = [test_files] if isinstance(test_files, str) else test_files
        self.fold, self.extra, self.held_out, self.canonical = fold, extra or [], held_out or [], canonical
        self.garble, self.batch_size, self.eval_batch_size = garble, batch_size, eval_batch_size
        self.train_limit, self.eval_limit, self.seed = train_limit, eval_limit, seed
        self._train: Problems = _Listed([])
        self._sets: dict[str, dict[str, Problems]] = {}

    def setup(self, stage: str) -> None:
        if stage == "fit" and not len(self._train):
            self._train = self._read_training()
        if stage in ("fit", "validate") and "val" not in self._sets:
            split = self.splits.get("validation")
            self._sets["val"] = self._by_group(split, "") if split else {}
        if stage == "validate" and not self._sets["val"]:
            raise InputError(f"{self.path} has no validation split")
        if stage in ("test", "predict") and "test" not in self._sets:
            self._sets["test"] = self._read_tests()

    @cached_property
    def splits(self) -> dict[str, datasets.Dataset]:
        return open_splits(self.path, self.columns, None if self.fold is None else self.folds)

    @property
    def manifest(self) -> dict[str, Any]:
        return stored.manifest(self.path) if stored.is_stored(self.path) else {}

    def set_names(self, stage: str) -> list[str]:
        """The names of the `val` or `test` sets, in the order of their loaders."""
        return list(self._sets[stage])

    def scope(self) -> Scope | None:
        """The questions that the data's generator covers, if it says."""
        stated = self.manifest.get("scope")
        return Scope(**stated) if stated else None

    def vocabulary_sample(self) -> list[Problem]:
        return self._train.take(range(min(len(self._train), _VOCABULARY_SAMPLE)))

    def train_dataloader(self) -> TrainingLoader:
        problems = Garbled(self._train, self.garble) if self.garble else self._train
        return TrainingLoader(problems, self.batch_size, self.seed, self._share())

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
        splits = self.splits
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
        if training and not any(map(_has_equations, training)):
            return self._with_steps(datasets.concatenate_datasets(training))
        own = _problems(training)
        held_out = [*tests.values(), *(s for name, s in self.splits.items() if name == "validation")]
        held_out += self._splits_of(self.held_out, lambda name: name not in ("train", "extra"))
        extra = self._splits_of(self.extra, lambda name: name.startswith(("train", "extra", "fold")))
        extras = unseen_extras(own, _problems(extra), _problems(held_out)) if extra else []
        problems = [*own, *extras][: self.train_limit]
        usable = with_targets(problems, self.canonical)
        if not usable:
            raise InputError(f"{self.path}: no training problem has equations that align with its numbers")
        say(f"Training on the {len(usable):,} of {len(problems):,} problems whose equations align")
        return _Listed(usable)

    def _with_steps(self, rows: datasets.Dataset) -> Problems:
        lengths = pc.list_value_length(rows.data.column("steps")).to_numpy()
        if not lengths.any():
            raise InputError(f"{self.path}: no training problem has sound steps or equations")
        if not lengths.all():
            rows = rows.select(lengths.nonzero()[0], keep_in_memory=True)
            say(f"Training on the {len(rows):,} of {len(lengths):,} problems whose steps are sound")
        return _Stored(rows, self.train_limit)

    def _splits_of(self, paths: Sequence[str], wanted: Callable[[str], bool]) -> list[datasets.Dataset]:
        sets = (open_splits(Path(path).expanduser(), self.columns, None) for path in paths)
        return [split for splits in sets for name, split in splits.items() if wanted(name)]

    def _read_tests(self) -> dict[str, Problems]:
        if self.test_files:
            files = read_test_files(self.test_files, self.columns)
            return {name: _Listed(problems[: self.eval_limit]) for name, problems in files.items()}
        sets: dict[str, Problems] = {}
        for name, split in self._splits()[1].items():
            sets |= self._by_group(split, f"{name}/" if self.fold is None else "")
        if not sets:
            raise InputError(f"{self.path} has no test split")
        return sets

    def _by_group(self, split: datasets.Dataset, prefix: str) -> dict[str, Problems]:
        groups = split.with_format("arrow")[:]["group"]
        sets: dict[str, Problems] = {}
        for group in sorted(groups.unique().to_pylist()):
            rows = pc.indices_nonzero(pc.equal(groups, group)).to_pylist()
            sets[prefix + group] = _Stored(split.select(rows, keep_in_memory=True), self.eval_limit)
        return sets


def _test_names(splits: Iterable[str]) -> list[str]:
    return [name for name in splits if name not in ("train", "validation", "extra")]


def _has_equations(split: datasets.Dataset) -> bool:
    return pc.any(pc.not_equal(split.data.column("equations"), "")).as_py()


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
