"""Rewrites expressions, differentiates them, and continues sequences."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from lightning_calc.symbolic.arithmetic import Number, apply, bounded
from lightning_calc.symbolic.calls.arguments import Argument, Calls
from lightning_calc.symbolic.calls.words import ordinal
from lightning_calc.symbolic.equations import exact_text, with_sympy
from lightning_calc.symbolic.errors import CalculatorError, too_large, unsolved
from lightning_calc.symbolic.expansion import check_expansion
from lightning_calc.symbolic.parser import parse
from lightning_calc.symbolic.tree import names_in

MAX_ORDER = 20  # of a derivative, and of the polynomial behind a sequence


def simplest(expression: str) -> str:
    """A number as the calculator gives it, or else the expression multiplied out."""
    return _rewritten("expand", expression) if names_in(parse(expression)) else exact_text(expression)


def _rewritten(task: str, *expressions: str) -> str:
    for expression in expressions:
        check_expansion(parse(expression))
    return with_sympy(task, ";".join(expressions))


def _with_variables(task: str, value: Argument, *variables: Argument) -> str:
    return _rewritten(task, value.expression, *(each.variable for each in variables))


def _coefficient(value: Argument, form: Argument, wanted: Argument | None = None) -> str:
    if wanted:
        return _rewritten("match", value.expression, form.expression, wanted.variable)
    return _rewritten("coefficient", value.expression, form.expression)


def _diff(value: Argument, variable: Argument | None = None, order: Argument | None = None) -> str:
    expression = value.expression
    names = {variable.variable} if variable else set(names_in(parse(expression))) or {"x"}
    if len(names) > 1:
        raise CalculatorError(
            "domain", f"name the variable of the derivative: {', '.join(sorted(names))[:60]}"
        )
    times = (ordinal(order.text) or order.within(1, MAX_ORDER)) if order else 1
    return _rewritten("diff", expression, *names, str(times))


def _next(*terms: Argument) -> Number:
    """Three terms with one ratio are geometric. Unless that ratio is 1, they follow no polynomial."""
    values = [term.number for term in terms]
    if len(values) > 2 and all(values) and len({after / before for before, after in pairwise(values)}) == 1:
        return bounded(values[-1] ** 2 / values[-2])
    steps = enumerate(_differences(terms))
    return bounded(sum(difference * math.comb(len(terms), k) for k, difference in steps))


def _term(variable: Argument, *terms: Argument) -> str:
    """Newton's forward formula, in which the first term is that of n = 1."""
    n, formula = variable.variable, "0"
    for k, difference in reversed(list(enumerate(_differences(terms), 1))):
        formula = f"{difference}+({n}-{k})/{k}*({formula})"
    return _rewritten("expand", formula)


def _differences(terms: Sequence[Argument]) -> list[Number]:
    """The first of each row of differences, down to a row that is seen to be constant."""
    row: list[Number] = [term.number for term in terms]
    firsts: list[Number] = []
    while len(row) > 1:
        firsts.append(Fraction(row[0]))
        if len(set(row)) == 1:
            return firsts
        if len(firsts) > MAX_ORDER:
            raise too_large(f"degree {MAX_ORDER} for a sequence")
        row = [apply("-", after, before) for before, after in pairwise(row)]
    raise unsolved("the terms show no polynomial: one of degree d needs d+2 of them")


CALLS: Calls = {
    "expand": lambda value: _rewritten("expand", value.expression),
    "collect": partial(_with_variables, "collect"),
    "factor": lambda value: _rewritten("factor", value.expression),
    "simplify": partial(_with_variables, "simplify"),
    "coefficient": _coefficient,
    "diff": _diff,
    "derivative": lambda order, value, variable=None: _diff(value, variable, order),
    "next": _next,
    "term": _term,
}
