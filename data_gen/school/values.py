"""Draws the numbers of a `let` line. The project's calculator evaluates every expression in it."""

import math
import operator
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random

from lightning_calc.errors import InputError
from lightning_calc.symbolic.answers import decimal_or_fraction
from lightning_calc.symbolic.calculator import evaluate
from lightning_calc.symbolic.parser import parse

_DEFINITION = re.compile(r"([A-Za-z])([$%/.]?)=(.+)")
_RANGE = re.compile(r"(.+?)\.\.([^:]+)(?::(.+))?")
_REQUIREMENT = re.compile(r"(.+?)(<=|>=|!=|<|>)(.+)")
_TESTS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "!=": operator.ne}
_PLACES = {"": 0, "%": 1, "$": 2, ".": 4}  # that a derived value may have
_parse = lru_cache(maxsize=20_000)(parse)


class Unfit(Exception):
    """This draw makes no good problem, so another is needed."""


@dataclass(frozen=True)
class Value:
    number: Fraction  # as the text shows it, so 15 for 15%
    mark: str  # $ for money, % for a percentage, / for a fraction

    @property
    def digits(self) -> str:
        whole, part = divmod(self.number, 1)
        if self.mark == "/":
            return f"{whole} {part}" if whole > 0 and part else str(self.number)
        if self.mark == "$" and part:
            return f"{whole}.{int(part * 100):02}"
        return decimal_or_fraction(self.number) + ("%" if self.mark == "%" else "")

    @property
    def in_text(self) -> str:
        return f"${self.digits}" if self.mark == "$" else self.digits

    @property
    def in_equations(self) -> str:
        digits = self.digits.replace(" ", "+")
        return f"({digits})" if self.number < 0 or "/" in digits else digits


def draw_values(rng: Random, let: str, signed: bool) -> dict[str, Value]:
    values: dict[str, Value] = {}
    known: dict[str, Fraction] = {}

    def value_of(expression: str) -> Fraction:
        return Fraction(evaluate(_parse(expression), known))

    for item in let.split():
        if definition := _DEFINITION.fullmatch(item):
            name, mark, options = definition.groups()
            source = rng.choice(options.split("|"))
            if bounds := _RANGE.fullmatch(source):
                low, high, step = (value_of(part or "1") for part in bounds.groups())
                first, last = math.ceil(low / step), math.floor(high / step)
                require(first <= last)
                number = step * rng.randint(first, last)
            else:
                number = value_of(source)
                if re.search("[A-Za-z]", source):
                    require(mark == "/" or has_places(number, _PLACES[mark]))
                    require(signed or number > 0)
            values[name] = Value(number, mark)
            known[name] = number / 100 if mark == "%" else number
        elif requirement := _REQUIREMENT.fullmatch(item):
            require(_TESTS[requirement[2]](value_of(requirement[1]), value_of(requirement[3])))
        else:
            raise InputError(f"{item[:40]!r} is neither a definition nor a requirement")
    return values


def has_places(number: Fraction, places: int) -> bool:
    return 10**places % number.denominator == 0


def require(condition: object) -> None:
    if not condition:
        raise Unfit
