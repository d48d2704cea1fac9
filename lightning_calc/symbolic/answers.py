"""The one answer checker, for metrics and rewards alike.

In an answer, `;` parts the values, `or` parts solutions and `|` parts spellings. Order, braces,
currency signs and units are ignored.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from lightning_calc.symbolic.calculator import MAX_DIGITS

_DIGITS = rf"[0-9]{{1,{MAX_DIGITS}}}"
_DIVISOR = rf"(?=0*[1-9]){_DIGITS}"
_VALUE = re.compile(rf"-?{_DIGITS}(/{_DIVISOR}|\.{_DIGITS}(e[-+]?[0-9]{{1,3}})?)?")
_GOLD = re.compile(
    rf"""[$€£]? \s* (?P<minus>[-−]?) \s* [$€£]?
    (?: (?:(?P<whole>{_DIGITS})\s+)? (?P<fraction>{_DIGITS}/{_DIVISOR})
      | (?=\.?[0-9]) (?P<units>[0-9]{{1,3}}(?:,[0-9]{{3}})+|{_DIGITS})? (?:\.(?P<places>{_DIGITS})?)?
        (?:e(?P<exponent>[-+]?[0-9]{{1,3}}))? )
    (?:\s*[^0-9\s(+*/^=-][^0-9(+*=]*(?:(?<=\^)[23])?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_FLOAT_ERROR = Fraction(1, 10**14)  # data sets print floating-point answers to the last, inexact digit


@dataclass(frozen=True)
class Expected:
    value: Fraction
    tolerance: Fraction  # none for an integer or a fraction; half of a decimal's last digit

    def admits(self, value: Fraction) -> bool:
        return abs(value - self.value) <= self.tolerance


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
    """Every acceptable list of values. Those that are not all numbers are left out."""
    accepted = []
    for option in re.split(r"\||\bor\b", text):
        parts = (part.strip(" {}\t") for part in re.split(r";|,\s", option))
        values = [_expected(part) for part in parts if part]
        if values and None not in values:
            accepted.append([value for value in values if value])
    return accepted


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


def _expected(text: str) -> Expected | None:
    if not (match := _GOLD.fullmatch(text)):
        return None
    sign = -1 if match["minus"] else 1
    if match["fraction"]:
        return Expected(sign * (int(match["whole"] or 0) + Fraction(match["fraction"])), Fraction(0))
    places = match["places"] or ""
    last_digit = Fraction(10) ** (int(match["exponent"] or 0) - len(places))
    value = int((match["units"] or "0").replace(",", "") + places) * last_digit
    return Expected(sign * value, max(last_digit / 2, value * _FLOAT_ERROR) if places else Fraction(0))
