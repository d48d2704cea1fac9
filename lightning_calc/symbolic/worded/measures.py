"""Arithmetic on measures, such as `2.5 m - 80 cm` and `1 h 50 min`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lightning_calc.symbolic import units
from lightning_calc.symbolic.arithmetic import apply
from lightning_calc.symbolic.calculator import calculate, evaluate
from lightning_calc.symbolic.errors import CalculatorError, NotRational, too_large, unsolved
from lightning_calc.symbolic.parser import parse
from lightning_calc.symbolic.tree import Name, Node, Operation, names_in
from lightning_calc.symbolic.worded.notation import CURRENCY, NUMBER, plain

DOLLARS = "$"
MAX_POWER = 6  # of a unit

_MEASURE = re.compile(
    rf"\$(?P<price>{NUMBER})(?: dollars?\b)?"
    rf"|(?P<number>{NUMBER}|(?<![\w)])\([-+*/^\d., ]+\)) ?(?P<unit>{units.UNIT})(?![\w(^])"
)
_COMPOUND = re.compile(r"#\d+(?: (?:and )?#\d+)+")  # 1 h 50 min

_Measure = tuple[Fraction, Any]  # a number and Pint's unit


def has_measures(text: str) -> bool:
    return any(found["unit"] and unit_of(found["unit"]) is not None for found in _MEASURE.finditer(text))


def unit_of(spelling: str) -> Any:
    return units.unit("dollars" if spelling == DOLLARS else spelling)


def converted(value: Fraction, source: str, target: str) -> Fraction:
    """Either spelling may be empty, for a plain number."""
    return value if source == target else units.convert(value, _known(source), _known(target))


def measured(text: str, target: str) -> tuple[Fraction, str]:
    """The number and its unit: the `target`, or else the first unit in the text that suits the result."""
    if re.search(CURRENCY, text.replace(DOLLARS, "")):
        raise unsolved("of the currencies, only dollars and cents can stand beside units")
    try:
        text, written = _with_names(text)
        value, unit = _measure(
            parse(plain(text)), {name: (n, unit_of(u)) for name, (n, u) in written.items()}
        )
    except NotRational:
        raise unsolved("leave the units out of a calculation that is not rational") from None
    suiting = (own for _, own in written.values() if unit_of(own).dimensionality == unit.dimensionality)
    if not (target := target or next(suiting, "")):
        return units.convert(value, unit, units.reduced(unit)), units.symbol(units.reduced(unit))
    if units.is_temperature(unit) and len(written) > 1 and unit != _known(target):
        raise unsolved("a difference of temperatures does not convert as a temperature does")
    return units.convert(value, unit, _known(target)), target


def _known(spelling: str) -> Any:
    if (unit := unit_of(spelling) if spelling else "") is None:
        raise CalculatorError("syntax", f"unknown unit {spelling[:30]!r}")
    return unit


def _with_names(text: str) -> tuple[str, dict[str, tuple[Fraction, str]]]:
    """`2 m + 5 cm` becomes `#0 + #1`. Also returns the number and the unit that each name stands for."""
    written: dict[str, tuple[Fraction, str]] = {}

    def named(found: re.Match[str]) -> str:
        if unit_of(unit := found["unit"] or DOLLARS) is None:
            return found[0]
        written[name := f"#{len(written)}"] = calculate(plain(found["price"] or found["number"])), unit
        return name

    text = _MEASURE.sub(named, text)
    return _COMPOUND.sub(lambda found: "({})".format(re.sub(" (?:and )?", "+", found[0])), text), written


def _measure(tree: Node, known: Mapping[str, _Measure]) -> _Measure:
    if isinstance(tree, Name) and tree.text in known:
        return known[tree.text]
    if known.keys().isdisjoint(names_in(tree)):
        return Fraction(evaluate(tree, {})), units.quantity(1).units
    if not isinstance(tree, Operation):
        raise unsolved("a function takes numbers without units")
    found = _measure(tree.first, known)
    for sign, operand in tree.rest:
        found = _operate(sign, found, _measure(operand, known))
    return found


def _operate(sign: str, left: _Measure, right: _Measure) -> _Measure:
    """The calculator works out the number, within its limits, and Pint the unit."""
    (a, unit), (b, other) = left, right
    if sign in "+-" and a == 0 and unit.dimensionless:  # as the parser writes a sign
        unit = other
    if any(map(units.is_temperature, (unit, other))) and not (sign in "+-" and unit == other):
        raise unsolved("convert a temperature on its own, and then calculate with it")
    if sign in "+-":
        b = units.convert(b, other, unit)
    elif sign == "^":
        if units.powers(other) or b not in (2, 3):
            raise unsolved("a measure can only be squared or cubed")
        unit **= int(b)
    else:
        unit = unit * other if sign == "*" else unit / other
    if any(abs(power) > MAX_POWER for power in units.powers(unit).values()):
        raise too_large(f"{MAX_POWER} as the power of a unit")
    return Fraction(apply(sign, a, b)), unit
