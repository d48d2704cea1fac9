"""The LightningDataModule. It knows the formats that a model can write, and nothing else of the model."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import is_dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import datasets
import pyarrow.compute as pc
import pytorch_lightning as pl

from lightning_calc.data import stored
from lightning_calc.data.entries import Columns, entries
from lightning_calc.data.repeats import unseen
from lightning_calc.data.tables import Row, data_set_rows
from lightning_calc.errors import InputError
from lightning_calc.formats import SolutionFormat, default_formats
from lightning_calc.inference.description import task_of_scope
from lightning_calc.model.backbone import estimated_length
from lightning_calc.text.problem import Problem
from lightning_calc.training.fingerprint import fingerprint
from lightning_calc.training.garbling import Garbled
from lightning_calc.training.loaders import EvaluationLoader, Listed, Problems, Shard, Stored, TrainingLoader
from lightning_calc.training.processes import say
from lightning_calc.training.selection import answered, problems_of, with_extras, with_steps, without_repeats
from lightning_calc.training.sources import (
    Source,
    may_train,
    of_entries,
    of_splits,
    open_source,
    read_test_files,
    training_format,
)

_FOLDS = 5


class TrainingSet(NamedTuple):
    format: SolutionFormat
    problems: Problems  # Their steps are what the model is to write.
    fingerprint: str  # of the splits that a fit reads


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
        answers_only: Read no solutions, and train on every row with an answer. This needs REINFORCE.
    """

    def __init__(
        self,
        path: str = "data/probability",
        columns: Columns = Columns(),
        fold: int | None = None,
        folds: int = _FOLDS,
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
        answers_only: bool = False,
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
        self.answers_only = answers_only
        self.formats = default_formats()  # in which solutions are read
        self.length: Callable[[Problem], int] = estimated_length  # Similar ones share a training batch.
        self._in_memory: Callable[[list[SolutionFormat]], Source] | None = None
        self._as_given = False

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
        data._in_memory, data._as_given = partial(of_splits, splits), True
        return data

    @classmethod
    def from_dataset(
        cls, dataset: datasets.Dataset | Mapping[str, datasets.Dataset], **settings: Any
    ) -> Self:
        """A `Dataset` or `DatasetDict`, whose rows are checked and split as those of a table are."""
        data = cls("the data set", **settings)
        data._in_memory = partial(data._of_rows, data_set_rows(dataset, str(data.path)))
        return data

    @property
    def manifest(self) -> dict[str, Any]:
        return stored.manifest(self.path) if stored.is_stored(self.path) else {}

    @property
    def task(self) -> dict[str, Any] | None:
        """The task that the data's generator names, with its settings, if it names one."""
        return task_of_scope(scope) if (scope := self.manifest.get("scope")) else None

    def read(self, stage: str, formats: Sequence[SolutionFormat]) -> None:
        """Reads what a trainer's stage needs, in one of these formats, unless that has been done."""
        chosen = [self.training.format] if "training" in vars(self) else []
        if _identities(formats) not in (_identities(self.formats), _identities(chosen)):
            self.formats = list(formats)
            for cached in "source", "training", "validation_sets", "test_sets":
                vars(self).pop(cached, None)
        needed = {"fit": "training", "validate": "validation_sets"}.get(stage, "test_sets")
        if not getattr(self, needed):
            raise InputError(f"{self.path} has no {needed.removesuffix('_sets')} split")

    @cached_property
    def source(self) -> Source:
        if self._in_memory:
            return self._in_memory(self.formats)
        return open_source(self.path, self.columns, self._folds, self.formats, self.answers_only)

    @property
    def splits(self) -> dict[str, datasets.Dataset]:
        return self.source.splits

    @cached_property
    def training(self) -> TrainingSet:
        names = sorted(self.splits, key=lambda name: name != "train")
        own = [self.splits[name] for name in names if self._role(name) == "train"]
        others = self._open(self.extra)
        extra = [split for other in others for name, split in other.splits.items() if may_train(name)]
        if not own and not extra:
            raise InputError(f"{self.path} has no train split; choose a fold with --data.fold")
        format = training_format(self.formats, self.source.format, *(other.format for other in others))
        for name, is_unused, reason in (
            ("canonical", self.canonical and "word_problems" not in format.units, "except on templates"),
            ("held_out", self.held_out and not extra, "without data.extra"),
            ("folds", self.folds != _FOLDS and self.fold is None, "without data.fold or crossval"),
        ):
            if is_unused:
                say(f"warning: data.{name} will have no effect {reason}")
        validation = [split for name, split in self.splits.items() if name == "validation"]
        return TrainingSet(format, self._learnable(own, extra, format), fingerprint(own + extra + validation))

    @cached_property
    def validation_sets(self) -> dict[str, Problems]:
        return self._by_group(split, "") if (split := self.splits.get("validation")) else {}

    @cached_property
    def test_sets(self) -> dict[str, Problems]:
        if self.test_files:
            files = read_test_files(self.test_files, self.columns, self.formats)
            return {name: Listed(problems[: self.eval_limit]) for name, problems in files.items()}
        sets: dict[str, Problems] = {}
        for name in (name for name in self.splits if self._role(name) == "test"):
            sets |= self._by_group(self.splits[name], f"{name}/" if self.fold is None else "")
        return sets

    def state_dict(self) -> dict[str, Any]:
        return {"fingerprint": self.training.fingerprint if "training" in vars(self) else None}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if self.differs_from(state_dict) and self.trainer and self.trainer.state.fn == "fit":
            say(f"warning: the checkpoint was trained on other problems than those of {self.path}")

    def differs_from(self, state_dict: Mapping[str, Any]) -> bool:
        """Whether a checkpoint's state is known to be of other training or validation problems."""
        return len({self.state_dict().get("fingerprint"), state_dict.get("fingerprint")} - {None}) > 1

    def train_dataloader(self) -> TrainingLoader:
        problems = Garbled(self.training.problems, self.garble) if self.garble else self.training.problems
        loader = TrainingLoader(problems, self.batch_size, self.seed, self._shard, self.length)
        if trainer := self.trainer:
            loader.limit, loader.repeat = trainer.limit_train_batches, bool(vars(trainer)["overfit_batches"])
        return loader

    def val_dataloader(self) -> list[EvaluationLoader]:
        return [EvaluationLoader(s, self.eval_batch_size, self._shard) for s in self.validation_sets.values()]

    def test_dataloader(self) -> list[EvaluationLoader]:
        return [EvaluationLoader(s, self.eval_batch_size, self._shard) for s in self.test_sets.values()]

    def predict_dataloader(self) -> list[EvaluationLoader]:
        return self.test_dataloader()

    @property
    def _folds(self) -> int | None:
        return None if self.fold is None else self.folds

    @property
    def _shard(self) -> Shard:
        return Shard(self.trainer.global_rank, self.trainer.world_size) if self.trainer else Shard()

    def _of_rows(self, rows: list[Row], formats: Sequence[SolutionFormat]) -> Source:
        read = entries(rows, self.columns, self.path, formats)
        return of_entries(read, self._folds, str(self.path), formats, self.answers_only)

    def _role(self, name: str) -> str:
        """Whether a split is for `train`, `validation` or `test`, or is an `extra` for other data's fits."""
        if self.fold is not None and f"fold{self.fold}" not in self.splits:
            raise InputError(f"{self.path} has no fold {self.fold}")
        if self.fold is None or name in ("train", "validation"):
            return name if name in ("train", "validation", "extra") else "test"
        return "test" if name == f"fold{self.fold}" else "train" if name.startswith("fold") else "extra"

    def _learnable(
        self, own: list[datasets.Dataset], extra: list[datasets.Dataset], format: SolutionFormat
    ) -> Problems:
        held_out = problems_of(
            s for name, s in self.splits.items() if self._role(name) in ("validation", "test")
        )
        files = [name for name in self.test_files or () if Path(name).expanduser().exists()]
        held_out += (p for file in read_test_files(files, self.columns, self.formats).values() for p in file)
        rows = stored.in_memory([])
        if own:
            rows = datasets.concatenate_datasets(own)
            rows = without_repeats(rows, held_out, only_verbatim=bool(self.manifest), keep=self._as_given)
        learnable: Problems
        offered: Sized
        if type(format).targets is SolutionFormat.targets and not (extra or self.answers_only):
            # Steps that are their own targets stay on disk, so that millions of problems take no memory.
            learnable, offered = Stored(with_steps(rows), self.train_limit), Stored(rows, self.train_limit)
        else:
            problems = problems_of([rows])
            if self.manifest.get("quality"):  # a public set, whose folds hold near copies of each other
                problems = unseen(problems, held_out)
            if extra:
                for other in self._open(self.held_out):
                    held_out += problems_of(s for n, s in other.splits.items() if n not in ("train", "extra"))
                problems = with_extras(problems, problems_of(extra), held_out, format)
            offered = problems[: self.train_limit]
            learnable = Listed(
                answered(offered, format) if self.answers_only else format.targets(offered, self.canonical)
            )
        if not len(learnable):
            wanted = "an answer" if self.answers_only else f"sound {format.column} that can be learnt"
            hint = "" if self.answers_only or self.source.format else "; for answers alone, see own-answers"
            raise InputError(f"{self.path}: no training problem has {wanted}{hint}")
        say(f"Training on the {len(learnable):,} of {len(offered):,} problems that can be learnt")
        return learnable

    def _open(self, paths: Sequence[str]) -> list[Source]:
        return [
            open_source(Path(p).expanduser(), self.columns, None, self.formats, self.answers_only)
            for p in paths
        ]

    def _by_group(self, split: datasets.Dataset, prefix: str) -> dict[str, Problems]:
        groups = split.with_format("arrow")[:]["group"]
        sets: dict[str, Problems] = {}
        for group in sorted(groups.unique().to_pylist()):
            rows = pc.indices_nonzero(pc.equal(groups, group)).to_pylist()
            sets[prefix + group] = Stored(split.select(rows, keep_in_memory=True), self.eval_limit)
        return sets


def _identities(formats: Sequence[SolutionFormat]) -> list[list[object]]:
    """Equal for formats that read alike. A task or tool that has settings is a dataclass."""
    return [[part if is_dataclass(part) else type(part) for part in (f, f.task, f.tool)] for f in formats]
