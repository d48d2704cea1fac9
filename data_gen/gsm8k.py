"""GSM8K (Cobbe et al., 2021): solutions in prose, with marks around the calculations."""

from data_gen.download import fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from lightning_calc.data.entries import Columns, entries
from lightning_calc.data.tables import parse_table
from lightning_calc.text.problem import Problem

_VALIDATION_EVERY = 25  # GSM8K has no validation set, so one training problem in 25 is held out


def gsm8k() -> WordProblems:
    problems = _read("gsm8k/train.jsonl")
    train = [problem for index, problem in enumerate(problems) if index % _VALIDATION_EVERY]
    return WordProblems(
        {"train": train, "validation": problems[::_VALIDATION_EVERY], "test": _read("gsm8k/test.jsonl")}
    )


def _read(name: str) -> list[Problem]:
    rows = parse_table(fetch_text(name).encode(), name, "question") or []
    return [entry.problem for entry in entries(rows, Columns(), name)]


SETS = {"gsm8k": Fetched("GSM8K, with steps in prose", gsm8k)}
