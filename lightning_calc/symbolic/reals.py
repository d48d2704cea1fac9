"""Real numbers as SymPy expressions. Interval arithmetic finds their digits, sign and rationality."""

import math
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from mpmath import iv, libmp, mp  # type: ignore[import-untyped]

from lightning_calc.symbolic.arithmetic import LIMIT, MAX_DIGITS, bounded
from lightning_calc.symbolic.errors import too_large

_DIGITS = 15
_FIRST_BITS = 200
_MAX_BITS = 200_000


class _RealFunction(sympy.Function):
    is_real = True

    def _eval_evalf(self, prec: int) -> Any:
        return None if self.free_symbols else sympy.Float(_approximation(self, prec + 20), precision=prec)


class RealRoot(_RealFunction):
    """RealRoot(a, n) is the real n-th root of a. SymPy's own root of a negative number is complex."""

    def _sympystr(self, printer: Any) -> str:
        return "(({})**(1/{}))".format(*map(printer.doprint, self.args))


class Root(_RealFunction):
    """Root(low, high, *coefficients) is the one root, a simple one, of a polynomial in that interval.

    SymPy's CRootOf takes only rational coefficients, and stops refining a tiny root too early.
    """


class SparseRoot(_RealFunction):
    """SparseRoot(near, c1, n1, c2, n2, ...) is the simple root of c1*t^n1 + c2*t^n2 + ... next to `near`."""


def rational(value: int | Fraction) -> Any:
    return sympy.Rational(*value.as_integer_ratio())


def fraction(number: Any) -> Fraction:
    return Fraction(number.p, number.q)


def simplest(number: Any) -> Any:
    """A rational number as one, however it was written, as in (1+sqrt(2))*(1-sqrt(2))."""
    if number.is_Rational or number.free_symbols:
        return number
    value, exact = _estimate_and_exactness(number)
    return rational(bounded(value)) if exact else number


def estimate(number: Any) -> Fraction:
    """A fraction with the number's sign, floor and first 30 digits."""
    return fraction(number) if number.is_Rational else _estimate_and_exactness(number)[0]


def as_text(number: Any) -> str:
    if number.is_Rational:
        return str(bounded(fraction(number)))
    rounded = Context(prec=_DIGITS).divide(*estimate(number).as_integer_ratio())  # A float would round twice.
    text = str(sympy.Float(rounded, _DIGITS))
    return f"{rounded:.{_DIGITS - 1}e}" if text.endswith(".") else text


@lru_cache(maxsize=4096)
def _estimate_and_exactness(number: Any) -> tuple[Fraction, bool]:
    """An estimate, and whether it is exact. Numbers that agree to over 1,000 places count as equal."""
    size = max((max(abs(r.p), r.q).bit_length() for r in number.atoms(sympy.Rational)), default=0)
    bits = _FIRST_BITS + 4 * size
    for places in (bits, 2 * bits + LIMIT.bit_length()):
        low, high = _bounds(number, places)
        middle = (low + high) / 2
        guess = middle.limit_denominator(1 << bits // 3)
        if not low <= guess <= high and (high - low) * 2**100 < abs(middle):
            return middle, False
    return guess, True


def _approximation(number: Any, bits: int) -> Any:
    """A rational number that agrees with a nonzero one to that many bits."""
    if number.is_Rational:
        return number
    numerator, denominator = estimate(number).as_integer_ratio()
    leading_zeros = max(0, denominator.bit_length() - numerator.bit_length())
    return rational(_bounds(number, bits + leading_zeros)[0])


def _bounds(number: Any, places: int) -> tuple[Fraction, Fraction]:
    """Bounds that differ by less than 2**-places."""
    bits = 1 << (places + 50).bit_length()  # Powers of two let a refined root serve many questions.
    while bits < _MAX_BITS:
        interval = _interval(number, bits)
        if abs(interval).a > LIMIT or (0 not in interval and abs(interval).b * LIMIT < 1):
            break
        if interval.delta * 2**places < 1:
            low, high = (Fraction(*libmp.to_rational(end)) for end in interval._mpi_)
            return low, high
        bits *= 2
    raise too_large(f"{MAX_DIGITS} digits")


@lru_cache(maxsize=4096)
def _interval(number: Any, bits: int) -> Any:
    if isinstance(number, Root):
        low, high, *coefficients = (fraction(_approximation(part, 2 * bits)) for part in number.args)
        number = rational(_refine(coefficients, low, high, bits))
        return _interval(number, bits) * _rounding_error(bits)
    if isinstance(number, SparseRoot):
        return _interval(_newton(*number.args, bits=2 * bits), bits) * _rounding_error(bits)
    if number.is_Add or number.is_Mul or number.is_Pow or isinstance(number, RealRoot):
        parts = [_interval(part, bits) for part in number.args]
        iv.prec = bits
        if number.is_Add or number.is_Mul:
            return sum(parts) if number.is_Add else math.prod(parts)
        if number.is_Pow and number.exp.is_Integer:
            return parts[0] ** int(number.exp)
        if number.is_Pow and number.exp.is_Rational and number.exp.q == 2:
            return iv.sqrt(abs(parts[0])) ** number.exp.p
        size = iv.exp(iv.log(abs(parts[0])) * (parts[1] if number.is_Pow else 1 / parts[1]))
        return -size if parts[0].b < 0 else size
    if not number.is_Rational:  # pi, or a logarithm from SymPy's solver
        return _interval(sympy.Rational(number.evalf(bits // 3)), bits) * _rounding_error(bits)
    iv.prec = bits
    return iv.mpf(number.p) / number.q


def _rounding_error(bits: int) -> Any:
    iv.prec = bits
    return 1 + iv.mpf([-4, 4]) / 2**bits


def _newton(near: Any, *parts: Any, bits: int) -> Any:
    with mp.workprec(bits):
        terms = [
            (mp.convert(_approximation(c, bits)), int(n))
            for c, n in zip(parts[::2], parts[1::2], strict=True)
        ]
        root = mp.convert(near)
        for _ in range(bits.bit_length()):
            root -= sum(c * root**n for c, n in terms) / sum(c * n * root ** (n - 1) for c, n in terms)
        return sympy.Rational(*libmp.to_rational(root._mpf_))


def _refine(coefficients: list[Fraction], low: Fraction, high: Fraction, bits: int) -> Fraction:
    """Abbott's quadratic interval refinement: the secant's guess where signs confirm it, else bisection."""
    scale = math.lcm(*(c.denominator for c in coefficients))
    integers = [int(c * scale) for c in coefficients]

    def value_at(numerator: int, denominator: int) -> int:
        total, power = 0, 1
        for c in integers:
            total, power = total * numerator + c * power, power * denominator
        return total

    unit = low.denominator * high.denominator  # The interval is from a/unit to b/unit.
    a, b, gain = int(low * unit), int(high * unit), 2
    while (missing := bits + 1 + (b - a).bit_length() - min(abs(a), abs(b)).bit_length()) > 0 and a < b:
        left, right, gain = value_at(a, unit), value_at(b, unit), min(gain, missing + 2)
        guess = (a << gain) + (b - a) * ((left << gain) // (left - right))
        near = max(guess - (b - a), a << gain), min(guess + 2 * (b - a), b << gain)
        if gain > 1 and (value_at(near[0], unit << gain) > 0) != (value_at(near[1], unit << gain) > 0):
            (a, b), unit, gain = near, unit << gain, 2 * gain
        else:
            upper = (value_at(a + b, 2 * unit) > 0) == (left > 0)
            (a, b), unit, gain = (a + b, 2 * b) if upper else (2 * a, a + b), 2 * unit, max(2, gain // 2)
    return Fraction(a, unit)
