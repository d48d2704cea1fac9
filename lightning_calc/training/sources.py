"""Opens a data set: one that `data_gen` stored, or a user's own table."""

from collections.abc import Sequence
from pathlib import Path

import datasets

from lightning_calc.data import stored
from lightning_calc.data.entries import Columns, Entry, read_entries
from lightning_calc.data.readers import read_deepmind
from lightning_calc.data.splitting import split
from lightning_calc.data.tables import SUFFIXES
from lightning_calc.data.worked import NO_SOLUTION
from lightning_calc.errors import InputError
from lightning_calc.text.problem import Problem
from lightning_calc.training.processes import say

_SHOWN = 3  # rows with a fault


def open_splits(path: Path, columns: Columns, folds: int | None) -> dict[str, datasets.Dataset]:
    """`folds` is how many to make, if the data is a table that has none."""
    if stored.is_stored(path) or not (path.exists() or path.suffix.lower() in SUFFIXES):
        return stored.read(path)
    entries = read_entries(path, columns)
    _warn([entry for entry in entries if entry.fault], len(entries), path)
    splits = split(entries, folds, path)
    say(f"{path}: " + ", ".join(f"{len(problems):,} {name}" for name, problems in splits.items()))
    return {name: stored.in_memory(problems) for name, problems in splits.items()}


def read_test_files(names: Sequence[str], columns: Columns) -> dict[str, list[Problem]]:
    """Every row of each table or DeepMind file. A folder stands for the DeepMind files under it."""
    sets: dict[str, list[Problem]] = {}
    for path in (Path(name).expanduser().absolute() for name in names):
        for file in sorted(path.rglob("*.txt")) or [path]:
            name = f"{file.parent.name}/{file.stem}" if file.suffix == ".txt" else file.stem
            if name in sets:
                raise InputError(f"{file}: another test file is also called {name}")
            if file.suffix == ".txt":
                sets[name] = read_deepmind(file)
                continue
            entries = read_entries(file, columns)
            _warn([entry for entry in entries if entry.fault not in (None, NO_SOLUTION)], len(entries), file)
            sets[name] = [entry.problem for entry in entries]
    return sets


def _warn(faulty: list[Entry], total: int, path: Path) -> None:
    if faulty:
        say(
            f"warning: {len(faulty):,} of {total:,} rows have a fault. They are not trained on, and still "
            f"count in validation and test. `python -m data_gen check {path}` lists them all.",
            *(f"  {entry.place}: {entry.fault}" for entry in faulty[:_SHOWN]),
        )
