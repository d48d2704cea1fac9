"""The sentences before a composed question, each of which gives a name to a number or to a polynomial.

A value is drawn first and its definition afterwards, so no result here comes from the tool. Every function
is given the number of `definitions` to spend, or the `extra` ones besides its own.
"""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from data_gen.mathematics.draft import Draft, Unfit, Value, Wording, wordings, written
from data_gen.mathematics.expressions import arithmetic
from data_gen.mathematics.terms import (
    Polynomial,
    loose_term,
    plus,
    random_polynomial,
    scattered,
    standard,
    times,
    total,
    uncollected,
)
from lightning_calc.symbolic.arithmetic import Number
from lightning_calc.symbolic.calls.words import ORDINALS

_LET = wordings(let="Let [{name} = {body}].")
_LET_BE = wordings(let="Let [{name}] be [{body}].")
_SUPPOSE = wordings(let="Suppose [{equations}].")
_DERIVATIVE = [
    Wording("Let {name} be the {nth} derivative of {body}.", "let({name}, derivative({nth}, {body}))")
]

_OPERAND = re.compile(r"\(-[0-9]+\)|-?[0-9]+")  # in arithmetic
_CONSTANT = re.compile(r"[0-9]+(?:/[0-9]+)?")  # in a polynomial, where a sign is no part of it


def operands(d: Draft, values: Sequence[Value | list[Any]], extra: int, inline: bool = False) -> list[str]:
    """How a sentence refers to each value. With `inline`, an expression may stand in place of a name."""
    turns = list(enumerate(d.spread(extra, len(values))))
    d.rng.shuffle(turns)
    texts = {index: _refer(d, values[index], definitions, inline) for index, definitions in turns}
    return [texts[index] for index in range(len(values))]


def polynomial_in(d: Draft, polynomial: Polynomial, variable: str, definitions: int) -> str:
    """The polynomial written out, or a function of the variable."""
    if not definitions:
        return standard(polynomial, variable)
    define = _polynomial_definer(d, polynomial)
    if define is _by_terms:
        return _terms(d, polynomial, variable, definitions - 1)
    return f"{define(d, polynomial, definitions - 1)}({variable})"


def equations(d: Draft, solution: dict[str, int], size: float, extra: int) -> str:
    """Linear ones with this solution. With two unknowns, no single equation gives the first away."""
    count, values = len(solution), list(solution.values())
    while True:
        entries = [d.integer(share) for share in d.shares(size * d.rng.uniform(1 / 3, 2 / 3), count**2, 1)]
        if _is_fit(*entries):
            break
    rows = [entries[start : start + count] for start in range(0, count**2, count)]
    numbers = [n for row in rows for n in (*row, -sum(a * x for a, x in zip(row, values, strict=True)))]
    spare = 1 + int(count * (1 + size / 2)) - sum(map(bool, numbers))
    summands = iter(scattered(d, numbers, d.between(1, max(1, spare)), size / 2))
    texts = []
    for _ in rows:
        left, right = [], []
        for text in (loose_term(n, unknown) for unknown in (*solution, "") for n in next(summands)):
            if d.coin():
                left.append(text)
            else:
                right.append(text[1:] if text[0] == "-" else f"-{text}")
        texts.append(f"{total(left)} = {total(right)}")
    return _with_names(d, ", ".join(texts), _CONSTANT, extra)


def evaluation(d: Draft, value: int, size: float, extra: int) -> str:
    """A call such as `f(3)` that has the value, with its function defined before it."""
    at, degree = d.integer(d.rng.uniform(1, 1 + size / 3)), d.between(1, 3)
    shares = sorted(d.shares(max(0, size - 2), degree), reverse=True)
    quotient = [*map(d.integer, shares[:-1]), d.nonzero(shares[-1])]
    return "{}({})".format(*operands(d, [plus(times(quotient, [-at, 1]), [value]), at], extra))


def combination(d: Draft, polynomial: Polynomial, variable: str, size: float, extra: int) -> str:
    """The integer polynomial as `a*f(x) + b*g(x)`, with f and g defined before it."""
    a = b = 0
    while math.gcd(a, b) != 1:
        a, b = (d.nonzero(max(1, d.rng.random() * size / 3)) for _ in range(2))
    inverse, shares = pow(a, -1, abs(b)), d.shares(max(0, size - 2), len(polynomial))
    f = [c * inverse % b + b * d.integer(share) for c, share in zip(polynomial, shares, strict=True)]
    g = [(c - a * x) // b for c, x in zip(polynomial, f, strict=True)]
    if not any(f) or not any(g):
        raise Unfit
    texts = operands(d, [a, b, f, g], extra)
    pairs = sorted(zip(texts[2:], texts[:2], strict=True))
    return total(loose_term(factor, f"{function}({variable})") for function, factor in pairs)


def antiderivative(d: Draft, polynomial: Polynomial, order: int, size: float) -> list[Number]:
    raised = (_quotient(c, math.perm(n + order, order)) for n, c in enumerate(polynomial))
    return [*random_polynomial(d, order - 1, size), *raised]


def _refer(d: Draft, value: Value | list[Any], definitions: int, inline: bool) -> str:
    if isinstance(value, list):
        if definitions:
            return _polynomial_definer(d, value)(d, value, definitions - 1)
        return _function(d, value, _LET, partial(standard, value))
    if not definitions:
        return written(value)
    if isinstance(value, Fraction) and value.denominator == 1:
        value = value.numerator
    define = d.rng.choice(_NUMBER_DEFINERS[type(value)])
    text = define(d, value, definitions - 1)
    if define is _by_equations or (inline and define is not _by_sum):
        return text
    name = d.letter()
    d.say(_LET if define is _by_sum else _LET_BE, f"{name}: {Fraction(value)}", name=name, body=text)
    return name


def _size(d: Draft) -> float:
    """Definitions share a problem's size unevenly."""
    return d.size * d.rng.uniform(0.3, 1.7)


def _by_sum(d: Draft, value: Any, extra: int) -> str:
    numerator, denominator = value.as_integer_ratio()
    size = max(_size(d), math.log10(5 * abs(numerator) * (denominator if type(value) is Fraction else 1) + 1))
    draw = {int: d.integer, Fraction: d.integer_or_fraction, Decimal: d.integer_or_decimal}[type(value)]
    x: Any = draw(size)
    sign = d.rng.choice("+-")
    pairs = ((x, value - x), (value - x, x)) if sign == "+" else ((x, x - value), (value + x, x))
    return f" {sign} ".join(operands(d, d.rng.choice(pairs), extra))


def _by_arithmetic(d: Draft, value: Number, extra: int) -> str:
    return _with_names(d, arithmetic(d, value, _size(d), "+-*/"), _OPERAND, extra)


def _by_evaluation(d: Draft, value: int, extra: int) -> str:
    return evaluation(d, value, _size(d), extra)


def _by_equations(d: Draft, value: int, extra: int) -> str:
    name = d.letter()
    solution = {name: value} if d.coin() else {name: value, d.letter(): d.integer(1)}
    text = equations(d, solution, max(1, _size(d) - len(solution) + 1), extra)
    result = "; ".join(f"{unknown}: {solution[unknown]}" for unknown in sorted(solution, key=text.index))
    d.say(_SUPPOSE, result, equations=text)
    return name


def _by_terms(d: Draft, polynomial: Polynomial, extra: int) -> str:
    return _function(d, polynomial, _LET, lambda variable: _terms(d, polynomial, variable, extra))


def _by_combination(d: Draft, polynomial: Polynomial, extra: int) -> str:
    return _function(d, polynomial, _LET, lambda x: combination(d, polynomial, x, _size(d), extra))


def _by_derivative(d: Draft, polynomial: Polynomial, extra: int) -> str:
    order = d.between(1, 3)
    whole = antiderivative(d, polynomial, order, _size(d))
    return _function(d, polynomial, _DERIVATIVE, lambda x: polynomial_in(d, whole, x, extra), ORDINALS[order])


def _function(
    d: Draft, polynomial: Polynomial, choices: list[Wording], body: Callable[[str], str], nth: str = ""
) -> str:
    name, variable = d.letter(), d.letter()
    head = f"{name}({variable})"
    d.say(choices, f"{head}: {standard(polynomial, variable)}", name=head, body=body(variable), nth=nth)
    return name


def _polynomial_definer(d: Draft, polynomial: Polynomial) -> Callable[[Draft, Polynomial, int], str]:
    whole = all(c.denominator == 1 for c in polynomial)
    return d.rng.choice((_by_terms, _by_derivative, _by_combination)[: 2 + whole])


def _terms(d: Draft, polynomial: Polynomial, variable: str, extra: int) -> str:
    return _with_names(d, uncollected(d, polynomial, variable, _size(d)), _CONSTANT, extra)


def _with_names(d: Draft, text: str, numbers: re.Pattern[str], extra: int) -> str:
    """Puts defined names in the places of some of the text's numbers."""
    if not extra:
        return text
    if not (found := list(numbers.finditer(text))):
        raise Unfit
    chosen = d.rng.sample(found, d.between(1, min(extra, len(found))))
    chosen.sort(key=re.Match.start, reverse=True)
    names = operands(d, [Fraction(number[0].strip("()")) for number in chosen], extra)
    for number, name in zip(chosen, names, strict=True):
        if name.isalpha():
            text = text[: number.start()] + name + text[number.end() :]
    return text


def _is_fit(a: int, b: int = 1, c: int = 0, e: int = 1) -> bool:
    """Whether the matrix is invertible, with any second unknown in both rows."""
    return a * e != b * c and b * e != 0


def _quotient(value: Number, divisor: int) -> Number:
    return Fraction(value, divisor) if value % divisor else value // divisor


_NUMBER_DEFINERS: dict[type, Sequence[Callable[[Draft, Any, int], str]]] = {
    int: (_by_sum, _by_arithmetic, _by_evaluation, _by_equations, _by_equations),
    Fraction: (_by_sum, _by_arithmetic),
    Decimal: (_by_sum,),
}
