"""Takes the modules in turn, and keeps the questions of DeepMind's test files out of the data."""

import argparse
import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

from data_gen.mathematics import (
    algebra,
    arithmetic,
    calculus,
    comparison,
    measurement,
    numbers,
    polynomials,
    probability,
)
from data_gen.mathematics.draft import MAX_ANSWER_LENGTH, Draft, Module, Unfit
from data_gen.sets import Generated
from lightning_calc.errors import InputError
from lightning_calc.reading import decode, numbered_lines, read_bytes
from lightning_calc.text.problem import Problem

MODULES: dict[str, Module] = {
    f"{area.__name__.rpartition('.')[2]}__{name}": module
    for area in (algebra, arithmetic, calculus, comparison, measurement, numbers, polynomials, probability)
    for name, module in area.MODULES.items()
}

_NAMES = sorted(MODULES)
_EXCLUDE = {
    "metavar": "FOLDER",
    "help": "holds interpolate/ and extrapolate/, whose questions are dropped; "
    "DATA_SOURCE/mathematics is taken if it exists",
}


@dataclass(frozen=True)
class Mathematics:
    exclude: str = field(default="", metadata=_EXCLUDE)

    @property
    def scope(self) -> dict[str, object]:
        return {"task": "mathematics"}

    def __call__(self, rng: Random, split: str, index: int) -> Problem:
        name, testing = _NAMES[index % len(_NAMES)], split == "interpolation"
        module, excluded = MODULES[name], _test_questions(self.exclude)
        while True:
            size = module.test_size if testing else rng.uniform(*module.sizes)
            draft = Draft(rng, size, rng.randint(*module.definitions), "test" if testing else "train")
            with suppress(Unfit):
                module.ask(draft)
                answer = str(draft.steps[-1].result)
                if len(answer) <= MAX_ANSWER_LENGTH and draft.question not in excluded:
                    return Problem(draft.question, answer, draft.steps, name)


class MathematicsSet(Generated):
    def make(self, args: argparse.Namespace) -> None:
        source = os.environ.get("DATA_SOURCE")
        if not args.exclude and source and (folder := Path(source, "mathematics").expanduser()).is_dir():
            args.exclude = str(folder)
        count = len(_test_questions(args.exclude))
        super().make(args)
        if count:
            print(f"It holds none of the {count:,} test questions in {args.exclude}.")
        else:
            print("It was not compared with DeepMind's test files; --exclude FOLDER drops their questions.")


@cache
def _test_questions(folder: str) -> frozenset[str]:
    if not folder:
        return frozenset()
    files = [
        path
        for split in ("interpolate", "extrapolate")
        for path in Path(folder).expanduser().glob(f"{split}/*.txt")
    ]
    if not files:
        raise InputError(f"{folder}: found no .txt files in interpolate/ or extrapolate/")
    return frozenset(
        line for path in files for _, line in numbered_lines(decode(read_bytes(path), path))[::2]
    )
