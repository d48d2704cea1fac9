"""Converts units, and counts minutes on a twelve-hour clock."""

import re
from fractions import Fraction
from typing import Any

from lightning_calc.symbolic import units
from lightning_calc.symbolic.calls.arguments import Argument, Calls, Text
from lightning_calc.symbolic.calls.numbers import decimal
from lightning_calc.symbolic.errors import CalculatorError

DAY = 24 * 60

_PREFIXES = {  # each with its symbol and its power of ten
    "": ("", 0),
    "kilo": ("k", 3),
    "centi": ("c", -2),
    "milli": ("m", -3),
    "micro": ("u", -6),
    "nano": ("n", -9),
}


def _metric(unit: str, prefixes: str) -> dict[str, Fraction]:
    return {prefix + unit: Fraction(10) ** _PREFIXES[prefix][1] for prefix in ("", *prefixes.split())}


def _sized(**sizes: int) -> dict[str, Fraction]:
    return {unit: Fraction(size) for unit, size in sizes.items()}


# The Mathematics Dataset's units of one dimension, with the sizes from which its questions are made.
# A month has no fixed number of days, so time has two.
DIMENSIONS = [
    _metric("meter", "kilo centi milli micro nano"),
    _metric("second", "milli micro nano") | _sized(minute=60, hour=3600, day=86_400, week=604_800),
    _sized(month=1, year=12, decade=120, century=1200, millennium=12_000),
    _metric("gram", "kilo milli micro nano") | _sized(tonne=10**6),
    _metric("litre", "milli"),
]
SYMBOLS = {"tonne": "t"} | {
    prefix + unit: letter + unit[0]
    for prefix, (letter, _) in _PREFIXES.items()
    for unit in ("meter", "second", "gram", "litre")
}

_TIME = re.compile(r"(0?[1-9]|1[0-2]):([0-5][0-9]) ?([AP])M", re.IGNORECASE)


def plural(unit: str) -> str:
    return {"century": "centuries", "millennium": "millennia"}.get(unit, f"{unit}s")


def clock(minutes: int) -> str:
    """The time of day so many minutes after midnight."""
    hour, minute = divmod(minutes % DAY, 60)
    return f"{hour % 12 or 12}:{minute:02} {'AP'[hour // 12]}M"


# Every spelling of each dimension's units, by the dimension's first unit.
UNIT_CLASSES = {
    next(iter(dimension)): frozenset(
        spelling
        for unit in dimension
        for name in (unit, unit.replace("meter", "metre").replace("litre", "liter"))
        for spelling in (name, plural(name), SYMBOLS.get(unit, unit))
    )
    for dimension in DIMENSIONS
}


def _unit(argument: Argument) -> Any:
    if (found := units.unit(argument.text)) is None:
        raise argument.fault("a unit such as kg, miles or hours")
    return found


def _convert(amount: Argument, source: Argument, target: Argument) -> str:
    old, new = _unit(source), _unit(target)
    if old.dimensionality != new.dimensionality:
        raise CalculatorError("domain", f"{source.text} cannot be converted to {target.text}")
    return decimal(units.convert(amount.number, old, new))


def _minutes(time: Argument) -> int:
    if not (found := _TIME.fullmatch(time.text)):
        raise time.fault("a time such as 9:05 PM")
    return (int(found[1]) % 12 + 12 * (found[3] in "Pp")) * 60 + int(found[2])


def _between(start: Argument, end: Argument) -> int:
    """From 11:00 PM to 1:00 AM is a night, but 3:00 PM and 2:30 PM may be of one day."""
    if -DAY // 2 < (minutes := _minutes(end) - _minutes(start)) < 0:
        raise CalculatorError("domain", f"{end.text} may be of the same day as {start.text} or of the next")
    return minutes % DAY


CALLS: Calls = {
    "convert": _convert,
    "howmany": lambda target, amount, source: _convert(amount, source, target),
    "after": lambda minutes, time: Text(clock(_minutes(time) + minutes.integer)),
    "before": lambda minutes, time: Text(clock(_minutes(time) - minutes.integer)),
    "between": _between,
}
