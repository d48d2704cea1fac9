"""SVAMP (Patel et al., 2021), with its training set of MAWPS and ASDiv-A problems."""

import csv
import re
from collections.abc import Iterator

from data_gen.download import fetch_json, fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems, printed
from lightning_calc.text.problem import Problem

_VALIDATION_EVERY = 20  # SVAMP has no validation set, so one training problem in 20 is held out


def svamp() -> WordProblems:
    rows = [
        _training_problem(row) for row in csv.DictReader(fetch_text("svamp/mawps-asdiv-a.csv").splitlines())
    ]
    test = [
        Problem(f"{row['Body']} {row['Question']}", printed(row["Answer"]), equations=f"x={row['Equation']}")
        for row in fetch_json("svamp/SVAMP.json")
    ]
    train = [problem for index, problem in enumerate(rows) if index % _VALIDATION_EVERY]
    return WordProblems({"train": train, "validation": rows[::_VALIDATION_EVERY], "test": test})


def _training_problem(row: dict[str, str]) -> Problem:
    numbers = [printed(float(number)) for number in row["Numbers"].split()]

    def with_numbers(text: str) -> str:
        return re.sub(r"number(\d+)", lambda match: numbers[int(match[1])], text)

    expression = _infix(iter(with_numbers(row["Equation"]).split()))
    return Problem(with_numbers(row["Question"]), printed(float(row["Answer"])), equations=f"x={expression}")


def _infix(prefix: Iterator[str]) -> str:
    token = next(prefix)
    return f"({_infix(prefix)}{token}{_infix(prefix)})" if token in "+-*/" else token


SETS = {"svamp": Fetched("SVAMP, with MAWPS and ASDiv-A to train on", svamp)}
