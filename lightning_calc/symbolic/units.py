"""The units of school mathematics. Pint converts them, in exact fractions."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from lightning_calc.symbolic.errors import CalculatorError

# Pint knows far more, such as the bag and the barn, which a word problem never means as units.
_SCHOOL = frozenset(
    "meter inch foot yard mile hectare gram metric_ton ounce pound stone ton liter cubic_centimeter teaspoon "
    "tablespoon fluid_ounce cup pint quart gallon second minute hour day week fortnight mile_per_hour "
    "kilometer_per_hour knot degree_Celsius degree_Fahrenheit kelvin watt watt_hour joule calorie byte".split()
)
_PREFIXES = frozenset(("", *"giga mega kilo hecto deca deci centi milli micro nano".split()))
# Pint's year has 365.25 days, and its acre is in survey feet. A month has no fixed number of days.
_DEFINITIONS = {
    "month months": "[calendar]",
    "year years yr yrs": "12 * own_month",
    "decade decades": "120 * own_month",
    "century centuries": "1200 * own_month",
    "millennium millennia": "12000 * own_month",
    "acre acres": "43560 * foot ** 2",
    "dollar dollars": "[money]",
    "cent cents": "own_dollar / 100",
}
_SPELLINGS = {word: f"own_{words.split()[0]}" for words in _DEFINITIONS for word in words.split()} | {
    "celsius": "degC",
    "fahrenheit": "degF",
    "kmph": "kph",
    "gm": "g",
    "fl oz": "floz",
    "fluid ounce": "floz",
    "fluid ounces": "floz",
}
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "^2": 2, "^3": 3, "²": 2, "³": 3}
_FACTOR = r"(?:(square|sq|cubic) )?((?:fl |fluid )?°?[A-Za-z]+)(\^[23]|[²³])?"

UNIT = rf"{_FACTOR}(?:(?:/| per ){_FACTOR})?"  # such as cm, square feet, m^3 or km/h


@lru_cache(maxsize=1024)
def unit(text: str) -> Any:
    """Pint's unit of that spelling, or None if it is not one of school mathematics."""
    if not re.fullmatch(UNIT, text):
        return None
    top, *bottom = (_factor(*re.findall(_FACTOR, part)[0]) for part in re.split("/| per ", text))
    return None if top is None or None in bottom else top / bottom[0] if bottom else top


def quantity(value: Fraction, unit: Any) -> Any:
    return _registry().Quantity(value, unit)


def convert(amount: Any, target: str) -> Fraction:
    """The number of the `target` unit in one of Pint's quantities."""
    if (wanted := unit(target)) is None:
        raise CalculatorError("syntax", f"unknown unit {target[:30]!r}")
    if not amount.is_compatible_with(wanted):
        raise mismatch(amount.units, wanted)
    return Fraction(amount.m_as(wanted))


def mismatch(one: Any, other: Any) -> CalculatorError:
    if not (symbol(one) and symbol(other)):
        return CalculatorError("syntax", "a number lacks its unit")
    if {*one.dimensionality, *other.dimensionality} >= {"[calendar]", "[time]"}:
        return CalculatorError("unsolved", "a month or a year has no fixed number of days")
    return CalculatorError("domain", f"{symbol(one)} and {symbol(other)} measure different things")


def symbol(unit: Any) -> str:
    """Pint's own formats fail on exponents that are fractions."""
    powers = [(_registry().get_symbol(name), n) for name, n in quantity(Fraction(1), unit).unit_items()]
    parts = [f"{'*/'[n < 0]}{name}{f'^{abs(n)}' * (abs(n) != 1)}" for name, n in powers]
    return "".join(sorted(parts)).removeprefix("*").replace("own_", "")


def is_temperature(amount: Any) -> bool:
    return "[temperature]" in amount.dimensionality


def _factor(before: str, word: str, after: str) -> Any:
    name = _SPELLINGS.get(word.lower(), word.lower() if len(word) > 3 else word)
    readings = _registry().parse_unit_name(name)
    known = (prefix + own for prefix, own, _ in readings if prefix in _PREFIXES and own in _SCHOOL)
    if (found := name if name.startswith("own_") else next(known, None)) is None:
        return None
    power = _POWERS.get(before or after)
    return _registry().Unit(found) ** power if power else _registry().Unit(found)


@cache
def _registry() -> Any:
    import pint  # slow to import

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for words, size in _DEFINITIONS.items():
        registry.define(f"own_{words.split()[0]} = {size}")
    return registry
