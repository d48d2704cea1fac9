"""The four operations, other bases, roots and surds."""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from data_gen.mathematics.draft import Draft, Module, Unfit, wordings, written
from data_gen.mathematics.expressions import Expression, arithmetic, combine, constant, either_order
from data_gen.mathematics.numbers import in_base
from data_gen.mathematics.terms import term, total
from lightning_calc.symbolic.arithmetic import Number
from lightning_calc.symbolic.calls.words import ORDINALS

_ADD = wordings(
    value=(
        "[{p} + {q}]",
        "[{p}+{q}]",
        "Work out [{p} + {q}].",
        "Calculate [{p} + {q}].",
        "What is [{p} + {q}]?",
    ),
    add=(
        *(
            f"{lead} [{{p}}] and [{{q}}]."
            for lead in ("Add", "Add together", "Put together", "Sum", "Total of")
        ),
        "What is [{p}] plus [{q}]?",
    ),
)
_SUBTRACT = wordings(
    value=("[{p} - {q}]", "Work out [{p} - {q}].", "Calculate [{p} - {q}].", "What is [{p} - {q}]?"),
    subtract=("What is [{p}] minus [{q}]?", "What is [{p}] take away [{q}]?"),
    deduct=("What is [{q}] less than [{p}]?", "Subtract [{q}] from [{p}]."),
)
_DISTANCE = wordings(
    distance=[
        f"What is the {noun} between {pair}?"
        for noun in ("distance", "difference")
        for pair in ("[{p}] and [{q}]", "[{q}] and [{p}]")
    ]
)
_IN_BASE = wordings(inbase="In base [{base}], what is [{p} {sign} {q}]?")
_MULTIPLY = wordings(
    value=("[{p}*{q}]", "[{p} * {q}]", "Calculate [{p}*{q}].", "Work out [{p} * {q}]."),
    multiply=(
        "Multiply [{p}] and [{q}].",
        "Product of [{p}] and [{q}].",
        "What is the product of [{p}] and [{q}]?",
        "[{p}] times [{q}]",
        "What is [{p}] times [{q}]?",
    ),
)
_DIVIDE = wordings(
    divide=(
        "Divide [{p}] by [{q}].",
        "[{p}] divided by [{q}]",
        "What is [{p}] divided by [{q}]?",
        "Calculate [{p}] divided by [{q}].",
    )
)
_EVALUATE = wordings(
    value=("[{e}]", "What is [{e}]?", "Evaluate [{e}].", "Calculate [{e}].", "What is the value of [{e}]?")
)
_ROOT = wordings(
    nearestpower="What is [{n}] to the power of [1/{degree}], to the nearest integer?",
    nearestroot="What is the [{nth}] root of [{n}] to the nearest integer?",
)
_SIMPLIFY = wordings(simplify="Simplify [{e}].")


def _two_sizes(d: Draft) -> tuple[float, float]:
    first = max(1, d.rng.random() * d.size)
    return first, max(1, d.size - first)


def _add_or_sub(d: Draft) -> None:
    p, q = map(d.integer_or_decimal, _two_sizes(d))
    choices, result = (_ADD, p + q) if d.coin() else (_SUBTRACT + _DISTANCE * (p >= q), p - q)
    d.say(choices, written(result), p=written(p), q=written(q))


def _add_or_sub_in_base(d: Draft) -> None:
    (p, q), base = map(d.integer, _two_sizes(d)), d.between(2, 16)
    sign, result = ("+", p + q) if d.coin() else ("-", p - q)
    d.say(_IN_BASE, in_base(result, base), base=base, p=in_base(p, base), sign=sign, q=in_base(q, base))


def _mul(d: Draft) -> None:
    p, q = map(d.integer_or_decimal, _two_sizes(d))
    d.say(_MULTIPLY, written(p * q), p=written(p), q=written(q))


def _div(d: Draft) -> None:
    above, below = _two_sizes(d)
    q = d.nonzero(below)
    p = d.integer(above) * (q if d.coin() else 1)
    d.say(_DIVIDE, Fraction(p, q), p=p, q=q)


def _several(signs: str, d: Draft) -> None:
    size = max(1, d.size / 4)
    value = d.integer_or_fraction(size) if "/" in signs else d.integer(size)
    d.say(_EVALUATE, value, e=arithmetic(d, value, d.size - size, signs))


def _nearest_integer_root(d: Draft) -> None:
    degree, n = d.between(2, 3 if d.coin() else 10), d.natural(d.size)
    nth = "square" if degree == 2 else "cube" if degree == 3 and d.coin() else ORDINALS[degree]
    d.say(_ROOT, round(n ** (1 / degree)), n=n, degree=degree, nth=nth)


class _Surd(NamedTuple):
    """The expression is `rational + multiple * sqrt(radicand)`, for the radicand that it was drawn with."""

    expression: Expression
    rational: Number
    multiple: Number


def _surd(d: Draft, radicand: int, count: int, kinds: tuple[str, ...]) -> _Surd:
    """`count` operations of those kinds."""
    if count <= 0:
        return _Surd(Expression(f"sqrt({radicand})", "^"), 0, 1)
    kind = d.rng.choice(kinds + ("enlarge", "divide") * (radicand < 64))
    on_left, k = d.between(0, count - 1), d.between(2, 12)
    if kind == "enlarge":
        inner, a, b = _surd(d, k * k * radicand, count - 1, kinds)
        return _Surd(inner, a, b * k)
    if kind == "divide":
        above = _surd(d, k * radicand, on_left, _MULTIPLES)
        if not (below := _surd(d, k, count - 1 - on_left, _MULTIPLES)).multiple:
            raise Unfit
        return _Surd(combine(above.expression, "/", below.expression), 0, Fraction(above[2], below[2]))
    if kind == "join":
        (left, a, b), (right, c, e) = (_surd(d, radicand, n, kinds) for n in (on_left, count - 1 - on_left))
        if d.coin():
            return _Surd(combine(left, "+", right), a + c, b + e)
        return _Surd(combine(left, "-", right), a - c, b - e)
    inner, a, b = _surd(d, radicand, count - 1, _SUMS if kind == "square" else kinds)
    if kind == "square":
        return _Surd(combine(inner, "^", constant(2)), a * a + b * b * radicand, 2 * a * b)
    if kind == "shift":
        return _Surd(either_order(d, inner, "+", constant(k := d.integer(1))), a + k, b)
    return _Surd(either_order(d, inner, "*", constant(k := d.nonzero(1))), a * k, b * k)


_MULTIPLES = ("join", "scale")
_SUMS = (*_MULTIPLES, "shift")


def _simplify_surd(d: Draft) -> None:
    prime = d.rng.choice((2, 3, 5, 7, 11, 13, 17, 19))
    count = round(d.size * d.rng.uniform(1, 2.2))
    expression, a, b = _surd(d, prime, count, (*_SUMS, "square"))
    # SymPy puts the smaller term first.
    terms = sorted([(a, str(a)), (b * math.sqrt(prime), term(b, f"sqrt({prime})"))])
    d.say(_SIMPLIFY, total(text for value, text in terms if value), e=expression.text)


MODULES = {
    "add_or_sub": Module(_add_or_sub, sizes=(4, 16), test_size=12),
    "add_or_sub_in_base": Module(_add_or_sub_in_base),
    "add_sub_multiple": Module(partial(_several, "+-")),
    "div": Module(_div),
    "mixed": Module(partial(_several, "+-*/")),
    "mul": Module(_mul),
    "mul_div_multiple": Module(partial(_several, "*/")),
    "nearest_integer_root": Module(_nearest_integer_root),
    "simplify_surd": Module(_simplify_surd),
}
