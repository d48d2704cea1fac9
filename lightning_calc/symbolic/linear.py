"""Solves equations that are linear once their denominators are cleared, by exact substitution."""

from collections.abc import Mapping
from fractions import Fraction

from lightning_calc.symbolic.arithmetic import Number, apply
from lightning_calc.symbolic.calculator import evaluate
from lightning_calc.symbolic.errors import NotRational, no_solution, underdetermined
from lightning_calc.symbolic.tree import Equation, Name, Node, Operation, is_condition, names_in

Polynomial = dict[tuple[str, ...], Number]  # a coefficient for each sorted product of unknowns
Values = dict[str, Number | Polynomial]  # each a number, or linear in the unknowns that have no value yet
_Ratio = tuple[Polynomial, Polynomial]

_ONE: Polynomial = {(): 1}


class NotLinear(Exception):
    pass


def solve_linear(system: list[Equation], unknowns: list[str]) -> dict[str, Fraction]:
    values: Values = {}
    if eliminate([equation for equation in system if not is_condition(equation)], values):
        raise NotLinear
    return checked(system, unknowns, values)


def eliminate(equations: list[Equation], values: Values) -> list[Equation]:
    """Adds to `values` what the equations give. Returns those that stay nonlinear."""
    while True:
        waiting = []
        for equation in equations:
            residual = difference(equation, values)
            if residual is None or any(len(term) > 1 for term in residual):
                waiting.append(equation)
            elif any(residual):
                substitute(residual, values)
            elif residual:
                raise no_solution()
        if len(waiting) in (0, len(equations)):
            return waiting
        equations = waiting


def checked(system: list[Equation], unknowns: list[str], values: Values) -> dict[str, Fraction]:
    """The solution, if it satisfies the system as written: clearing a denominator may have added it."""
    known = _numbers(values)
    try:
        for left, right in system:
            solved = len(known) == len(unknowns) or known.keys() >= {*names_in(left), *names_in(right)}
            if solved and evaluate(left, known) != evaluate(right, known):
                raise no_solution()
    except NotRational:
        raise NotLinear from None
    if len(known) < len(unknowns):
        raise underdetermined()
    return {name: Fraction(known[name]) for name in unknowns}


def difference(equation: Equation, values: Values) -> Polynomial | None:
    """The numerator of left minus right, if it has fractions for coefficients and a degree of at most 2."""
    try:
        return _ratio(_combine("-", _expand(equation[0], values), _expand(equation[1], values)))[0]
    except (NotLinear, NotRational):
        return None


def substitute(residual: Polynomial, values: Values) -> None:
    """Solves the linear `residual = 0` for one of its unknowns, and removes it from the other values."""
    pivot = next(term for term in residual if term)
    solved = {term: apply("/", -value, residual[pivot]) for term, value in residual.items() if term != pivot}
    for name, old in values.items():
        if isinstance(old, dict) and pivot in old:
            others = {term: value for term, value in old.items() if term != pivot}
            new = _add("+", others, _times(solved, {(): old[pivot]}))
            values[name] = new if any(new) else new.get((), 0)
    values[pivot[0]] = solved if any(solved) else solved.get((), 0)


def _numbers(values: Values) -> dict[str, Number]:
    return {name: value for name, value in values.items() if not isinstance(value, dict)}


def _expand(tree: Node, values: Mapping[str, Number | Polynomial]) -> Number | _Ratio:
    if isinstance(tree, Name):
        value = values.get(tree.text, {(tree.text,): 1})
        return (value, _ONE) if isinstance(value, dict) else value
    if isinstance(tree, Operation):
        result = _expand(tree.first, values)
        for sign, operand in tree.rest:
            result = _combine(sign, result, _expand(operand, values))
        return result
    known = {}
    for name in names_in(tree):  # A function has to wait until its arguments are known.
        if isinstance(value := values.get(name, _ONE), dict):
            raise NotLinear
        known[name] = value
    return evaluate(tree, known)


def _combine(sign: str, left: Number | _Ratio, right: Number | _Ratio) -> Number | _Ratio:
    if not isinstance(left, tuple) and not isinstance(right, tuple):
        return apply(sign, left, right)
    (a, b), (c, d) = _ratio(left), _ratio(right)
    if sign in "+-":
        if b != d:
            a, b, c = _times(a, d), _times(b, d), _times(c, b)
        a = _add(sign, a, c)
    elif sign == "*":
        a, b = _times(a, c), _times(b, d)
    elif sign == "/" and any(c):  # an unknown in the divisor
        a, b = _times(a, d), _times(b, c)
    elif sign == "/":
        a = _times(_times(a, d), {(): apply("/", 1, c.get((), 0))})
    elif right == 2:
        a, b = _times(a, a), _times(b, b)
    elif right != 1:
        raise NotLinear
    return (a, b) if any(a) or b != _ONE else a.get((), 0)


def _ratio(value: Number | _Ratio) -> _Ratio:
    return value if isinstance(value, tuple) else ({(): value} if value else {}, _ONE)


def _add(sign: str, a: Polynomial, b: Polynomial) -> Polynomial:
    total = a | {term: apply(sign, a.get(term, 0), value) for term, value in b.items()}
    return {term: value for term, value in total.items() if value}


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if b == _ONE:
        return a
    product: Polynomial = {}
    for first, x in a.items():
        for second, y in b.items():
            term = tuple(sorted(first + second))
            if len(term) > 2:
                raise NotLinear
            product[term] = apply("+", product[term], x * y) if term in product else apply("*", x, y)
    return {term: value for term, value in product.items() if value}
