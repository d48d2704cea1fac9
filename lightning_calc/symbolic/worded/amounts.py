"""Arithmetic as a pupil writes it, with money, percentages, fractions and units, and its results likewise."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from lightning_calc.symbolic import units
from lightning_calc.symbolic.arithmetic import apply
from lightning_calc.symbolic.calculator import evaluate
from lightning_calc.symbolic.calls.numbers import decimal
from lightning_calc.symbolic.equations import exact_text, solve_system
from lightning_calc.symbolic.errors import CalculatorError, NotRational
from lightning_calc.symbolic.parser import parse
from lightning_calc.symbolic.rounding import is_rounded
from lightning_calc.symbolic.tree import Call, Name, Node, Operation, names_in

CURRENCY = "[$€£₹¥]"
ABOUT = "about "

_DECIMAL = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+"
_FRACTION = r"(?<![\^/])(?<!\*\*)(?:\d+ )?\d+/\d+(?![\d.^!]|\*\*)"  # Without spaces, it is one number.
_NUMBER = rf"(?<![\w.#])(?:{_FRACTION}|{_DECIMAL})"
_NUMERAL = re.compile(rf"(?P<money>{CURRENCY})?(?P<number>{_NUMBER})(?P<percent>%)?")
_MEASURE = re.compile(rf"(?P<number>{_NUMBER}|\)) ?(?P<unit>{units.UNIT})(?![\w(])")
_COMPOUND = re.compile(r"[\d.]+\*unit\d+(?: (?:and )?[\d.]+\*unit\d+)+")  # 1 h 50 min
_PERCENTAGES = re.compile(r"(?:[-+( ]*[\d.]+%\)*)+")
_MONEY = "money"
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
        if "/" not in text and len(text.partition(".")[2].lstrip("0")) <= (4 if self.currency else 7):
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
        return f"{text} {self.unit}".strip()


Result = Sequence[str | Amount]  # the pieces of a result's text


def plain(text: str) -> str:
    """The same arithmetic for the parser, without currency signs."""
    return _NUMERAL.sub(_operand, _with_products(text))


def amount(text: str, target: str = "") -> Amount:
    """The value of an expression, in the `target` unit if there is one."""
    text, written = _with_unit_names(_with_products(text))
    if written:
        return _measured(parse(plain(text)), written, target)
    if target:
        raise CalculatorError("syntax", "a number lacks its unit")
    tree = parse(_NUMERAL.sub(lambda found: _operand(found, priced=True), text))
    currency = re.findall(CURRENCY, text)[0] if _money_degree(tree) == 1 else ""
    style: Style = "percent" if _PERCENTAGES.fullmatch(text) else "decimal"
    if re.search(_FRACTION, text) and not re.search(rf"\.\d|%|{CURRENCY}", text):
        style = "fraction"
    try:
        return Amount(Fraction(evaluate(tree, {_MONEY: 1})), style, currency)
    except NotRational:
        value = solve_system(f"{_MONEY}={plain(text)}")[0][_MONEY]
        if not is_rounded(value):
            return Amount(Fraction(value), style, currency)
        return Amount(Fraction(value), "decimal", currency, formula=exact_text(plain(text)), is_exact=False)


def _with_products(text: str) -> str:
    return re.sub(r"(?<=[\d%)]) of (?=\S)", " * ", text.strip())


def _operand(found: re.Match[str], priced: bool = False) -> str:
    number = found["number"].replace(",", "")
    number = f"({number})" if "/" in number else number
    if found["percent"]:
        return f"({number}/100)"
    return f"({number}*{_MONEY})" if priced and found["money"] else number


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
    return degree


def _with_unit_names(text: str) -> tuple[str, dict[str, str]]:
    """`2 m + 5 cm` becomes `(2*unit0) + (5*unit1)`. Also returns the unit that each name stands for."""
    written: dict[str, str] = {}

    def named(found: re.Match[str]) -> str:
        if units.unit(found["unit"]) is None:
            return found[0]
        written[name := f"unit{len(written)}"] = found["unit"]
        return f"{found['number']}*{name}"

    text = _MEASURE.sub(named, text)
    text = _COMPOUND.sub(lambda found: "({})".format(re.sub(" (?:and )?", "+", found[0])), text)
    return re.sub(rf"{_NUMBER}\*unit\d+", r"(\g<0>)", text), written


def _measured(tree: Node, written: Mapping[str, str], target: str) -> Amount:
    """Without a target, the result is in the first of the written units that suits it."""
    found = _quantity(tree, {name: units.unit(text) for name, text in written.items()})
    suiting = (text for text in written.values() if found.is_compatible_with(units.unit(text)))
    if target := target or next(suiting, ""):
        return Amount(units.convert(found, target), unit=target)
    found = found.to_reduced_units()
    return Amount(Fraction(found.magnitude), unit=units.symbol(found.units))


def _quantity(tree: Node, known: Mapping[str, Any]) -> Any:
    if isinstance(tree, Name) and tree.text in known:
        return units.quantity(Fraction(1), known[tree.text])
    if not isinstance(tree, Operation) or not names_in(tree):
        return units.quantity(Fraction(evaluate(tree, {})), "")
    found = _quantity(tree.first, known)
    for sign, operand in tree.rest:
        found = _operate(sign, found, _quantity(operand, known))
    return found


def _operate(sign: str, a: Any, b: Any) -> Any:
    """The calculator works out the number, within its limits, and Pint the unit."""
    if sign in "+-" and a.magnitude == 0 and a.unitless:  # as the parser writes a sign
        a = units.quantity(a.magnitude, b.units)
    is_scaled = sign == "*" and a.unitless
    if any(map(units.is_temperature, (a, b))) and not (is_scaled or (sign in "+-" and a.units == b.units)):
        raise CalculatorError("unsolved", "convert a temperature on its own, and then calculate with it")
    if sign in "+-":
        if not a.is_compatible_with(b):
            raise units.mismatch(a.units, b.units)
        return units.quantity(Fraction(apply(sign, a.magnitude, Fraction(b.m_as(a.units)))), a.units)
    if sign == "^" and not (b.unitless and b.magnitude in (2, 3)):
        raise CalculatorError("unsolved", "a measure can only be squared or cubed")
    unit = a.units**b.magnitude if sign == "^" else a.units * b.units if sign == "*" else a.units / b.units
    return units.quantity(Fraction(apply(sign, a.magnitude, b.magnitude)), unit)
