"""Finds candidates for an unknown: a list that holds every real solution, and perhaps more."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

import sympy

from lightning_calc.symbolic.errors import unsolved
from lightning_calc.symbolic.reals import RealRoot, Root, estimate, rational
from lightning_calc.symbolic.sparse import candidate_roots

Candidates = list[tuple[Any, Any]]  # each an unknown and a value

OneOf = sympy.Function("OneOf")  # abs(a) is OneOf(a, -a)

_MAX_DENSE_DEGREE = 8  # A Gröbner basis is slow for higher ones.
_SCANNED = sorted(sign * 0.07 * 1.2**n for sign in (-1, 1) for n in range(40))  # up to about 86


class _NotPolynomial(Exception):
    pass


def candidates(residuals: list[Any]) -> Candidates | None:
    """Where all residuals are zero, one of these unknowns has its value. None if they fix no unknown."""
    if any(
        estimate(residual) for residual in residuals if not residual.free_symbols and not residual.has(OneOf)
    ):
        return []
    residuals = [residual for residual in residuals if residual.free_symbols or residual.has(OneOf)]
    single = [residual for residual in residuals if len(residual.free_symbols) <= 1]
    for residual in single:
        if (found := _linear(residual)) is not None:
            return found
    for group in [[residual] for residual in single] + [residuals] * (len(residuals) > 1):
        if (found := _cases(group)) is not None:
            return found
    return None


def _linear(residual: Any) -> Candidates | None:
    if residual.has(OneOf):
        return None
    [unknown] = residual.free_symbols
    if (
        residual.is_polynomial(unknown)
        and not (slope := residual.diff(unknown)).free_symbols
        and estimate(slope)
    ):
        return [(unknown, -residual.xreplace({unknown: sympy.S.Zero}) / slope)]
    return None


def _cases(residuals: list[Any]) -> Candidates | None:
    if not (choices := sympy.Tuple(*residuals).atoms(OneOf)):
        return _power(residuals) or _decimal_powers(residuals) or _eliminate(residuals)
    choice, found = min(choices, key=sympy.default_sort_key), []
    for option in choice.args:
        case = [residual.xreplace({choice: option}) for residual in residuals]
        if not any(residual.has(sympy.zoo, sympy.nan) for residual in case):
            if (more := candidates(case)) is None:
                return None
            found += more
    return found


def _power(residuals: list[Any]) -> Candidates | None:
    """Takes the root of 1000*(1+x/12)^120=2000, which would be slow to expand and factor."""
    least = 2 if residuals[0].has(RealRoot) else 3
    powers = [
        p for p in residuals[0].atoms(sympy.Pow) if p.free_symbols and p.exp.is_Integer and p.exp >= least
    ]
    if len(residuals) > 1 or len(powers) != 1 or isinstance(powers[0].base, RealRoot):
        return None
    outer = residuals[0].xreplace({powers[0]: (stand_in := sympy.Dummy())})
    if outer.free_symbols != {stand_in} or not (found := _linear(outer)):
        return None
    (base, degree), value = powers[0].args, found[0][1]
    sign = sympy.sign(rational(estimate(value)))
    root = RealRoot(sign * value, degree) if sign else 0
    return candidates([base - OneOf(root, -root)])


def _decimal_powers(residuals: list[Any]) -> Candidates | None:
    """Solves x^1.852+x=40 as t^463+t^250=40, in which t is the 250th root of x."""
    roots = [root for root in residuals[0].atoms(RealRoot) if root.free_symbols]
    degree = math.lcm(*(int(root.args[1]) for root in roots))
    if len(residuals) > 1 or len({root.args[0] for root in roots}) != 1:
        return None
    base, t = roots[0].args[0], sympy.Dummy()
    residual = residuals[0].xreplace(
        {root: t ** (degree // root.args[1]) for root in roots} | {base: t**degree}
    )
    terms: dict[Any, Any] = {}
    for term in sympy.Add.make_args(sympy.expand_mul(residual.as_numer_denom()[0])):
        coefficient, exponent = term.as_coeff_exponent(t)
        if coefficient.free_symbols or not exponent.is_Integer:
            return None
        terms[exponent] = terms.get(exponent, 0) + coefficient
    nonzero = [(c, n) for n, c in terms.items() if estimate(c)]
    if not nonzero or max(degree, *map(abs, terms)) <= _MAX_DENSE_DEGREE:
        return None
    values = dict.fromkeys(root**degree for root in candidate_roots(nonzero))
    return [found for value in values for found in candidates([base - value]) or []]


def _eliminate(residuals: list[Any]) -> Candidates | None:
    """A Gröbner basis in lexical order ends in a polynomial in the last unknown, if there is one."""
    unknowns = sorted(sympy.Tuple(*residuals).free_symbols, key=str)
    helpers: dict[Any, tuple[Any, Any]] = {}
    try:
        polynomials = [_polynomial(residual, helpers) for residual in residuals]
    except _NotPolynomial:
        return _transcendental(residuals, unknowns)
    polynomials += [relation for _, relation in helpers.values()]
    for unknown in unknowns:
        order = [*(helper for helper, _ in helpers.values()), *(u for u in unknowns if u != unknown), unknown]
        basis = sympy.groebner(polynomials, *order, order="grevlex", field=True)
        if basis.exprs == [1]:
            return []
        if len(order) > 1:
            basis = basis.fglm("lex") if basis.is_zero_dimensional else sympy.groebner(basis, *order)
        if basis.exprs and basis.exprs[-1].free_symbols == {unknown}:
            return [(unknown, root) for root in _real_roots(sympy.Poly(basis.exprs[-1], unknown))]
    return None


def _polynomial(value: Any, helpers: dict[Any, tuple[Any, Any]]) -> Any:
    """Puts a helper for each root and reciprocal, and notes the polynomial that makes it zero."""

    def helper(key: Any, relation: Callable[[Any], Any]) -> Any:
        if key not in helpers:
            helpers[key] = (symbol := sympy.Dummy()), relation(symbol)
        return helpers[key][0]

    if value.is_Add or value.is_Mul:
        return value.func(*(_polynomial(part, helpers) for part in value.args))
    if isinstance(value, Root):
        parts = [_polynomial(part, helpers) for part in reversed(value.args[2:])]
        return helper(value, lambda t: sum(c * t**n for n, c in enumerate(parts)))
    if isinstance(value, RealRoot) or (value.is_Pow and value.exp.is_Rational):
        base, exponent = _polynomial(value.args[0], helpers), value.exp if value.is_Pow else 1 / value.args[1]
        root = base if exponent.q == 1 else helper((base, exponent.q), lambda t: t**exponent.q - base)
        return (root if exponent > 0 else helper((root, -1), lambda t: t * root - 1)) ** abs(exponent.p)
    if value.is_Symbol or not value.free_symbols:
        return value
    raise _NotPolynomial


def _real_roots(polynomial: Any) -> list[Any]:
    roots = []
    for factor, _ in polynomial.factor_list()[1]:
        coefficients = factor.all_coeffs()
        if factor.degree() == 1:
            roots.append(-coefficients[1] / coefficients[0])
        else:
            near = sympy.Poly([rational(estimate(c)) for c in coefficients], factor.gen)
            roots += [Root(*ends, *coefficients) for ends in near.intervals(sqf=True, fast=True)]
    return roots


def _transcendental(residuals: list[Any], unknowns: list[Any]) -> Candidates | None:
    """An unknown stands in an exponent."""
    plain = [residual.replace(RealRoot, sympy.root) for residual in residuals]
    solutions = sympy.solve(plain, unknowns, dict=True, simplify=False, check=False)
    for unknown in unknowns:
        values = [solution.get(unknown, unknown) for solution in solutions]
        if not any(value.free_symbols for value in values):
            values += [v.replace(sympy.LambertW, lambda z, *_: sympy.LambertW(z, -1)) for v in values]
            values = [value for value in dict.fromkeys(values) if value.evalf(30).is_real]
            if len(unknowns) == 1 and residuals[0].count(unknown) > 1:
                values += _missed_roots(residuals[0], unknown, values)
            return [(unknown, value) for value in values]
    return None


def _missed_roots(residual: Any, unknown: Any, roots: list[Any]) -> list[Any]:
    """SymPy finds only one root of 2^x=2*x. A change of sign betrays the other."""
    real = residual.replace(RealRoot, sympy.real_root)

    def value_at(point: float) -> Any:
        value = real.xreplace({unknown: sympy.Float(point)}).evalf()
        return value if value.is_Float else None

    found, known = [], list(map(estimate, roots))
    points = [(point, value) for point in _SCANNED if (value := value_at(point)) is not None]
    for (low, left), (high, right) in pairwise(points):
        if left * right < 0 and not any(low <= root <= high for root in known):
            for _ in range(50):
                value = value_at(middle := (low + high) / 2) or 0
                low, high = (middle, high) if value * left > 0 else (low, middle)
            if abs(value) < min(abs(left), abs(right)):  # Otherwise it is a pole.
                guess = Fraction(low).limit_denominator(1000)
                if abs(guess - low) > 1e-9:
                    raise unsolved()
                found.append(rational(guess))
    return found
