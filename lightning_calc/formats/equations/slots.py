"""Equations in which slots, such as N1, stand for the question's numbers."""

import re
from collections.abc import Sequence
from fractions import Fraction

from lightning_calc.formats.constraints import spell
from lightning_calc.symbolic.answers import is_correct
from lightning_calc.symbolic.equations import solve_system
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.text.numbers import extract_numbers

MAX_NUMBERS = 20  # later numbers of a question get no slot
KINDS = "NFM"  # other, a fraction between 0 and 1, minus
ANSWERS = ("x", "y", "z", "w")  # the unknowns that a model offers as its answer
HELPERS = ("a", "b", "c")  # those that it only needs on the way
CONSTANTS = (
    *map(str, range(11)),
    *("12", "16", "24", "36", "52", "60", "90", "100", "180", "360", "365", "1000", "3600", "5280"),
    *("0.01", "0.05", "0.1", "0.25", "0.5", "2.54", "3.14"),
)
SLOT = re.compile(rf"[{KINDS}]([0-9]+)")


def values_of(question: str) -> list[Fraction]:
    return [number.value for number in extract_numbers(question)[:MAX_NUMBERS]]


def slot(index: int, value: Fraction) -> str:
    kind = "M" if value < 0 else "F" if 0 < value < 1 else "N"
    return f"{kind}{index + 1}"


def fill(template: str, values: Sequence[Fraction]) -> str:
    """Puts the values back."""

    def value_of(match: re.Match[str]) -> str:
        if not 1 <= int(match[1]) <= len(values):
            raise CalculatorError("syntax", f"the question has no number {match[1]}")
        return spell(values[int(match[1]) - 1], "")

    return SLOT.sub(value_of, template)


def answer_of(equations: str) -> str | None:
    """Solves the equations and lists the offered unknowns, as in `36; 9`."""
    solutions = ("; ".join(s[name] for name in ANSWERS if name in s) for s in solve_system(equations))
    return " or ".join(dict.fromkeys(solutions)) or None


def gives(template: str, values: Sequence[Fraction], answer: str) -> bool:
    try:
        return is_correct(answer_of(fill(template, values)), answer)
    except CalculatorError:
        return False
