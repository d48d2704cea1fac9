"""Rounding, comparing, divisibility and the forms of a number."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise

from lightning_calc.symbolic.arithmetic import apply
from lightning_calc.symbolic.calls.numbers import decimal
from lightning_calc.symbolic.calls.words import number_in_words, place_value
from lightning_calc.symbolic.errors import CalculatorError, too_large, unsolved
from lightning_calc.symbolic.functions import call
from lightning_calc.symbolic.worded.amounts import Amount, Result, amount
from lightning_calc.symbolic.worded.clock import TIME, minutes_of
from lightning_calc.symbolic.worded.measures import converted, unit_of
from lightning_calc.symbolic.worded.notation import items

MAX_FACTORED = 10**10
MAX_RANGE = 10_000
MAX_VALUES = 24

_STEPS = dict.fromkeys(("whole number", "integer", "dollar", "pound", "euro", "rupee"), "1")
_STEPS |= {"cent": "0.01", "penny": "0.01", "half": "0.5", "percent": "1%", "whole percent": "1%"}
_SURE_DIGITS = 13  # of the 15 that an irrational value has
_PLACES = [
    *"millionth,hundred-thousandth,ten-thousandth,thousandth,hundredth,tenth,one,ten,hundred".split(","),
    *(f"{lead}{name}" for name in ("thousand", "million", "billion") for lead in ("", "ten ", "hundred ")),
]


def rounded(text: str, direction: str | None, step: str | None) -> Result:
    """A half goes away from zero. `step` is what to round to, such as `hundred`, `0.5`, `cent` or `5 cm`."""
    found = amount(text)
    size = _step(step or "integer", found.unit)
    if size.style == "percent" and not (found.unit or found.currency):
        found = replace(found, style="percent")
    function = {"up": "ceil", "down": "floor"}.get(direction or "", "round")
    return _to_step(found, function, _in_unit_of(found, size) if size.unit else size.shown)


def _step(text: str, unit: str) -> Amount:
    if text not in _STEPS and unit_of(text) is not None and not unit:  # The number counts that unit.
        return Amount(Fraction(1))
    if unit and unit_of(text) is not None:
        return Amount(Fraction(1), unit=text)
    size = None if text in _STEPS else number_in_words(text) or place_value(f"{text}s")
    if (found := Amount(size) if size else _exact(_STEPS.get(text, text))).value <= 0:
        raise CalculatorError("syntax", "the step to round to must be positive")
    return found


def to_places(text: str, count: str) -> Result:
    return _to_step(amount(text), "round", Fraction(1, 10 ** int(count)))


def to_figures(text: str, count: str) -> Result:
    if int(count) == 0:
        raise CalculatorError("syntax", "a number needs at least 1 significant figure")
    size = abs((found := amount(text)).shown) or Fraction(1)
    power = len(str(size.numerator)) - len(str(size.denominator))
    power -= size < Fraction(10) ** power
    return _to_step(found, "round", Fraction(10) ** (power + 1 - int(count)))


def _to_step(found: Amount, function: str, step: Fraction) -> Result:
    steps = apply("/", found.shown, step)
    if not found.is_exact and abs(steps) >= 10**_SURE_DIGITS:
        raise too_large(f"{_SURE_DIGITS} digits of an irrational number")
    value = Fraction(apply("*", call(function, [steps]), step))
    if found.style == "percent":
        return [Amount(value / 100, "percent", in_full=True)]
    return [Amount(value, "decimal", found.currency, found.unit, in_full=True)]


def in_form(text: str, form: str) -> Result:
    found = replace(amount(text), currency="")
    if form.startswith("percent"):
        if found.unit:
            raise unsolved("a measure is no percentage")
        return [replace(found, style="percent", formula="")]
    if form == "decimal":
        return [replace(found, style="decimal")]
    whole, part = divmod(abs(found.value), 1)
    if form == "mixed number" and whole and part and found.is_exact:
        return [f"{'-' * (found.value < 0)}{whole} {part} {found.unit}".strip()]
    return [replace(found, style="fraction")]


def with_remainder(dividend: str, divisor: str) -> Result:
    top, bottom = _exact(dividend), _exact(divisor)
    size = _in_unit_of(top, bottom)
    times = math.floor(apply("/", top.value, size))
    return [f"{times} remainder ", replace(top, value=Fraction(apply("-", top.value, times * size)))]


def compare(listed: str) -> Result:
    """A true statement: about two values as they stand, and about more in ascending order."""
    texts = _few(items(listed))
    if len(texts) < 2:
        raise CalculatorError("syntax", "compare takes at least two values, parted by a comma and a space")
    if all(re.fullmatch(TIME, text) for text in texts):
        values = [Fraction(minutes_of(text)) for text in texts]
    else:
        amounts = list(map(amount, texts))
        values = [_in_unit_of(amounts[0], each) for each in amounts]
        if any(_is_too_close(a, b) for a, b in combinations(amounts, 2)):
            raise too_large(f"{_SURE_DIGITS} digits of an irrational number")
    rows = list(zip(values, texts, strict=True))
    rows = sorted(rows, key=lambda row: row[0]) if len(rows) > 2 else rows
    rest = (f" {'<' if a < b else '>' if a > b else '='} {text}" for (a, _), (b, text) in pairwise(rows))
    return [rows[0][1], *rest]


def _is_too_close(a: Amount, b: Amount) -> bool:
    return a.formula != b.formula and abs(a.value - b.value) * 10**_SURE_DIGITS <= abs(a.value)


def _in_unit_of(first: Amount, other: Amount) -> Fraction:
    if first.unit or other.unit:
        return converted(other.value, other.unit or other.currency, first.unit or first.currency)
    if first.currency and other.currency not in ("", first.currency):
        raise unsolved("the currencies differ")
    return other.value


def _exact(text: str) -> Amount:
    if not (found := amount(text)).is_exact:
        raise unsolved(f"{text[:30]} is not a rational number")
    return found


def _few(texts: list[str]) -> list[str]:
    if len(texts) > MAX_VALUES:
        raise too_large(f"{MAX_VALUES} values")
    return texts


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
    if (number := _exact(text).value).denominator != 1 or number < 1:
        raise CalculatorError("domain", f"{text[:30]} is not a positive whole number")
    if number > MAX_FACTORED:
        raise too_large(f"{MAX_FACTORED:,} for factors")
    return int(number)


def _range(low: str, high: str) -> range:
    first, last = math.ceil(_exact(low).value), math.floor(_exact(high).value)
    if last - first >= MAX_RANGE:
        raise too_large(f"{MAX_RANGE:,} numbers in a range")
    return range(first, last + 1)


def _listed(numbers: list[int]) -> str:
    """A network cannot count, so a list says how long it is."""
    shown = map(str, numbers if len(numbers) <= MAX_VALUES else [*numbers[:3], "...", *numbers[-2:]])
    return f"{', '.join(shown)} ({len(numbers)} in all)" if numbers else "there are none"


def place_values(text: str) -> Result:
    if (value := _exact(text).value) < 0:
        raise unsolved("give the number without its sign")
    whole, _, part = decimal(value).partition(".")
    ones = _PLACES.index("one")
    if "/" in whole or len(part) > ones or len(whole) > len(_PLACES) - ones:
        raise too_large("12 digits before the point and 6 after it")
    names = _PLACES[ones - len(part) : ones + len(whole)][::-1]
    return [" + ".join(f"{d} {name}{'s' * (d != '1')}" for d, name in zip(whole + part, names, strict=True))]


def ratio(terms: str) -> Result:
    amounts = list(map(_exact, _few(terms.split(":"))))
    values = [_in_unit_of(amounts[0], each) for each in amounts]
    unit = Fraction(math.gcd(*(v.numerator for v in values)), math.lcm(*(v.denominator for v in values)))
    return [":".join(str(apply("/", value, unit)) for value in values)]
