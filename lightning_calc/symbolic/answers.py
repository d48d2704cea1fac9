"""The one answer checker, for metrics and rewards alike.

In an answer, `;` parts the values, `or` parts solutions and `|` parts spellings. Order, braces,
currency signs and units are ignored.
"""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from lightning_calc.symbolic.arithmetic import MAX_DIGITS
from lightning_calc.symbolic.gold import NAME, Expected, readings, without_markup
from lightning_calc.text.numbers.context import MEASURE

_DIGITS = rf"[0-9]{{1,{MAX_DIGITS}}}"
_DIVISOR = rf"(?=0*[1-9]){_DIGITS}"
_VALUE = re.compile(rf"-?{_DIGITS}(/{_DIVISOR}|\.{_DIGITS}(e[-+]?[0-9]{{1,3}})?)?")
_MAX_GOLD_LENGTH = 4 * MAX_DIGITS
_NEXT_VALUE = re.compile(rf"[;；，]|,\s+(?:and\s)?|(?:,|\sand\s)\s*(?={NAME})")
# These part values only in a text that is not one value, as 1,200 and "6 and a half" are.
_WEAK_SEPARATORS = (re.compile(r"\s(?:and|&)\s"), re.compile(r",(?!0\d)"))
_UNIT = re.compile(rf"(?<![a-z])(?:{MEASURE}|cents?\b|pence\b|mins?\b|h(?:rs?)?\b|m\b|g\b)", re.IGNORECASE)


def parse_value(text: str) -> Fraction | None:
    """An integer, a fraction or a decimal; otherwise None."""
    return Fraction(text) if _VALUE.fullmatch(text := text.strip()) else None


def decimal_or_fraction(value: Fraction) -> str:
    """A decimal, if one of up to eight places is exact."""
    if value.denominator > 1 and 10**8 % value.denominator == 0:
        return f"{Decimal(f'{value * 10**8}e-8'):f}".rstrip("0")
    return str(value)


def parse_answer(text: str) -> list[list[Fraction]]:
    """The solutions in a model's answer. One that holds anything but numbers is left empty."""
    solutions = ([parse_value(value) for value in solution.split(";")] for solution in text.split(" or "))
    return [[] if None in values else [v for v in values if v is not None] for values in solutions]


@lru_cache(maxsize=50_000)
def parse_gold(text: str) -> list[list[Expected]]:
    """Every acceptable list of values; none unless each solution has a spelling that can be read whole."""
    if len(text) > _MAX_GOLD_LENGTH or re.fullmatch(r"\s*\|.*\|\s*", text):  # |-3| is not -3.
        return []
    solutions = [
        [values for spelling in solution.split("|") for values in _spelled(spelling)]
        for solution in re.split(r"\bor\b", without_markup(text))
        if solution.strip(" ;")
    ]
    return [values for solution in solutions for values in solution] if all(solutions) else []


def is_correct(predicted: str | None, gold: str) -> bool:
    """Each predicted solution must hold a gold solution's values and no others, so guessing more loses."""
    return predicted is not None and all(
        any(len(values) == len(expected) and assign(expected, values) for expected in parse_gold(gold))
        for values in parse_answer(predicted)
    )


def assign(expected: list[Expected], values: list[Fraction]) -> set[int] | None:
    """The indices of distinct `values` that match all of `expected`, if there are any."""
    free = sorted(range(len(values)), key=values.__getitem__)
    # Intervals by their upper end, each taking the least value in it: this finds a matching if one exists.
    for wanted in sorted(expected, key=lambda e: e.value + e.tolerance):
        found = next((index for index in free if wanted.admits(values[index])), None)
        if found is None:
            return None
        free.remove(found)
    return set(range(len(values))) - set(free)


def _spelled(text: str) -> list[list[Expected]]:
    """One list of values, or two if there are percentages: as shares, and as points."""
    parts = (part.strip(" {}\t") for part in _NEXT_VALUE.split(text))
    values = [value for part in parts if part for value in _values(part, _WEAK_SEPARATORS)]
    if not values or not all(values):
        return []
    shares, points = [value[0] for value in values], [value[-1] for value in values]
    return [shares] if shares == points else [shares, points]


def _values(text: str, separators: tuple[re.Pattern[str], ...]) -> list[list[Expected]]:
    """The readings of each value. "3 hours and 20 minutes" is one amount, and is not read."""
    units = {unit.lower().removesuffix("s") for unit in _UNIT.findall(text)}
    if (whole := readings(text)) or not separators or len(units) > 1:
        return [whole]
    return [value for part in separators[0].split(text) for value in _values(part, separators[1:])]
