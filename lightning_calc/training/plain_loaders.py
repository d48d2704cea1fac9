"""Lets a trainer take plain `DataLoader`s, of problems or of a table's rows, in place of `ProblemData`."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice
from typing import Any

import pytorch_lightning as pl
from torch import Tensor
from torch.utils.data._utils.collate import default_collate_fn_map

from lightning_calc.data.entries import Columns, entries
from lightning_calc.data.tables import records_as_rows
from lightning_calc.errors import InputError
from lightning_calc.formats import SolutionFormat, choose_format
from lightning_calc.model.batch import Batch
from lightning_calc.text.problem import Problem
from lightning_calc.training.sources import training_format

# This is the way that `default_collate` documents for teaching it a new type.
default_collate_fn_map[Problem] = lambda problems, collate_fn_map: Batch(problems)


def as_problems(batch: Any, formats: Sequence[SolutionFormat]) -> list[Problem]:
    if isinstance(batch, Mapping):  # `default_collate` makes a column of each field
        columns = [column.tolist() if isinstance(column, Tensor) else column for column in batch.values()]
        if any(column and isinstance(column[0], list | tuple) for column in columns):
            raise InputError("a DataLoader of rows that hold lists needs collate_fn=list")
        batch = [dict(zip(batch, cells, strict=True)) for cells in zip(*columns, strict=True)]
    if all(isinstance(item, Problem) for item in batch):
        return list(batch)
    if not all(isinstance(item, dict) for item in batch):
        raise InputError("a DataLoader must yield `Problem`s, or rows with a question and an answer")
    return [
        entry.problem for entry in entries(records_as_rows(batch, "a batch"), Columns(), "a batch", formats)
    ]


def sample_of(
    trainer: pl.Trainer, formats: Sequence[SolutionFormat], size: int
) -> tuple[SolutionFormat, list[Problem]]:
    """The training loader's format, and its first `size` problems with their targets."""
    loader: Any = trainer.fit_loop._data_source.dataloader()  # `trainer.train_dataloader` is not set yet
    problems = list(islice(chain.from_iterable(as_problems(batch, formats) for batch in loader), size))
    format = training_format(formats, choose_format(formats, problems))
    if not (learnable := format.targets(problems)):
        raise InputError("no training problem has sound steps or equations")
    return format, learnable
