"""The units of school mathematics. Pint converts them, in exact fractions."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from lightning_calc.symbolic.arithmetic import Number, bounded
from lightning_calc.symbolic.errors import CalculatorError, unsolved

# Pint knows far more, such as the barn and the nanoday, which a word problem never means as units.
_SCHOOL = frozenset(
    [
        *"inch foot yard mile hectare metric_ton ounce pound stone ton cubic_centimeter teaspoon tablespoon "
        "fluid_ounce cup pint quart gallon minute hour day week fortnight mile_per_hour kilometer_per_hour "
        "knot degree_Celsius degree_Fahrenheit kelvin calorie kilocalorie".split(),
        *(
            prefix + name
            for prefix in ("", *"kilo hecto deca deci centi milli micro nano".split())
            for name in ("meter", "gram", "liter")
        ),
        *(f"{prefix}second" for prefix in ("", "milli", "micro", "nano")),
        *(
            prefix + name
            for prefix in ("", "kilo", "mega", "giga")
            for name in ("watt", "watt_hour", "joule")
        ),
    ]
)
# Pint's year has 365.25 days, its acre is in survey feet, and its byte is a plain number.
_DEFINITIONS = {
    "month months": "[calendar]",
    "year years yr yrs": "12 * own_month",
    "decade decades": "120 * own_month",
    "century centuries": "1200 * own_month",
    "millennium millennia": "12000 * own_month",
    "acre acres": "43560 * foot ** 2",
    "dollar dollars": "[money]",
    "cent cents": "own_dollar / 100",
    "byte bytes": "[storage]",
    "kB KB kilobyte kilobytes": "1000 * own_byte",
    "MB megabyte megabytes": "1000 * own_kB",
    "GB gigabyte gigabytes": "1000 * own_MB",
    "TB terabyte terabytes": "1000 * own_GB",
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
_SINGULARS = {"feet": "foot", "inches": "inch", "centuries": "century", "millennia": "millennium"}
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "^2": 2, "^3": 3, "²": 2, "³": 3}
_FACTOR = r"(?:(?:square|sq|cubic) )?(?:fl |fluid )?°?[A-Za-z]+(?:\^[23]|[²³])?"
_POWER = re.compile(r"(?:(square|sq|cubic) )?(.+?)(\^[23]|[²³])?")

UNIT = rf"{_FACTOR}(?:(?:/| per ){_FACTOR})?"  # such as cm, square feet, m^3 or km/h


@lru_cache(maxsize=1024)
def unit(text: str) -> Any:
    """Pint's unit of that spelling, or None if it is not one of school mathematics."""
    if not re.fullmatch(UNIT, text):
        return None
    factors = [_factor(part) for part in re.split("/| per ", text)]
    if len(factors) > 2 or any(factor is None for factor in factors):
        return None
    if len(factors) == 1:
        return factors[0]
    return None if any(map(is_temperature, factors)) else factors[0] / factors[1]


def quantity(value: Number, unit: Any = "") -> Any:
    return _registry().Quantity(Fraction(value), unit)


def convert(value: Number, source: Any, target: Any) -> Fraction:
    """So many of the unit `source`, in the unit `target`."""
    source, target = _registry().Unit(source), _registry().Unit(target)
    if source.dimensionality == target.dimensionality:
        return Fraction(bounded(quantity(value, source).m_as(target)))
    if source.dimensionless or target.dimensionless:
        raise CalculatorError("syntax", "a number lacks its unit")
    if {*source.dimensionality, *target.dimensionality} >= {"[calendar]", "[time]"}:
        raise unsolved("a month or a year has no fixed number of days")
    raise CalculatorError("domain", f"{symbol(source)} and {symbol(target)} measure different things")


def reduced(unit: Any) -> Any:
    """With one unit of each kind, so that m*cm is m^2. Pint's own method takes roots, in floats."""
    found = _registry().Unit("")
    first: dict[Any, Any] = {}
    for name, power in powers(unit).items() if not unit.dimensionless else ():
        own = _registry().Unit(name)
        found *= first.setdefault(own.dimensionality, own) ** power
    return found


def powers(unit: Any) -> dict[str, int]:
    return {name: int(power) for name, power in quantity(1, unit).unit_items()}


def symbol(unit: Any) -> str:
    """Pint's own formats fail on exponents that are fractions."""
    parts = (
        f"{'*/'[n < 0]}{_registry().get_symbol(name)}{f'^{abs(n)}' * (abs(n) != 1)}"
        for name, n in powers(unit).items()
    )
    return "".join(sorted(parts)).removeprefix("*").replace("own_", "")


def singular(text: str) -> str:
    """The spelling that follows a 1, as in `hour` or `mile per hour`."""
    one = re.sub(r"\w+", lambda word: _SINGULARS.get(word[0], word[0]), text)
    one = re.sub(r"(?<=\w\w)s\b", "", one, count=1)
    return one if unit(one) is not None and unit(one) == unit(text) else text


def is_temperature(unit: Any) -> bool:
    return "[temperature]" in unit.dimensionality


def _factor(text: str) -> Any:
    """Case matters only in a symbol: MB is not mb, but Miles are miles."""
    if (parts := _POWER.fullmatch(text)) is None or (parts[1] and parts[3]):
        return None
    name = _name(parts[2]) or (_name(parts[2].lower()) if len(parts[2]) > 2 else None)
    if name is None:
        return None
    found, power = _registry().Unit(name), _POWERS.get(parts[1] or parts[3])
    return found if power is None else None if is_temperature(found) else found**power


def _name(word: str) -> str | None:
    if (word := _SPELLINGS.get(word, word)).startswith("own_"):
        return word
    readings = (prefix + name for prefix, name, _ in _registry().parse_unit_name(word))
    return next((name for name in readings if name in _SCHOOL), None)


@cache
def _registry() -> Any:
    import pint  # slow to import

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for words, size in _DEFINITIONS.items():
        registry.define(f"own_{words.split()[0]} = {size}")
    return registry
