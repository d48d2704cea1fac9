"""Arithmetic as a pupil writes it, with money, percentages, fractions and units, and its results likewise."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Literal

from lightning_calc.symbolic.arithmetic import MAX_DIGITS, bounded
from lightning_calc.symbolic.calculator import evaluate, unknown_name
from lightning_calc.symbolic.calls.numbers import decimal
from lightning_calc.symbolic.equations import exact_text, solve_system
from lightning_calc.symbolic.errors import NotRational, too_large, unsolved
from lightning_calc.symbolic.parser import parse
from lightning_calc.symbolic.rounding import is_rounded
from lightning_calc.symbolic.tree import Call, Name, Node, Operation, names_in
from lightning_calc.symbolic.units import singular
from lightning_calc.symbolic.worded.measures import DOLLARS, has_measures, measured
from lightning_calc.symbolic.worded.notation import CURRENCY, FRACTION, plain, tidy

ABOUT = "about "

_PERCENTAGES = re.compile(r"(?:[-+( ]*[\d.]+%\)*)+")
_TIMES = re.compile(rf"(?<=[\w%)]) x (?=[-\d.(]|{CURRENCY})")
_MONEY = "#0"
_LARGEST_DENOMINATOR = 1000  # of a fraction that is shown where the calculation had none
_LONGEST_FORMULA = 24

Style = Literal["decimal", "fraction", "percent"]


@dataclass(frozen=True)
class Amount:
    value: Fraction  # to 15 digits, unless it `is_exact`
    style: Style = "decimal"
    currency: str = ""
    unit: str = ""
    formula: str = ""  # of an irrational value, such as 5*sqrt(2)
    is_exact: bool = True
    in_full: bool = False  # whether a long decimal keeps all its digits

    def __str__(self) -> str:
        exact, rounded = (number and self._dressed(number) for number in self.spellings)
        return f"{exact} ≈ {rounded}" if exact and rounded else exact or ABOUT + rounded

    @property
    def shown(self) -> Fraction:
        return self.value * (100 if self.style == "percent" else 1)

    @property
    def spellings(self) -> tuple[str, str]:
        """The number written exactly, where that is short, and rounded, where it has no short decimal."""
        value, text = self.shown, decimal(self.shown)
        if not self.is_exact:
            return self.formula * (len(self.formula) <= _LONGEST_FORMULA), self._rounded()
        if self.style == "fraction":
            return str(value), ""
        digits = len(text.partition(".")[2].lstrip("0"))
        if "/" not in text and (self.in_full or digits <= (4 if self.currency else 7)):
            return self._in_cents(text), ""
        is_short = value.denominator <= _LARGEST_DENOMINATOR and self.style != "percent"
        return str(value) * is_short, self._rounded()

    def _rounded(self) -> str:
        size = abs(self.shown)
        zeros = len(str(size.denominator // size.numerator)) - 1 if 0 < size < 1 else 0
        scale = 10 ** (zeros + (2 if self.currency else 4))
        size = Fraction(math.floor(size * scale + Fraction(1, 2)), scale)
        return self._in_cents(decimal(-size if self.value < 0 else size))

    def _in_cents(self, number: str) -> str:
        return f"{number}0" if self.currency and re.search(r"\.\d$", number) else number

    def _dressed(self, number: str) -> str:
        sign = "-" * (number.startswith("-") and bool(self.currency))
        text = f"{sign}{self.currency}{number.removeprefix(sign)}{'%' * (self.style == 'percent')}"
        return f"{text} {singular(self.unit) if self.unit and number == '1' else self.unit}".strip()


Result = Sequence[str | Amount]  # the pieces of a result's text


def amount(text: str, target: str = "") -> Amount:
    """The value of an expression, in the `target` unit if there is one."""
    text = _TIMES.sub(" * ", tidy(text))
    if target or has_measures(text):
        value, unit = measured(text, target)
        return Amount(value, currency=DOLLARS) if unit == DOLLARS else Amount(value, unit=unit)
    tree = parse(plain(text, _MONEY))
    if names := [name for name in names_in(tree) if name != _MONEY]:
        raise unknown_name(names[0])
    currency, *others = {*re.findall(CURRENCY, text)} if _money_degree(tree) == 1 else [""]
    if others:
        raise unsolved("the currencies differ")
    style: Style = "percent" if _PERCENTAGES.fullmatch(text) else "decimal"
    if re.search(FRACTION, text) and not re.search(rf"\.\d|%|{CURRENCY}", text):
        style = "fraction"
    try:
        return Amount(Fraction(evaluate(tree, {_MONEY: 1})), style, currency)
    except NotRational:
        found = solved(solve_system(f"value={plain(text)}")[0]["value"])
    if found.is_exact:
        return Amount(found.value, style, currency)
    return Amount(found.value, "decimal", currency, formula=exact_text(plain(text)), is_exact=False)


def solved(value: str) -> Amount:
    """A value as the equation solver prints it."""
    if abs(int(value.partition("e")[2][:9] or 0)) > MAX_DIGITS:
        raise too_large(f"{MAX_DIGITS} digits")
    return Amount(Fraction(bounded(Fraction(value))), is_exact=not is_rounded(value))


def to_15_digits(value: Fraction) -> str:
    """A decimal, with no exponent."""
    return decimal(Fraction(Context(prec=15).divide(value.numerator, value.denominator)))


def _money_degree(tree: Node) -> int:
    """1 for a price, and 0 for a price divided by a price. In a sum, one currency sign stands for all."""
    if isinstance(tree, Call):
        return max(map(_money_degree, tree.arguments), default=0) if tree.name != "sqrt" else 0
    if not isinstance(tree, Operation):
        return int(tree == Name(_MONEY))
    degree = _money_degree(tree.first)
    for sign, operand in tree.rest:
        other = _money_degree(operand)
        degree = {"*": degree + other, "/": degree - other, "^": 2 * degree}.get(sign, max(degree, other))
    terms = [tree.first, *(operand for _, operand in tree.rest)] if tree.rest[0][0] in "+-" else []
    if degree == 1 and any(map(_is_percentage, terms)):  # $80 - 25% would be $79.75.
        raise unsolved("a percentage cannot be added to money: multiply, as in $80 * (1 - 25%)")
    return degree


def _is_percentage(tree: Node) -> bool:
    return isinstance(tree, Operation) and tree.rest == (("/", 100),) and not names_in(tree)
