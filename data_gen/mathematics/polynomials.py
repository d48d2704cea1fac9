"""Adding, collecting, composing, evaluating and expanding polynomials, and simplifying powers."""

import math
from fractions import Fraction

from data_gen.mathematics.definitions import combination, evaluation, operands
from data_gen.mathematics.draft import Draft, Module, Unfit, with_composed, wordings
from data_gen.mathematics.expressions import Expression, combine, constant
from data_gen.mathematics.terms import (
    Polynomial,
    plus,
    random_polynomial,
    shuffled,
    standard,
    times,
    total,
    uncollected,
)
from lightning_calc.symbolic.arithmetic import Number

_VALUE = wordings(value=("What is [{e}]?", "Calculate [{e}].", "Give [{e}].", "Determine [{e}]."))
_COEFFICIENT = wordings(
    coefficient=[
        f"{verb} [{{e}}] {link} [{{form}}] and give [{{wanted}}]."
        for verb, links in {"Express": ("as", "in the form"), "Rearrange": ("to", "to the form")}.items()
        for link in links
    ]
)
_COLLECT = wordings(collect="Collect the terms in [{e}].")
_EXPAND = wordings(expand="Expand [{e}].")
_POWER = wordings(simplify="Simplify [{e}] assuming [{x}] is positive.")
_POWERS: dict[Number, str] = {
    0: "1",
    1: "{}",
    -1: "1/{}",
    Fraction(1, 2): "sqrt({})",
    Fraction(-1, 2): "1/sqrt({})",
}


def _add(d: Draft) -> None:
    size, x = (d.size - 0.5) / 2, d.letter()
    polynomial = random_polynomial(d, d.between(1, 3), size + d.between(0, 1))
    d.say(_VALUE, standard(polynomial, x), e=combination(d, polynomial, x, size, d.extra))


def _collect(d: Draft) -> None:
    size, x = d.size * d.rng.betavariate(2, 3), d.letter()
    polynomial = random_polynomial(d, d.between(1, 3), size)
    d.say(_COLLECT, standard(polynomial, x), e=uncollected(d, polynomial, x, d.size - size))


def _compose(d: Draft) -> None:
    outer, inner = (random_polynomial(d, d.between(1, 2), size) for size in d.shares(d.size, 2))
    (f, g), x = operands(d, [outer, inner], d.extra), d.letter()
    result: Polynomial = [0]
    for coefficient in reversed(outer):
        result = plus(times(result, inner), [coefficient])
    d.say(_VALUE, standard(result, x), e=f"{f}({g}({x}))")


def _evaluate(d: Draft) -> None:
    size = d.rng.uniform(1, 1 + d.size / 3)
    value = d.integer(size)
    d.say(_VALUE, value, e=evaluation(d, value, max(0, d.size - size), d.extra))


def _bracketed(
    d: Draft, x: str, degree: int, parts: int, size: float, top: bool
) -> tuple[Expression, Polynomial]:
    """Sums and products of so many uncollected polynomials. The `top` one holds a product."""
    if parts == 1:
        polynomial = random_polynomial(d, degree, share := size * d.rng.random())
        return Expression(uncollected(d, polynomial, x, share), "+"), polynomial
    on_left = d.between(1, parts - 1)
    if (top and parts == 2) or d.coin():
        low = d.between(0, degree)
        left, a = _bracketed(d, x, low, on_left, size, False)
        right, b = _bracketed(d, x, degree - low, parts - on_left, size, False)
        return combine(left, "*", right), times(a, b)
    left, a = _bracketed(d, x, degree, on_left, size, top and on_left > 1)
    right, b = _bracketed(d, x, degree, parts - on_left, size, top and on_left == 1)
    return Expression(total([left.text, right.text]), "+"), plus(a, b)


def _with_brackets(d: Draft, x: str, degree: int) -> tuple[str, Polynomial]:
    parts = d.between(2 + d.coin(0.7), 3 + int(d.size / 2))
    expression, polynomial = _bracketed(d, x, degree, parts, (d.size + 1) / parts, True)
    if not polynomial[degree]:
        raise Unfit
    return expression.text, polynomial


def _expand(d: Draft) -> None:
    text, polynomial = _with_brackets(d, x := d.letter(), d.between(1, 5))
    d.say(_EXPAND, standard(polynomial, x), e=text)


def _coefficient_named(d: Draft) -> None:
    x, degree = d.letter(), d.between(1, 4)
    if d.coin():
        text, polynomial = _with_brackets(d, x, degree)
    else:
        *lower, leading = d.shares(d.size / 2, degree + 1)
        polynomial = [*map(d.integer, lower), d.nonzero(leading)]
        text = uncollected(d, polynomial, x, d.size / 2)
    names, any_power = [d.letter() for _ in polynomial], d.coin(0.2)
    n = d.rng.choice([n for n, c in enumerate(polynomial) if c or any_power])
    d.say(_COEFFICIENT, polynomial[n], e=text, form=shuffled(d, names, x), wanted=names[n])


def _powers(d: Draft, x: str, count: int) -> tuple[Expression, Number]:
    """Products and quotients of the variable with `count` exponents among them, and their joint exponent."""
    if not count:
        return Expression(x), 1
    sign = d.rng.choice("*/^")
    if sign == "^":
        (base, a), b = _powers(d, x, count - 1), d.integer_or_fraction(2 if d.coin(0.6) else 1)
        return combine(base, "^", constant(b)), a * b
    on_left = (count + d.coin()) // 2
    (left, a), (right, b) = _powers(d, x, on_left), _powers(d, x, count - on_left)
    return combine(left, sign, right), a + b if sign == "*" else a - b


def _simplify_power(d: Draft) -> None:
    expression, exponent = _powers(d, x := d.letter(), math.ceil(d.size * d.rng.uniform(0.45, 0.85)))
    result = _POWERS.get(exponent, "").format(x) or combine(Expression(x), "^", constant(exponent)).text
    d.say(_POWER, result, e=expression.text, x=x)


MODULES = {
    "add": Module(_add, (0, 3)),
    "coefficient_named": Module(_coefficient_named),
    "collect": Module(_collect),
    "compose": Module(_compose, (0, 3)),
    **with_composed(evaluate=_evaluate),
    "expand": Module(_expand),
    "simplify_power": Module(_simplify_power),
}
