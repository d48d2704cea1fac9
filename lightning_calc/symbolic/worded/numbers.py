"""Rounding, comparing, divisibility and the forms of a number."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from lightning_calc.symbolic import units
from lightning_calc.symbolic.answers import decimal_or_fraction
from lightning_calc.symbolic.arithmetic import apply
from lightning_calc.symbolic.calls.numbers import decimal
from lightning_calc.symbolic.calls.words import number_in_words, place_value
from lightning_calc.symbolic.errors import CalculatorError, too_large
from lightning_calc.symbolic.functions import call
from lightning_calc.symbolic.worded.amounts import Amount, Result, amount
from lightning_calc.symbolic.worded.clock import TIME, minutes_of

MAX_FACTORED = 10**10
MAX_RANGE = 10_000

_STEPS = dict.fromkeys(("whole number", "integer", "dollar", "pound", "euro", "percent"), "1")
_STEPS |= {"cent": "0.01", "penny": "0.01", "half": "0.5"}
_PLACES = [
    *"millionth,hundred-thousandth,ten-thousandth,thousandth,hundredth,tenth,one,ten,hundred".split(","),
    *(f"{lead}{name}" for name in ("thousand", "million", "billion") for lead in ("", "ten ", "hundred ")),
]
_LIST_COMMA = re.compile(r", (?![^()]*\))")


def rounded(text: str, direction: str | None, step: str | None) -> Result:
    """A half goes away from zero. `step` is what to round to, such as `hundred`, `0.5` or `cent`."""
    step = _STEPS.get(step or "integer", step or "")
    size = number_in_words(step) or place_value(f"{step}s") or amount(step).value
    return _to_step(amount(text), {"up": "ceil", "down": "floor"}.get(direction or "", "round"), size)


def to_places(text: str, count: str) -> Result:
    return _to_step(amount(text), "round", Fraction(1, 10 ** int(count)))


def to_figures(text: str, count: str) -> Result:
    size = abs((found := amount(text)).shown) or Fraction(1)
    power = len(str(size.numerator)) - len(str(size.denominator))
    power -= size < Fraction(10) ** power
    return _to_step(found, "round", Fraction(10) ** (power + 1 - int(count)))


def _to_step(found: Amount, function: str, step: Fraction) -> Result:
    value = Fraction(apply("*", call(function, [apply("/", found.shown, step)]), step))
    if found.style == "percent":
        return [Amount(value / 100, "percent")]
    return [Amount(value, "decimal", found.currency, found.unit)]


def in_form(text: str, form: str) -> Result:
    found = replace(amount(text), currency="")
    if form.startswith("percent"):
        return [replace(found, style="percent", formula="")]
    if form == "decimal":
        return [replace(found, style="decimal")]
    whole, part = divmod(abs(found.value), 1)
    if form == "mixed number" and whole and part and found.is_exact:
        return [f"{'-' * (found.value < 0)}{whole} {part} {found.unit}".strip()]
    return [replace(found, style="fraction")]


def with_remainder(dividend: str, divisor: str) -> Result:
    top, bottom = amount(dividend), amount(divisor)
    times = math.floor(apply("/", top.value, _in_unit_of(top, bottom)))
    return [f"{times} remainder ", replace(top, value=top.value - times * _in_unit_of(top, bottom))]


def compare(listed: str) -> Result:
    """A true statement: about two values as they stand, and about more in ascending order."""
    texts = _LIST_COMMA.split(listed.replace(" and ", ", ").replace(",, ", ", "))
    if len(texts) < 2:
        raise CalculatorError("syntax", "compare takes at least two values, parted by a comma and a space")
    if all(re.fullmatch(TIME, text) for text in texts):
        values = [Fraction(minutes_of(text)) for text in texts]
    else:
        amounts = list(map(amount, texts))
        values = [_in_unit_of(amounts[0], each) for each in amounts]
    rows = list(zip(values, texts, strict=True))
    rows = sorted(rows, key=lambda row: row[0]) if len(rows) > 2 else rows
    rest = (f" {'<' if a < b else '>' if a > b else '='} {text}" for (a, _), (b, text) in pairwise(rows))
    return [rows[0][1], *rest]


def _in_unit_of(first: Amount, other: Amount) -> Fraction:
    if not (first.unit or other.unit) or first.unit == other.unit:
        return other.value
    return units.convert(units.quantity(other.value, units.unit(other.unit) or ""), first.unit or other.unit)


def factors(text: str) -> Result:
    number = _factorable(text)
    small = [n for n in range(1, math.isqrt(number) + 1) if number % n == 0]
    return [_listed(sorted({*small, *(number // n for n in small)}))]


def prime_factors(text: str) -> Result:
    rest, found, prime = _factorable(text), [], 2
    while prime * prime <= rest:
        while rest % prime == 0:
            found.append(prime)
            rest //= prime
        prime += 1
    return [" * ".join(map(str, [*found, rest] if rest > 1 or not found else found))]


def primes(low: str, high: str) -> Result:
    return [_listed([n for n in _range(low, high) if n > 1 and call("isprime", [n])])]


def multiples(text: str, low: str, high: str) -> Result:
    number = _factorable(text)
    return [_listed([n for n in _range(low, high) if n % number == 0])]


def _factorable(text: str) -> int:
    if (number := amount(text).value).denominator != 1 or number < 1:
        raise CalculatorError("domain", f"{text[:30]} is not a positive whole number")
    if number > MAX_FACTORED:
        raise too_large(f"{MAX_FACTORED:,} for factors")
    return int(number)


def _range(low: str, high: str) -> range:
    first, last = math.ceil(amount(low).value), math.floor(amount(high).value)
    if last - first >= MAX_RANGE:
        raise too_large(f"{MAX_RANGE:,} numbers in a range")
    return range(first, last + 1)


def _listed(numbers: list[int]) -> str:
    """A network cannot count, so a list says how long it is."""
    shown = map(str, numbers if len(numbers) <= 24 else [*numbers[:3], "...", *numbers[-2:]])
    return f"{', '.join(shown)} ({len(numbers)} in all)" if numbers else "there are none"


def place_values(text: str) -> Result:
    whole, _, part = decimal(abs(amount(text).value)).partition(".")
    ones = _PLACES.index("one")
    if "/" in whole or len(part) > ones or len(whole) > len(_PLACES) - ones:
        raise too_large("12 digits before the point and 6 after it")
    names = _PLACES[ones - len(part) : ones + len(whole)][::-1]
    return [" + ".join(f"{d} {name}{'s' * (d != '1')}" for d, name in zip(whole + part, names, strict=True))]


def ratio(terms: str) -> Result:
    amounts = [amount(term) for term in terms.split(":")]
    values = [_in_unit_of(amounts[0], each) for each in amounts]
    unit = Fraction(math.gcd(*(v.numerator for v in values)), math.lcm(*(v.denominator for v in values)))
    return [":".join(decimal_or_fraction(Fraction(apply("/", value, unit))) for value in values)]
