"""Exact arithmetic. Each operation's size is bounded before it is computed."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.parser import Factorial, Name, Node, Operation, check_length, parse

MAX_DIGITS = 1000
_LIMIT = 10**MAX_DIGITS

Number = int | Fraction


def calculate(text: str, earlier: Sequence[Fraction] = ()) -> Fraction:
    """The value of an expression, in which `#1` is the first of the `earlier` results."""
    references = {f"#{index}": value for index, value in enumerate(earlier, 1)}
    value = evaluate(parse(text), references)
    return Fraction(value) if isinstance(value, int) else value


def calculate_all(text: str) -> Fraction:
    """The value of the last of several expressions joined by `;`, each of which may use earlier ones."""
    check_length(text)
    results: list[Fraction] = []
    for expression in text.rstrip("; ").split(";"):
        results.append(calculate(expression, results))
    return results[-1]


def evaluate(tree: Node, names: Mapping[str, Number]) -> Number:
    if type(tree) is int and tree < _LIMIT:
        return tree
    if isinstance(tree, Operation):
        value = evaluate(tree.first, names)
        for sign, operand in tree.rest:
            value = apply(sign, value, evaluate(operand, names))
        return value
    if isinstance(tree, Name):
        if tree.text not in names:
            kind = "no earlier result" if tree.text.startswith("#") else "not an expression: unknown name"
            raise CalculatorError("syntax", f"{kind} {tree.text[:20]!r}")
        return names[tree.text]
    if isinstance(tree, Factorial):
        n = _whole(evaluate(tree.operand, names), "factorial")
        return apply("P", n, n)
    return _bounded(tree)


def apply(sign: str, a: Number, b: Number) -> Number:
    try:
        return _bounded(_OPERATIONS[sign](a, b))
    except ZeroDivisionError:
        raise CalculatorError("division_by_zero", "division by zero") from None


def _too_large() -> CalculatorError:
    return CalculatorError("too_large", f"too large: the limit is {MAX_DIGITS} digits")


def _bounded(value: Number) -> Number:
    numerator, denominator = value.as_integer_ratio()
    if abs(numerator) >= _LIMIT or denominator >= _LIMIT:
        raise _too_large()
    return value


def _check_power(base: int, exponent: int) -> None:
    """Refuses work whose result is at least `base ** exponent`, if that is plainly past the limit."""
    if (base.bit_length() - 1) * exponent > _LIMIT.bit_length():
        raise _too_large()


def _whole(value: Number, what: str) -> int:
    if value.denominator != 1:
        raise CalculatorError("domain", f"{what} of a non-integer")
    if value < 0:
        raise CalculatorError("domain", f"{what} of a negative number")
    return value.numerator


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        base = Fraction(*(_root(n, exponent.denominator) for n in (base.numerator, base.denominator)))
    _check_power(max(abs(base.numerator), base.denominator), abs(exponent.numerator))
    return Fraction(base) ** exponent.numerator


def _root(n: int, degree: int) -> int:
    if n in (0, 1):
        return n
    if n > 0 and degree < n.bit_length():
        root = 1 << -(-n.bit_length() // degree)
        while (better := ((degree - 1) * root + n // root ** (degree - 1)) // degree) < root:
            root = better  # Newton's method, from above
        if root**degree == n:
            return root
    raise CalculatorError("domain", "the power is not a rational number")


def _permutations(a: Number, b: Number) -> int:
    n, k = _whole(a, "P"), _whole(b, "P")
    if k > n:
        return 0
    _check_power(n - k // 2, k // 2)
    return math.perm(n, k)


def _combinations(a: Number, b: Number) -> int:
    n, k = _whole(a, "C"), _whole(b, "C")
    if k > n:
        return 0
    k = min(k, n - k)
    _check_power(n // max(k, 1), k)
    return math.comb(n, k)


_OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "^": _power,
    "P": _permutations,
    "C": _combinations,
}
