"""Calls in the words of a textbook, such as `round 47 / 5 up`, `solve 3x - 4 > 11` and `2 kg to oz`."""

import re
from collections.abc import Callable

from lightning_calc.symbolic import units
from lightning_calc.symbolic.parser import check_size
from lightning_calc.symbolic.worded import algebra, clock, numbers
from lightning_calc.symbolic.worded.amounts import Result, amount
from lightning_calc.symbolic.worded.clock import TIME
from lightning_calc.symbolic.worded.measures import has_measures
from lightning_calc.symbolic.worded.notation import CURRENCY

# The first pattern that fits the whole text is called, with its groups.
_CALLS: list[tuple[str, Callable[..., Result]]] = [
    (r"solve (.+) for ([A-Za-z])", algebra.solve_for),
    (r"solve (.+)", algebra.solve),
    (r"simplify (.+:.+)", numbers.ratio),
    (r"(expand|factor|factori[sz]e|simplify) (.+)", algebra.rewrite),
    (r"differentiate (.+?)(?: with respect to ([A-Za-z]))?", algebra.differentiate),
    (r"(.+?) where (.+=.+)", algebra.substitute),
    (r"compare (.+)", numbers.compare),
    (r"round (.+) to (\d\d?) decimal places?", numbers.to_places),
    (r"round (.+) to (\d\d?) significant (?:figure|digit)s?", numbers.to_figures),
    (r"round (.+?)(?: (up|down))?(?: to the nearest (.+))?", numbers.rounded),
    (r"(.+) as an? (percent|percentage|fraction|decimal|mixed number)", numbers.in_form),
    (r"(.+) [/÷] (.+) with remainder", numbers.with_remainder),
    (r"prime factors of (.+)", numbers.prime_factors),
    (r"factors of (.+)", numbers.factors),
    (r"primes from (\S+) to (\S+)", numbers.primes),
    (r"multiples of (\S+) from (\S+) to (\S+)", numbers.multiples),
    (r"place values of (.+)", numbers.place_values),
    (rf"({TIME}) - ({TIME})(?: to (\w+))?", clock.between),
    (rf"({TIME}) ([-+]) (.+)", clock.shifted),
    (rf"(.+) to ({units.UNIT})", lambda text, unit: [amount(text, unit)]),
    (r"(.*[<>≤≥].*)", algebra.solve),
]


def call(text: str) -> Result:
    check_size(text := " ".join(text.split()))
    for pattern, function in _CALLS:
        if found := re.fullmatch(pattern, text):
            return function(*found.groups())
    return [amount(text)]


def is_worded(text: str) -> bool:
    """Whether the text has words, times, money, units or an inequality, as a worded call may."""
    check_size(text := " ".join(text.split()))
    if any(re.fullmatch(pattern, text) for pattern, _ in _CALLS):
        return True
    if re.search("[=:;]", text):
        return False
    return bool(re.search(rf"{CURRENCY}| of |\d x \d", text)) or has_measures(text)
