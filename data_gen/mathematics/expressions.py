"""Draws arithmetic with a given value, and brackets it as the data set does."""

import math
from fractions import Fraction
from typing import NamedTuple

from data_gen.mathematics.draft import Draft
from lightning_calc.symbolic.arithmetic import Number

# For each operator, the operators whose results it brackets on its left and on its right.
_BRACKETS = {
    "+": ("-", "-"),
    "-": ("", "+-"),
    "*": ("+-", "+-"),
    "/": ("+-*/", "+-*/"),
    "^": ("+-*/^", "+-*/^"),
}
_SPELLINGS = {"+": " + ", "-": " - ", "*": "*", "/": "/", "^": "**"}


class Expression(NamedTuple):
    text: str
    last: str = "atom"  # the operator that is applied last


def constant(value: Number) -> Expression:
    text = str(value)
    return Expression(text) if text.isdigit() else Expression(text, "*")


def combine(left: Expression, sign: str, right: Expression) -> Expression:
    on_left, on_right = _BRACKETS[sign]
    a = f"({left.text})" if left.last in on_left else left.text
    b = f"({right.text})" if right.last in on_right else right.text
    return Expression(a + _SPELLINGS[sign] + b, sign)


def either_order(d: Draft, a: Expression, sign: str, b: Expression) -> Expression:
    return combine(a, sign, b) if d.coin() else combine(b, sign, a)


def arithmetic(d: Draft, value: Number, size: float, signs: str) -> str:
    """Three or more operations on integers."""
    count = d.between(3, 3 + int(size / 2))
    return _operations(d, value, count, size / count + 0.15, signs).text


def _operations(d: Draft, value: Number, count: int, size: float, signs: str) -> Expression:
    if not count:
        return constant(value)
    if count == 1 and value.denominator > 1:
        factor = d.nonzero(size)
        return combine(constant(value.numerator * factor), "/", constant(value.denominator * factor))
    sign = d.rng.choice(signs)
    left, right = _operands(d, value, sign, count, size * 2 * d.rng.random(), "/" in signs)
    # An operand that is a fraction needs an operation of its own.
    on_left = d.between(left.denominator > 1, count - 1 - (right.denominator > 1))
    return combine(
        _operations(d, left, on_left, size, signs),
        sign,
        _operations(d, right, count - 1 - on_left, size, signs),
    )


def _operands(
    d: Draft, value: Number, sign: str, count: int, size: float, fractions: bool
) -> tuple[Number, Number]:
    """Two numbers that `sign` turns into the value. Fewer than `count` of them are fractions."""
    x = d.fraction(size) if fractions and count > 2 and d.coin() else d.nonzero(size)
    if sign in "+-":
        x = x if d.coin(0.9) else 0
        if sign == "-":
            return (value + x, x) if d.coin() else (x, x - value)
        return (x, value - x) if d.coin() else (value - x, x)
    if sign == "/":
        return (x, Fraction(x, value)) if value and count > 1 and d.coin() else (value * x, x)
    if count == 1:
        x = math.gcd(value.numerator, x.numerator) * (1 if x > 0 else -1)
    return (x, Fraction(value, x)) if d.coin() else (Fraction(value, x), x)
