"""Opens a data set: one that `data_gen` stored, a user's own table, or one on the Hugging Face Hub."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import datasets

from lightning_calc.data import stored
from lightning_calc.data.entries import NO_SOLUTION, Columns, Entry, read_deepmind, read_entries
from lightning_calc.data.splitting import split, split_of
from lightning_calc.data.tables import SUFFIXES, is_hub_id
from lightning_calc.errors import InputError
from lightning_calc.formats import SolutionFormat, choose_format
from lightning_calc.reading import read_bytes
from lightning_calc.text.problem import Problem
from lightning_calc.training.processes import say
from lightning_calc.training.selection import answered, problems_of

_FORMAT_SAMPLE = 2000  # problems of each stored split, whose solutions decide the format
_FAULTS_LISTED = 3
_RELEASE_TRAINING = ("train-easy", "train-medium", "train-hard")


class Source(NamedTuple):
    splits: dict[str, datasets.Dataset]
    format: SolutionFormat | None  # of its solutions, if it has any; it is chosen as the source is opened


def open_source(
    path: Path,
    columns: Columns,
    folds: int | None,
    formats: Sequence[SolutionFormat],
    answers_only: bool = False,
) -> Source:
    """`folds` is how many to make, if the data is a table that has none."""
    if stored.is_stored(path) or not (path.exists() or path.suffix.lower() in SUFFIXES or is_hub_id(path)):
        splits = stored.read(path)
        if answers_only:
            splits = {
                name: stored.in_memory(map(_bare, problems_of([rows]))) for name, rows in splits.items()
            }
        return of_splits(splits, formats)
    return of_entries(read_entries(path, columns, formats=formats), folds, path, formats, answers_only)


def of_splits(splits: dict[str, datasets.Dataset], formats: Sequence[SolutionFormat]) -> Source:
    sample = problems_of(s.take(min(len(s), _FORMAT_SAMPLE)) for name, s in splits.items() if may_train(name))
    return Source(splits, choose_format(formats, sample) if any(map(_is_solved, sample)) else None)


def of_entries(
    entries: Sequence[Entry],
    folds: int | None,
    name: object,
    formats: Sequence[SolutionFormat],
    answers_only: bool,
) -> Source:
    if answers_only:
        entries = list(map(_without_solution, entries))
    _warn(_faulty(entries, formats), len(entries), name)
    splits = split(entries, folds, name)
    say(f"{name}: " + ", ".join(f"{len(problems):,} {key}" for key, problems in splits.items()))
    solved = (
        e.format for e in entries if _is_solved(e.problem) and (e.fold or may_train(split_of(e) or "train"))
    )
    return Source({key: stored.in_memory(problems) for key, problems in splits.items()}, next(solved, None))


def may_train(split: str) -> bool:
    return split.startswith(("train", "extra", "fold"))


def training_format(formats: Sequence[SolutionFormat], *found: SolutionFormat | None) -> SolutionFormat:
    """The first that was `found` in the data, which must be one of the model's `formats`."""
    format = next(filter(None, found), formats[0])
    if format not in formats:
        raise InputError(
            f"data with {format.column} cannot use this model's units; try --config own-{format.column}"
        )
    return format


def read_test_files(
    names: Sequence[str], columns: Columns, formats: Sequence[SolutionFormat]
) -> dict[str, list[Problem]]:
    """Every row of each table or DeepMind file. A folder stands for the DeepMind files under it."""
    sets: dict[str, list[Problem]] = {}
    for path in (Path(name).expanduser().absolute() for name in names):
        for file in _text_files(path) or [path]:
            name = f"{file.parent.name}/{file.stem}" if file.suffix == ".txt" else file.stem
            if name in sets:
                raise InputError(f"{file}: another test file is also called {name}")
            if file.suffix == ".txt" and b"\t" not in read_bytes(file).partition(b"\n")[0].strip():
                sets[name] = read_deepmind(file, formats[0].task)
                continue
            entries = read_entries(file, columns, formats=formats)
            _warn([e for e in _faulty(entries, formats) if e.fault != NO_SOLUTION], len(entries), file)
            sets[name] = [entry.problem for entry in entries]
    return sets


def _bare(problem: Problem) -> Problem:
    return replace(problem, steps=[], equations="")


def _without_solution(entry: Entry) -> Entry:
    """A missing or unsound solution is then no fault."""
    is_sound = entry.format and answered([entry.problem], entry.format)
    return replace(entry, problem=_bare(entry.problem), fault=None if is_sound else entry.fault)


def _faulty(entries: Sequence[Entry], formats: Sequence[SolutionFormat]) -> list[Entry]:
    """A solution in a format that the model does not write is only shown, and need not be learnable."""
    return [e for e in entries if e.fault and (e.format in formats or _without_solution(e).fault)]


def _is_solved(problem: Problem) -> bool:
    return bool(problem.steps or problem.equations)


def _text_files(folder: Path) -> list[Path]:
    """DeepMind's release also holds 112 million training questions, which are read only if they are named."""
    found = sorted(folder.rglob("*.txt"))
    return [file for file in found if file.parent == folder or file.parent.name not in _RELEASE_TRAINING]


def _warn(faulty: list[Entry], total: int, path: object) -> None:
    if faulty:
        hint = f" `python -m data_gen check {path}` lists them all." if isinstance(path, Path) else ""
        say(
            f"warning: {len(faulty):,} of {total:,} rows have a fault. They are not trained on, and still "
            f"count in validation and test.{hint}",
            *(f"  {entry.place}: {entry.fault}" for entry in faulty[:_FAULTS_LISTED]),
        )
