"""Linear equations, the roots of polynomials, and sequences."""

import math
from collections import Counter
from functools import partial, reduce

from data_gen.mathematics.definitions import equations, polynomial_in
from data_gen.mathematics.draft import Draft, Module, with_composed, wordings
from data_gen.mathematics.terms import Polynomial, power, standard, term, times
from lightning_calc.symbolic.arithmetic import Number

_LINEAR = wordings(solve="Solve [{equations}] for [{x}].")
_ROOTS = wordings(
    solve=(
        "What is {x} in [{p} = 0]?",
        "Solve [{p} = 0] for [{x}].",
        "Find {x} such that [{p} = 0].",
        "Find {x}, given that [{p} = 0].",
        "Determine {x} so that [{p} = 0].",
        "Determine {x}, given that [{p} = 0].",
        "Solve [{p} = 0].",
    )
)
# These are solved as any other definition is, so the network need not look ahead to tell them apart.
_STATED = wordings(let=("Let [{p} = 0].", "Suppose [{p} = 0]."))
_ASKED = wordings(value=("What is [{x}]?", "Calculate [{x}]."))
_FACTOR = wordings(factor="Factor [{p}].")
_NEXT = wordings(
    next=("What is next in [{terms}]?", "What comes next: [{terms}]?", "What is the next term in [{terms}]?")
)
_NTH = wordings(term="What is the [{n}]'th term of [{terms}]?")


def _linear(unknowns: int, d: Draft) -> None:
    sizes = d.shares(d.size / 4, unknowns, 1)
    solution = {d.letter(): d.integer(size) for size in sizes}
    x = next(iter(solution))
    d.say(_LINEAR, solution[x], x=x, equations=equations(d, solution, max(1, d.size - sum(sizes)), d.extra))


def _polynomial_roots(d: Draft) -> None:
    count, scale_size = d.between(2, 5), min(1, d.size / 2)
    repeats = sum(d.coin(0.2) for _ in range(count - 1))
    sizes = d.shares(d.size - scale_size, count - repeats)
    distinct: list[Number] = [d.fraction(size) if d.coin(0.1) else d.integer(size) for size in sizes]
    roots = Counter([*distinct, *d.rng.choices(distinct, k=repeats)])
    scale = d.nonzero(scale_size) if d.coin() else d.fraction(scale_size)
    lines: list[Polynomial] = [[-root.numerator, root.denominator] for root in roots.elements()]
    x = d.letter()
    p = polynomial_in(d, [scale * c for c in reduce(times, lines)], x, d.extra)
    listed = ", ".join(map(str, sorted(roots)))
    if d.coin():
        d.say(_FACTOR, term(scale, _factors(roots, x)), p=p)
    elif d.coin(len(_ROOTS) / (len(_ROOTS) + len(_STATED) * len(_ASKED))):
        d.say(_ROOTS, listed, p=p, x=x)
    else:
        d.say(_STATED, f"{x}: {listed}", p=p)
        d.say(_ASKED, listed, x=x)


def _factors(roots: Counter[Number], x: str) -> str:
    """In SymPy's order: the variable alone, and then by the two coefficients."""
    lines = sorted((root != 0, root.denominator, -root.numerator, n) for root, n in roots.items())
    return "*".join(power(f"({standard([b, a], x)})" if b else x, n) for _, a, b, n in lines)


def _sequence(asks_for_next: bool, d: Draft) -> None:
    degree = d.between(1, 3)
    # The higher powers get smaller coefficients, which keeps the terms short.
    tilt = math.log10(degree + 2)
    sizes = [share + (degree / 2 - n) * tilt for n, share in enumerate(d.shares(d.size, degree + 1))]
    polynomial = [*map(d.integer, sizes[:-1]), d.nonzero(sizes[-1])]
    places = range(1, degree + d.between(4, 7))
    *shown, following = (sum(c * place**n for n, c in enumerate(polynomial)) for place in places)
    terms, n = ", ".join(map(str, shown)), d.letter()
    if asks_for_next:
        d.say(_NEXT, following, terms=terms)
    else:
        d.say(_NTH, standard(polynomial, n), n=n, terms=terms)


MODULES = {
    **with_composed(
        linear_1d=partial(_linear, 1), linear_2d=partial(_linear, 2), polynomial_roots=_polynomial_roots
    ),
    "sequence_next_term": Module(partial(_sequence, True)),
    "sequence_nth_term": Module(partial(_sequence, False)),
}
