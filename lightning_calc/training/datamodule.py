"""The LightningDataModule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytorch_lightning as pl

from lightning_calc.data import stored
from lightning_calc.data.entries import Columns, entries
from lightning_calc.data.repeats import repeated, unseen
from lightning_calc.data.tables import Row, data_set_rows
from lightning_calc.errors import InputError
from lightning_calc.formats import SolutionFormat, default_formats
from lightning_calc.inference.description import task_of_scope
from lightning_calc.model.backbone import Backbone
from lightning_calc.model.batch import Batch
from lightning_calc.text.problem import Problem
from lightning_calc.training.fingerprint import fingerprint
from lightning_calc.training.garbling import Garbled
from lightning_calc.training.loaders import (
    Collate,
    EvaluationLoader,
    Listed,
    Problems,
    Shard,
    Stored,
    TrainingLoader,
)
from lightning_calc.training.processes import say
from lightning_calc.training.sources import (
    open_splits,
    read_test_files,
    split_entries,
    training_format,
)
from lightning_calc.training.word_data import with_extras

if TYPE_CHECKING:
    from lightning_calc.training.module import CalcModule

_FORMAT_SAMPLE = 2000  # problems of each training split, whose solutions decide the format

Splits = dict[str, datasets.Dataset]


class ProblemData(pl.LightningDataModule):
    """Problems from a stored data set, a table of your own, or DeepMind's text files.

    Args:
        path: A data set or a table. Every split but `train`, `validation` and `extra` is a test set.
        columns: The names of a table's columns.
        fold: The fold to test on, if the data set has folds. The others are trained on.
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
        seed: The seed of the order of the training problems.
    """

    format: SolutionFormat  # This is set once the training problems are read.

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
        self.formats = default_formats()  # those that the model can write; `connect` sets them
        self._module: CalcModule | None = None
        self._in_memory: Callable[[], Splits] | None = None
        self._as_given = False
        self._train: Problems = Listed([])
        self._sets: dict[str, dict[str, Problems]] = {}
        self.fingerprint: str | None = None  # of the splits that a fit reads, once it has read them

    @classmethod
    def from_problems(
        cls,
        train: Iterable[Problem] = (),
        validation: Iterable[Problem] = (),
        test: Iterable[Problem] = (),
        **settings: Any,
    ) -> Self:
        """The problems are used as they are. `settings` are the constructor's, such as `batch_size`."""
        given = {"train": train, "validation": validation, "test": test}
        splits = {name: rows for name, problems in given.items() if len(rows := stored.in_memory(problems))}
        data = cls("the problems", **settings)
        data._in_memory, data._as_given = splits.copy, True
        return data

    @classmethod
    def from_dataset(
        cls, dataset: datasets.Dataset | Mapping[str, datasets.Dataset], **settings: Any
    ) -> Self:
        """A `Dataset` or `DatasetDict`, whose rows are checked and split as those of a table are."""
        data = cls("the data set", **settings)
        data._in_memory = partial(data._split_rows, data_set_rows(dataset, str(data.path)))
        return data

    def connect(self, module: "CalcModule") -> None:
        """Has the data read as the module's formats need it, and batched by the module's tokenizer."""
        if self._module is not module:
            self._module, self.formats = module, module.formats(self.scope())
            self._train, self._sets = Listed([]), {}
            vars(self).pop("splits", None)

    def setup(self, stage: str) -> None:
        if self.trainer and hasattr(module := self.trainer.lightning_module, "formats"):
            self.connect(cast("CalcModule", module))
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
    def splits(self) -> Splits:
        return (
            self._in_memory()
            if self._in_memory
            else open_splits(self.path, self.columns, self._folds, self.formats)
        )

    @property
    def manifest(self) -> dict[str, Any]:
        return stored.manifest(self.path) if stored.is_stored(self.path) else {}

    def set_names(self, stage: str) -> list[str]:
        """The names of the `val` or `test` sets, in the order of their loaders."""
        return list(self._sets[stage])

    def scope(self) -> dict[str, Any] | None:
        """The task that the data's generator names, with its settings, if it names one."""
        stated = self.manifest.get("scope")
        return task_of_scope(stated) if stated else None

    def vocabulary_sample(self, size: int = Backbone.sample_size) -> list[Problem]:
        return self._train.take(range(min(len(self._train), size)))

    def state_dict(self) -> dict[str, Any]:
        return {"fingerprint": self.fingerprint}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if self.differs_from(state_dict) and self.trainer and self.trainer.state.fn == "fit":
            say(f"warning: the checkpoint was trained on other problems than those of {self.path}")

    def differs_from(self, state_dict: Mapping[str, Any]) -> bool:
        """Whether a checkpoint's state is known to be of other training or validation problems."""
        return len({self.fingerprint, state_dict.get("fingerprint")} - {None}) > 1

    def train_dataloader(self) -> TrainingLoader:
        problems = Garbled(self._train, self.garble) if self.garble else self._train
        loader = TrainingLoader(problems, self.batch_size, self.seed, self._shard())
        if reasoner := getattr(self._module, "reasoner", None):
            loader.collate, loader.length = reasoner.collate, reasoner.network.length
        if self.trainer:
            loader.limit, loader.repeat = (
                self.trainer.limit_train_batches,
                bool(vars(self.trainer)["overfit_batches"]),
            )
        return loader

    def val_dataloader(self) -> list[EvaluationLoader]:
        return self._loaders("val", self._module.collate if self._module else list)

    def test_dataloader(self) -> list[EvaluationLoader]:
        return self._loaders("test", Batch if self._module else list)

    def predict_dataloader(self) -> list[EvaluationLoader]:
        return self.test_dataloader()

    @property
    def _folds(self) -> int | None:
        return None if self.fold is None else self.folds

    def _split_rows(self, rows: list[Row]) -> Splits:
        name = str(self.path)
        return split_entries(entries(rows, self.columns, name, self.formats), self._folds, name)

    def _loaders(self, stage: str, collate: Collate) -> list[EvaluationLoader]:
        return [
            EvaluationLoader(s, self.eval_batch_size, self._shard(), collate)
            for s in self._sets[stage].values()
        ]

    def _shard(self) -> Shard:
        return Shard(self.trainer.global_rank, self.trainer.world_size) if self.trainer else Shard()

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
        extra = self._splits_of(self.extra, lambda name: name.startswith(("train", "extra", "fold")))
        validation = [split for name, split in self.splits.items() if name == "validation"]
        self.fingerprint = fingerprint([*training, *extra, *validation])
        sample, others = (
            _problems(s.take(min(len(s), _FORMAT_SAMPLE)) for s in of) for of in (training, extra)
        )
        self.format = training_format(
            self.formats, sample if any(p.steps or p.equations for p in sample) else others
        )
        if self.canonical and "word_problems" not in self.format.units:
            say("warning: data.canonical will have no effect on other solutions than templates")
        if self.held_out and not extra:
            say("warning: data.held_out will have no effect without data.extra")
        held_out = [*tests.values(), *validation]
        if files := [name for name in self.test_files or () if Path(name).expanduser().exists()]:
            held_out += map(stored.in_memory, read_test_files(files, self.columns, self.formats).values())
        if training:
            training = [self._without_repeats(datasets.concatenate_datasets(training), held_out)]
        if training and type(self.format).targets is SolutionFormat.targets and not extra:
            return self._with_steps(*training)
        own = _problems(training)
        if self.manifest.get(
            "quality"
        ):  # a public set, whose folds hold near copies of each other's problems
            own = unseen(own, _problems(held_out))
        held_out += self._splits_of(self.held_out, lambda name: name not in ("train", "extra"))
        problems = with_extras(own, _problems(extra), _problems(held_out), self.format) if extra else own
        problems = problems[: self.train_limit]
        usable = self.format.targets(problems, self.canonical)
        if not usable:
            raise InputError(f"{self.path}: no training problem has {self.format.column} that can be learnt")
        say(f"Training on the {len(usable):,} of {len(problems):,} problems that can be learnt")
        return Listed(usable)

    def _without_repeats(self, rows: datasets.Dataset, held_out: list[datasets.Dataset]) -> datasets.Dataset:
        others, suspects = _problems(held_out), np.arange(len(rows))
        if self.manifest:  # Of what may be millions of rows, only those with the very same text are read.
            asked = pa.array([problem.question for problem in others], pa.string())
            suspects = suspects[pc.is_in(rows.with_format("arrow")[:]["question"], asked).to_numpy()]
        problems = _problems([rows.select(suspects, keep_in_memory=True)])
        same, near = repeated(problems, others)
        if self._as_given:
            same, near = set(), same | near
        if len(same) == len(rows):
            raise InputError(f"{self.path}: every training problem repeats a validation or test problem")
        for found, what in (
            (same, "are left out, as they repeat a validation or test problem"),
            (near, "repeat or nearly repeat a validation or test problem, so scores may be too high"),
        ):
            if found:
                example = problems[min(found)].question[:100]
                say(f"warning: {len(found):,} of {len(rows):,} training problems {what}: {example!r}")
        kept = np.delete(np.arange(len(rows)), suspects[list(same)])
        return rows.select(kept, keep_in_memory=True) if same else rows

    def _with_steps(self, rows: datasets.Dataset) -> Problems:
        """Steps that are their own targets stay on disk, so that millions of problems take no memory."""
        lengths = pc.list_value_length(rows.with_format("arrow")[:]["steps"]).to_numpy()
        if not lengths.any():
            raise InputError(f"{self.path}: no training problem has sound steps or equations")
        if not lengths.all():
            rows = rows.select(lengths.nonzero()[0], keep_in_memory=True)
            say(f"Training on the {len(rows):,} of {len(lengths):,} problems whose steps are sound")
        return Stored(rows, self.train_limit)

    def _splits_of(self, paths: Sequence[str], wanted: Callable[[str], bool]) -> list[datasets.Dataset]:
        sets = (open_splits(Path(path).expanduser(), self.columns, None, self.formats) for path in paths)
        return [split for splits in sets for name, split in splits.items() if wanted(name)]

    def _read_tests(self) -> dict[str, Problems]:
        if self.test_files:
            files = read_test_files(self.test_files, self.columns, self.formats)
            return {name: Listed(problems[: self.eval_limit]) for name, problems in files.items()}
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
            sets[prefix + group] = Stored(split.select(rows, keep_in_memory=True), self.eval_limit)
        return sets


def _test_names(splits: Iterable[str]) -> list[str]:
    return [name for name in splits if name not in ("train", "validation", "extra")]


def _problems(splits: Iterable[datasets.Dataset]) -> list[Problem]:
    return [Problem.from_row(row) for split in splits for row in split.to_list()]
