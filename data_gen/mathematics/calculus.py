"""Derivatives of polynomials."""

import math

from data_gen.mathematics.definitions import polynomial_in
from data_gen.mathematics.draft import COMPOSED, Draft, Module, wordings
from data_gen.mathematics.terms import power, random_polynomial, standard, term, total
from lightning_calc.symbolic.calls.words import ORDINALS

_NTH = ("Find the [{nth}] derivative of [{p}]%s.", "What is the [{nth}] derivative of [{p}]%s?")
_FIRST = ("Differentiate [{p}]%s.", "What is the derivative of [{p}]%s?")
_NAMED = wordings(
    derivative=[sentence % " wrt [{x}]" for sentence in _NTH],
    diff=[*(sentence % " wrt [{x}]" for sentence in _FIRST), _FIRST[0] % " with respect to [{x}]"],
)
_UNNAMED = wordings(derivative=[s % "" for s in _NTH], diff=[s % "" for s in _FIRST])

_Terms = dict[tuple[int, ...], int]  # the coefficient of each combination of exponents


def _ask(d: Draft, p: str, x: str, order: int, result: str, named: bool) -> None:
    choices = [w for w in _NAMED + _UNNAMED * (not named) if order == 1 or "{nth}" in w.sentence]
    d.say(choices, result, p=p, x=x, nth=ORDINALS[order])


def _differentiate(d: Draft) -> None:
    variables = sorted(d.letter() for _ in range(d.between(1, 4)))
    axis, order, size = d.between(0, len(variables) - 1), d.between(1, 3), d.size - 0.5
    highest = [d.between(1, 3) for _ in variables]
    terms: _Terms = {}
    # Some terms vanish in the derivative, and others do not.
    for exponents in (0, order - 1), (order, order + d.between(0, 3)):
        for share in d.shares(size, d.between(1, 1 + int(size / 2))):
            key = [d.between(0, most) for most in highest]
            key[axis] = d.between(*exponents)
            terms[tuple(key)] = d.nonzero(share)
    derivative = {
        (*key[:axis], key[axis] - order, *key[axis + 1 :]): coefficient * math.perm(key[axis], order)
        for key, coefficient in terms.items()
        if key[axis] >= order
    }
    p, result = _standard(terms, variables), _standard(derivative, variables)
    _ask(d, p, variables[axis], order, result, named=len(variables) > 1)


def _standard(terms: _Terms, variables: list[str]) -> str:
    keys = sorted(terms, reverse=True)
    return total(term(terms[key], "*".join(filter(None, map(power, variables, key)))) for key in keys)


def _differentiate_composed(d: Draft) -> None:
    order, size, x = d.between(1, 3), max(0, d.size - 0.5), d.letter()
    kept = random_polynomial(d, d.between(0, 3), size)
    p = polynomial_in(d, [*random_polynomial(d, order - 1, size), *kept], x, d.extra)
    derivative = [c * math.perm(n + order, order) for n, c in enumerate(kept)]
    _ask(d, p, x, order, standard(derivative, x), named=True)


MODULES = {
    "differentiate": Module(_differentiate),
    "differentiate_composed": Module(_differentiate_composed, COMPOSED),
}
