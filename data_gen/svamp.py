"""SVAMP (Patel et al., 2021), with its training set of MAWPS and ASDiv-A problems."""

from collections.abc import Mapping
from typing import Any

from data_gen.download import fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems, printed
from lightning_calc.data.layouts import whole_question, with_numbers
from lightning_calc.data.tables import parse_table
from lightning_calc.formats.equations.notation import as_equations
from lightning_calc.text.problem import Problem

_VALIDATION_EVERY = 20  # SVAMP has no validation set, so one training problem in 20 is held out
_MAWPS = 1921


def svamp() -> WordProblems:
    rows, test = _read("svamp/mawps-asdiv-a.csv"), _read("svamp/SVAMP.json")
    train = [problem for index, problem in enumerate(rows) if index % _VALIDATION_EVERY]
    return WordProblems({"train": train, "validation": rows[::_VALIDATION_EVERY], "test": test})


def mawps() -> list[Problem]:
    """The training problems that come from MAWPS. Those of ASDiv-A, which follow, are not for commerce."""
    return [
        p for index, p in enumerate(_read("svamp/mawps-asdiv-a.csv")[:_MAWPS]) if index % _VALIDATION_EVERY
    ]


def _read(name: str) -> list[Problem]:
    return [_problem(row.cells) for row in parse_table(fetch_text(name).encode(), name, "question") or []]


def _problem(cells: Mapping[str, Any]) -> Problem:
    """Equations that do not give the answer are kept, so that the report on the set counts them."""
    cells = {**cells, "numbers": [printed(float(number)) for number in cells.get("numbers", "").split()]}
    equations = as_equations(with_numbers(cells["equation"], cells))
    return Problem(whole_question(cells, "question"), printed(float(cells["answer"])), equations=equations)


SETS = {"svamp": Fetched("SVAMP, with MAWPS and ASDiv-A to train on", svamp)}
