"""Expands, factors, simplifies and differentiates. This runs in the SymPy process."""

from collections.abc import Callable
from typing import Any

import sympy

from lightning_calc.symbolic.arithmetic import bounded
from lightning_calc.symbolic.errors import (
    CalculatorError,
    division_by_zero,
    no_solution,
    underdetermined,
    unsolved,
)
from lightning_calc.symbolic.parser import parse
from lightning_calc.symbolic.reals import RealRoot, fraction
from lightning_calc.symbolic.roots import OneOf
from lightning_calc.symbolic.translation import NeedsValue, build


def rewrite(task: str, text: str) -> str:
    """`text` holds the task's arguments, joined by `;`."""
    result = _TASKS[task](*map(_expression, text.split(";")))
    if result.has(sympy.zoo, sympy.nan):
        raise division_by_zero()
    if result.has(sympy.I):
        raise CalculatorError("domain", "the value is not real")
    for number in result.atoms(sympy.Rational):
        bounded(fraction(number))
    items = result if isinstance(result, sympy.Tuple) else [result]
    # Without this order, SymPy would turn -x + 1 into 1 - x.
    return ", ".join(sympy.sstr(item, order="lex") for item in items)


def _expression(text: str) -> Any:
    try:
        if not (value := build(parse(text), {})).has(OneOf):
            return value.replace(RealRoot, _root)
    except NeedsValue:
        pass
    raise unsolved("a variable may stand only in sums, products, quotients, powers and roots")


def _root(base: Any, degree: Any) -> Any:
    """SymPy has rules of algebra only for its own powers."""
    return base ** (1 / degree) if base.free_symbols else RealRoot(base, degree)


def _simplify(value: Any, *positive: Any) -> Any:
    value = value.xreplace({symbol: sympy.Symbol(symbol.name, positive=True) for symbol in positive})
    if not value.free_symbols:
        return sympy.expand(sympy.radsimp(sympy.expand(value)))
    # A product of powers is simple already, and SymPy would treat x**41160 as a long polynomial.
    return sympy.simplify(value) if value.has(sympy.Add) else value


def _diff(value: Any, variable: Any, order: Any) -> Any:
    derivative = sympy.diff(value, variable, order)
    return sympy.expand(derivative) if derivative.is_polynomial() else derivative


def _coefficient(value: Any, power: Any) -> Any:
    if not power.free_symbols or not power.is_polynomial() or power.is_Add or power.as_coeff_Mul()[0] != 1:
        raise CalculatorError("domain", "a coefficient belongs to a power of a variable, such as x^2")
    return _polynomial(value, power.free_symbols).coeff_monomial(power)


def _match(value: Any, form: Any, wanted: Any) -> Any:
    """The number that `wanted` must be for `form` to be the same polynomial as `value`."""
    unknowns = sorted(form.free_symbols - value.free_symbols, key=str)
    if wanted not in unknowns or not value.free_symbols:
        raise CalculatorError("domain", f"the polynomial needs a variable, and only its form holds {wanted}")
    solutions = sympy.linsolve(_polynomial(value - form, value.free_symbols).coeffs(), unknowns)
    if not solutions:
        raise no_solution("the polynomial does not have that form")
    if (found := next(iter(solutions))[unknowns.index(wanted)]).free_symbols:
        raise underdetermined()
    return found


def _polynomial(value: Any, variables: set[Any]) -> Any:
    if not value.is_polynomial(*variables):
        raise CalculatorError("domain", "only a polynomial has coefficients")
    return sympy.Poly(value, *sorted(variables, key=str))


_TASKS: dict[str, Callable[..., Any]] = {
    "expand": sympy.expand,
    "collect": lambda value, *variables: sympy.collect(sympy.expand(value), variables),
    "factor": sympy.factor,
    "simplify": _simplify,
    "diff": _diff,
    "coefficient": _coefficient,
    "match": _match,
    "primefactors": lambda number: sympy.Tuple(*sympy.primefactors(number)),
}
