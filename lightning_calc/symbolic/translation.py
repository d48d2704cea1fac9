"""Builds SymPy's objects from our trees, never from text, by the rules of real numbers."""

import math
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import sympy

from lightning_calc.symbolic.arithmetic import apply
from lightning_calc.symbolic.calculator import evaluate, indices_of
from lightning_calc.symbolic.errors import CalculatorError, NotRational, division_by_zero, too_large, unsolved
from lightning_calc.symbolic.functions import COMPARISONS, FUNCTIONS, PREDICATES, call, factorial, integer
from lightning_calc.symbolic.reals import RealRoot, estimate, fraction, rational, simplest
from lightning_calc.symbolic.roots import OneOf
from lightning_calc.symbolic.tree import Call, Factorial, Name, Node, Operation, Sum, names_in

MAX_EXPONENT = 1000

_HALF = sympy.S.Half
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class NeedsValue(Exception):
    """A function needs the value of an unknown."""


def build(tree: Node, values: Mapping[str, Any]) -> Any:
    """With every name in `values`, the tree's value. Otherwise an expression that takes that value
    wherever the tree has one, and perhaps elsewhere too, as x/x does at 0."""
    if isinstance(tree, Name):
        return values[tree.text] if tree.text in values else sympy.Symbol(tree.text)
    if isinstance(tree, Operation):
        value = build(tree.first, values)
        for sign, operand in tree.rest:
            value = _operate(sign, value, build(operand, values))
        return value
    if isinstance(tree, Factorial):
        return rational(factorial(_exact(build(tree.operand, values), "factorial")))
    if isinstance(tree, Call):
        return _call(tree.name, [simplest(build(argument, values)) for argument in tree.arguments])
    if isinstance(tree, Sum):
        return _sum(tree, values)
    return rational(evaluate(tree, {}))


def _exact(value: Any, what: str) -> Any:
    if value.free_symbols:
        raise NeedsValue
    if not (value := simplest(value)).is_Rational:
        raise CalculatorError("domain", f"{what} of an irrational number")
    return fraction(value)


def _operate(sign: str, a: Any, b: Any) -> Any:
    a, b = simplest(a) if sign == "^" else a, simplest(b) if sign in "/^" else b
    if a.is_Rational and b.is_Rational:
        with suppress(NotRational):
            return rational(apply(sign, fraction(a), fraction(b)))
    if sign == "/" and b == 0:
        raise division_by_zero()
    return _power(a, b) if sign == "^" else _OPERATIONS[sign](a, b)


def _power(base: Any, exponent: Any) -> Any:
    if exponent.is_Rational and abs(exponent) > MAX_EXPONENT:
        raise too_large(f"{MAX_EXPONENT} on an exponent")
    if exponent.is_Integer:
        return base**exponent
    negative = not base.free_symbols and estimate(base) < 0
    if exponent.free_symbols:
        return OneOf(size := (-base) ** exponent, -size) if negative else base**exponent
    if negative:
        if not exponent.is_Rational or exponent.q % 2 == 0:
            raise CalculatorError("domain", "the power of a negative number is not real")
        return (-1) ** (exponent.p % 2) * _power(-base, exponent)
    if base == 0:
        return rational(apply("^", 0, 1 if estimate(exponent) > 0 else -1))
    # Given 1.05^0.333333, SymPy would compute numbers with a million digits.
    if exponent.is_Rational and (base.free_symbols or exponent.q > MAX_EXPONENT):
        return RealRoot(base, exponent.q) ** exponent.p
    return base**exponent


def _call(name: str, arguments: list[Any]) -> Any:
    if all(argument.is_Rational for argument in arguments):
        with suppress(NotRational):
            return rational(call(name, list(map(fraction, arguments))))
    if name in _RULES:
        return _RULES[name](*arguments)
    if any(argument.free_symbols for argument in arguments):
        raise NeedsValue
    if name in COMPARISONS:
        return rational(call(name, [estimate(arguments[0] - arguments[1]), 0]))
    if name in PREDICATES:
        return sympy.S.Zero
    if name in FUNCTIONS.built_in:
        raise CalculatorError("domain", f"{name} of an irrational number")
    raise unsolved(f"{name} takes only rational numbers")


def _floor(value: Any) -> Any:
    if value.free_symbols:
        raise NeedsValue
    return sympy.Integer(math.floor(estimate(value)))


def _round(value: Any, places: Any = sympy.S.Zero) -> Any:
    """The value is irrational, so it is never half way."""
    scale = rational(apply("^", 10, integer(_exact(places, "places"), "places")))
    return _floor(value * scale + _HALF) / scale


def _abs(value: Any) -> Any:
    return OneOf(value, -value) if value.free_symbols else value if estimate(value) > 0 else -value


def _by_rank(pick: Callable[[list[Any]], Any]) -> Callable[..., Any]:
    """An unknown may have any rank among the numbers."""

    def function(*arguments: Any) -> Any:
        orders = [sorted((a for a in arguments if not a.free_symbols), key=estimate)]
        for unknown in (a for a in arguments if a.free_symbols):
            orders = [[*o[:i], unknown, *o[i:]] for o in orders for i in range(len(o) + 1)]
        options = dict.fromkeys(map(pick, orders))
        return OneOf(*options) if len(options) > 1 else next(iter(options))

    return function


def _permutations(n: Any, k: Any) -> Any:
    count = _exact(k, "P")
    call("P", [0 if n.free_symbols else _exact(n, "P"), count])  # raises if an argument is no natural number
    if count > MAX_EXPONENT:
        raise too_large(f"{MAX_EXPONENT} on an exponent")
    return sympy.Mul(*(n - i for i in range(int(count))))


def _sum(tree: Sum, values: Mapping[str, Any]) -> Any:
    if all(name in values and values[name].is_Rational for name in names_in(tree)):
        with suppress(NotRational):
            return rational(evaluate(tree, {name: fraction(values[name]) for name in names_in(tree)}))
    start, stop = build(tree.start, values), build(tree.stop, values)
    if not (start.free_symbols or stop.free_symbols):
        indices = indices_of(tree, _exact(start, "sum over a range"), _exact(stop, "sum over a range"))
        return sympy.Add(*(build(tree.term, {**values, tree.index: sympy.Integer(k)}) for k in indices))
    term = build(tree.term, {**values, tree.index: (index := sympy.Dummy())})
    total = sympy.summation(term, (index, start, stop))
    if total.has(sympy.Sum) or total.atoms(sympy.Function):
        raise NeedsValue
    return total


# What the built-in functions mean where an argument or the value is irrational or unknown.
_RULES: dict[str, Callable[..., Any]] = {
    "pi": lambda: sympy.pi,
    "sqrt": lambda value: _power(value, _HALF),
    "abs": _abs,
    "floor": _floor,
    "ceil": lambda value: -_floor(-value),
    "round": _round,
    "mod": lambda a, b: a - b * _floor(_operate("/", a, b)),
    "min": _by_rank(operator.itemgetter(0)),
    "max": _by_rank(operator.itemgetter(-1)),
    "median": _by_rank(lambda order: (order[len(order) // 2] + order[~(len(order) // 2)]) / 2),
    "P": _permutations,
    "C": lambda n, k: _permutations(n, k) / sympy.factorial(k),
}
