"""Draws polynomials, as lists of coefficients from the constant up, and writes them as the data set does."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from data_gen.mathematics.draft import Draft
from lightning_calc.symbolic.arithmetic import Number

Polynomial = Sequence[Number]


def random_polynomial(d: Draft, degree: int, size: float) -> list[int]:
    """The leading coefficient, and more of the others the larger the size."""
    others = d.rng.sample(range(degree), min(degree, d.between(0, int(size / 2))))
    coefficients = [0] * (degree + 1)
    for exponent, share in zip([degree, *others], d.shares(size, 1 + len(others)), strict=True):
        coefficients[exponent] = d.nonzero(share)
    return coefficients


def plus(a: Polynomial, b: Polynomial) -> list[Number]:
    return [x + y for x, y in zip_longest(a, b, fillvalue=0)]


def times(a: Polynomial, b: Polynomial) -> list[Number]:
    product: list[Number] = [0] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            product[i + j] += x * y
    return product


def power(variable: str, exponent: int) -> str:
    return "" if exponent == 0 else variable if exponent == 1 else f"{variable}**{exponent}"


def term(coefficient: Number, factors: str) -> str:
    """As SymPy prints it, with the denominator last: `3*x/5`."""
    text = loose_term(coefficient.numerator, factors)
    return text if coefficient.denominator == 1 else f"{text}/{coefficient.denominator}"


def loose_term(coefficient: Number | str, factors: str) -> str:
    """With the whole coefficient first: `3/5*x`."""
    text = str(coefficient)
    if not factors:
        return text
    return text[:-1] + factors if text in ("1", "-1") else f"{text}*{factors}"


def total(terms: Iterable[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ") or "0"


def standard(polynomial: Polynomial, variable: str) -> str:
    """By falling degree."""
    return total(term(c, power(variable, n)) for n, c in reversed(list(enumerate(polynomial))) if c)


def shuffled(d: Draft, coefficients: Sequence[Sequence[Number | str]], variable: str) -> str:
    """Each power may have several coefficients, or none."""
    terms = [loose_term(c, power(variable, n)) for n, several in enumerate(coefficients) for c in several]
    d.rng.shuffle(terms)
    return total(terms)


def uncollected(d: Draft, polynomial: Polynomial, variable: str, size: float) -> str:
    if any(c.denominator > 1 for c in polynomial):
        return shuffled(d, [[c] for c in polynomial], variable)
    return shuffled(d, scattered(d, polynomial, d.between(2, 2 + round(size / 2)), size), variable)


def scattered(d: Draft, integers: Polynomial, extra: int, size: float) -> list[list[int]]:
    """For each integer some that add up to it, with `extra` more than are needed in all. 0 may have none."""
    counts = [int(n != 0) for n in integers]
    left = extra
    while left > 0:
        place = d.between(0, len(counts) - 1)
        if (more := 1 if counts[place] else 2) <= left or not any(counts):  # A 0 takes two, which cancel.
            counts[place] += more
            left -= more
    return [_summands(d, int(n), count, size / extra) for n, count in zip(integers, counts, strict=True)]


def _summands(d: Draft, value: int, count: int, size: float) -> list[int]:
    if count < 2:
        return [value] * count
    size = max(1.0, size * 2 * d.rng.random(), len(str(abs(value))) - 0.5)
    parts = [value // count + d.integer(size) for _ in range(count - 1)]
    parts.insert(d.between(0, count - 1), value - sum(parts))
    return parts
