"""The real roots of a polynomial with few terms and a high degree, such as t^463 + t^250 - 40."""

from itertools import pairwise
from typing import Any

import sympy
from mpmath import libmp, mp  # type: ignore[import-untyped]

from lightning_calc.symbolic.reals import RealRoot, SparseRoot, estimate, rational

Terms = list[tuple[Any, Any]]  # each a coefficient and an integer exponent

_BITS = 120
_LOG_RANGE = 2400  # Roots beyond e^2400 are past the limit on digits.


def candidate_roots(terms: Terms) -> list[Any]:
    """Every real root, and perhaps more. A root at which the sign stays is one of a derivative."""
    found = [sympy.S.Zero]
    if len(terms) == 2:
        (a, m), (b, n) = sorted(terms, key=lambda term: term[1])
        size = RealRoot(a / b if estimate(a / b) > 0 else -a / b, n - m)
        return [*found, size, -size]
    for sign in (1, -1):
        with mp.workprec(_BITS):
            found += [sign * root for root in _positive([(c * sign**n, n) for c, n in terms])]
    return found


def _positive(terms: Terms) -> list[Any]:
    """The roots and turning points. Between two turning points there is at most one root."""
    if len(terms) < 2:
        return []
    turns = _positive([(c * (n - terms[0][1]), n) for c, n in terms[1:]])
    estimates = [(mp.convert(rational(estimate(c))), int(n)) for c, n in terms]

    def sign_at(log: Any) -> int:
        values = [c * mp.exp(n * log) for c, n in estimates]
        return int(mp.sign(sum(values))) if abs(sum(values)) > max(map(abs, values)) * 1e-25 else 0

    roots = []
    logs = sorted(mp.log(mp.convert(turn.args[0])) for turn in turns)
    for low, high in pairwise([mp.mpf(-_LOG_RANGE), *logs, mp.mpf(_LOG_RANGE)]):
        if (sign := sign_at(low)) * sign_at(high) < 0:
            for _ in range(_BITS):
                middle = (low + high) / 2
                low, high = (middle, high) if sign_at(middle) == sign else (low, middle)
            near = sympy.Rational(*libmp.to_rational(mp.exp(low)._mpf_))
            roots.append(SparseRoot(near, *(part for term in terms for part in term)))
    return roots + turns
