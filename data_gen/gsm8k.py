"""GSM8K (Cobbe et al., 2021): solutions in prose, with marks around the calculations."""

import re

from data_gen.download import fetch_json, fetch_text
from data_gen.sets import Fetched
from data_gen.word_problems import WordProblems
from lightning_calc.data.entries import Columns, entries
from lightning_calc.data.repeats import text_key
from lightning_calc.data.tables import parse_table
from lightning_calc.formats.equations.slots import answer_of
from lightning_calc.symbolic.answers import is_correct
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import check_size, parse
from lightning_calc.symbolic.tree import Operation, names_in
from lightning_calc.text.problem import Problem

_VALIDATION_EVERY = 25  # GSM8K has no validation set, so one training problem in 25 is held out


def gsm8k() -> WordProblems:
    problems = _read("gsm8k/train.jsonl")
    train = [problem for index, problem in enumerate(problems) if index % _VALIDATION_EVERY]
    return WordProblems(
        {"train": train, "validation": problems[::_VALIDATION_EVERY], "test": _read("gsm8k/test.jsonl")}
    )


def gsm8k_programs() -> WordProblems:
    """The same splits, with the programs of Jie et al. (2023) as equations where they give the answer."""
    programs = {text_key(row["question"]): row["answer_cot"] for row in fetch_json("gsm8k/programs.json")}

    def solved(problem: Problem) -> Problem:
        equations = as_equation(programs.get(text_key(problem.question), ""), problem.answer)
        return Problem(problem.question, problem.answer, equations=equations)

    return WordProblems({name: list(map(solved, split)) for name, split in gsm8k().splits.items()})


def as_equation(program: str, answer: str) -> str:
    """The assignments as one expression, such as `x=(80-22)/2`, or nothing unless that gives the answer."""
    known: dict[str, str] = {}
    expression = ""
    try:
        for assignment in filter(None, re.split(r"[;\n]", program.replace(" ", ""))):
            name, _, text = assignment.partition("=")
            check_size(expression := re.sub(r"v\d+", lambda found: _inlined(found, known), text))
            if names_in(parse(expression)):
                return ""
            known[name] = expression
        return f"x={expression}" if is_correct(answer_of(f"x={expression}"), answer) else ""
    except CalculatorError:
        return ""


def _inlined(name: re.Match[str], known: dict[str, str]) -> str:
    """A variable's expression, in brackets only where the signs around it bind more tightly."""
    text = known.get(name[0], name[0])
    before, after = name.string[: name.start()][-1:], name.string[name.end() :][:1]
    sign = tree.rest[0][0] if isinstance(tree := parse(text), Operation) else None
    left, right = ("-*/^", "*/^") if sign in ("+", "-") else ("/^", "^")
    return f"({text})" if sign and (before in [*left] or after in [*right]) else text


def _read(name: str) -> list[Problem]:
    rows = parse_table(fetch_text(name).encode(), name, "question") or []
    return [entry.problem for entry in entries(rows, Columns(), name)]


SETS = {
    "gsm8k": Fetched("GSM8K, with steps in prose", gsm8k),
    "gsm8k-programs": Fetched("GSM8K, with an equation for each training problem", gsm8k_programs),
}
