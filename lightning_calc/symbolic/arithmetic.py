"""The operators, in exact fractions. Each operation's size is bounded before it is computed."""

import operator
from collections.abc import Callable
from fractions import Fraction

from lightning_calc.symbolic.errors import NotRational, division_by_zero, too_large

MAX_DIGITS = 1000
LIMIT = 10**MAX_DIGITS

Number = int | Fraction


def apply(sign: str, a: Number, b: Number) -> Number:
    try:
        return bounded(_OPERATIONS[sign](a, b))
    except ZeroDivisionError:
        raise division_by_zero() from None


def bounded(value: Number) -> Number:
    numerator, denominator = value.as_integer_ratio()
    if abs(numerator) >= LIMIT or denominator >= LIMIT:
        raise too_large(f"{MAX_DIGITS} digits")
    return value


def check_power(base: int, exponent: int) -> None:
    """Refuses work whose result is at least `base ** exponent`, if that is plainly past the limit."""
    if (base.bit_length() - 1) * exponent > LIMIT.bit_length():
        raise too_large(f"{MAX_DIGITS} digits")


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        base = Fraction(*(_root(n, exponent.denominator) for n in (base.numerator, base.denominator)))
    check_power(max(abs(base.numerator), base.denominator), abs(exponent.numerator))
    return Fraction(base) ** exponent.numerator


def _root(n: int, degree: int) -> int:
    if n in (0, 1):
        return n
    if n < 0:
        if degree % 2 == 0:
            raise NotRational("an even root of a negative number")
        return -_root(-n, degree)
    if degree < n.bit_length():
        root = 1 << -(-n.bit_length() // degree)
        while (better := ((degree - 1) * root + n // root ** (degree - 1)) // degree) < root:
            root = better  # Newton's method, from above
        if root**degree == n:
            return root
    raise NotRational("the power is not a rational number")


_OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "^": _power,
}
