"""Arithmetic that keeps decimals, divisibility, rounding, place value and bases."""

import math
import re
import string
from fractions import Fraction

from lightning_calc.symbolic.arithmetic import MAX_DIGITS, Number, apply, bounded
from lightning_calc.symbolic.calculator import calculate
from lightning_calc.symbolic.calls.arguments import Argument, Calls, Text
from lightning_calc.symbolic.calls.polynomials import simplest
from lightning_calc.symbolic.calls.words import ordinal, place_value
from lightning_calc.symbolic.equations import exact_text, with_sympy
from lightning_calc.symbolic.errors import too_large
from lightning_calc.symbolic.functions import call, integer

MAX_FACTORED_DIGITS = 24

_DIGITS = string.digits + string.ascii_lowercase
_ROOTS = {"square": 2, "cube": 3}
_FRACTION = re.compile(r"-?[0-9]+/[0-9]+")


def decimal(value: Number) -> str:
    """Every digit of a decimal that ends. Any other number stays a fraction."""
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator != 1:
        return str(value)
    whole, part = divmod(abs(scaled.numerator), 10**places)
    return f"{'-' * (value < 0)}{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def _written_like(value: Number, *arguments: Argument) -> str:
    """A decimal if one of the arguments is written with one."""
    return decimal(value) if any("." in argument.text for argument in arguments) else str(value)


def _operate(sign: str, a: Argument, b: Argument) -> str:
    return _written_like(apply(sign, a.number, b.number), a, b)


def _value(value: Argument) -> str:
    definition = value.scope.names.get(value.text)
    if definition and ", " in definition.body:  # the several solutions of an equation
        return Text(definition.body)
    result = simplest(value.expression)
    return _written_like(Fraction(result), value) if _FRACTION.fullmatch(result) else result


def _divides(divisor: int, number: int) -> bool:
    return number % divisor == 0 if divisor else number == 0


def _iscomposite(number: Argument) -> bool:
    return (n := number.number).denominator == 1 and n > 1 and not call("isprime", [n])


def _primefactors(number: Argument) -> Text:
    if (n := number.integer) < 2:
        raise number.fault("an integer above 1")
    if n >= 10**MAX_FACTORED_DIGITS:
        raise too_large(f"{MAX_FACTORED_DIGITS} digits for primefactors")
    return Text(with_sympy("primefactors", str(n)))


def _lcd(first: Argument, *rest: Argument) -> Number:
    return call("lcm", [each.number.denominator for each in (first, *rest)])


def _digit(position: Argument, number: Argument) -> int:
    if not (unit := place_value(position.text)):
        raise position.fault("a place such as units, ten thousands or tenths")
    return math.floor(abs(number.number) / unit) % 10


def _rounded(expression: str, step: Number = 1) -> str:
    """The calculator rounds, so the expression may be irrational."""
    return decimal(apply("*", Fraction(exact_text(f"round(({expression})/({step}))")), step))


def _nearest(value: Argument, step: Argument | None = None) -> str:
    return _rounded(value.expression, step.number if step else 1)


def _places(value: Argument, count: Argument) -> str:
    return _rounded(value.expression, Fraction(1, 10 ** count.within(0, MAX_DIGITS // 2)))


def _nearestroot(degree: Argument, value: Argument) -> str:
    n = _ROOTS.get(degree.text) or ordinal(degree.text) or degree.within(1, MAX_DIGITS)
    return _rounded(f"({value.expression})^(1/{n})")


def _rebase(value: Argument, source: Argument, target: Argument) -> Text:
    """The value may be a sum, product or quotient of integers in the base `source`."""
    old, new, text = source.within(2, len(_DIGITS)), target.within(2, len(_DIGITS)), value.text.lower()
    if not set(text) <= {*_DIGITS[:old], *"+-*/() "}:
        raise value.fault(f"digits of base {old}")
    in_ten = re.sub(r"\w+", lambda digits: str(bounded(int(digits[0], old))), text)
    rest = abs(n := integer(calculate(in_ten), "digits"))
    digits = ""
    while rest or not digits:
        rest, last = divmod(rest, new)
        digits = _DIGITS[last] + digits
    return Text("-" * (n < 0) + digits)


CALLS: Calls = {
    "value": _value,
    "add": lambda a, b: _operate("+", a, b),
    "subtract": lambda a, b: _operate("-", a, b),
    "deduct": lambda a, b: _operate("-", b, a),
    "distance": lambda a, b: _operate("-", a, b).removeprefix("-"),
    "multiply": lambda a, b: _operate("*", a, b),
    "divide": lambda a, b: _operate("/", a, b),
    "divides": lambda divisor, number: _divides(divisor.integer, number.integer),
    "ismultiple": lambda number, divisor: _divides(divisor.integer, number.integer),
    "iseven": lambda number: _divides(2, number.integer),
    "iscomposite": _iscomposite,
    "primefactors": _primefactors,
    "lcd": _lcd,
    "digit": _digit,
    "nearest": _nearest,
    "places": _places,
    "nearestroot": _nearestroot,
    "nearestpower": lambda value, exponent: _rounded(f"({value.expression})^({exponent.number})"),
    "inbase": lambda base, value: _rebase(value, base, base),
    "rebase": _rebase,
}
