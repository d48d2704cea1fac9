"""Times of day: so long after or before one, and how long from one to another."""

import re

from lightning_calc.symbolic.calls.measures import DAY
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.worded.amounts import Result, amount

TIME = r"(?:\d{1,2}(?::\d\d)? ?[aApP]\.?[mM]\b\.?|\d{1,2}:\d\d|noon|midnight)"

_NAMED = {"noon": "12 pm", "midnight": "12 am"}


def minutes_of(time: str) -> int:
    """Since midnight."""
    time = _NAMED.get(time, time).lower()
    hour, minute = map(int, [*re.findall(r"\d+", time), "0"][:2])
    if minute > 59 or not (1 <= hour <= 12 if has_half(time) else hour * 60 + minute <= DAY):
        raise CalculatorError("domain", f"{time} is no time of day")
    return (hour % 12 + 12 * ("p" in time) if has_half(time) else hour) * 60 + minute


def has_half(time: str) -> bool:
    """Whether the time says which half of the day it is in."""
    return any(map(str.isalpha, time))


def is_open(time: str) -> bool:
    """Whether it may be in either half of the day, as 9:40 may, and 09:40 and 21:40 may not."""
    return bool(re.fullmatch(r"(?:[1-9]|1[0-2]):\d\d", time))


def shifted(time: str, sign: str, durations: str) -> Result:
    if (shift := amount(sign + durations, "minutes").value).denominator != 1:
        raise CalculatorError("unsolved", "a time of day is counted in whole minutes")
    hour, minute = divmod((minutes_of(time) + int(shift)) % DAY, 60)
    if has_half(time):
        return [f"{hour % 12 or 12}:{minute:02} {'ap'[hour // 12]}m"]
    return [f"{hour:0{1 if is_open(time) and hour else 2}}:{minute:02}"]


def between(end: str, start: str, unit: str | None) -> Result:
    """An end that seems earlier is on the next day, or, as in 1:15 - 10:45, in the next half of it."""
    last, first = minutes_of(end), minutes_of(start)
    minutes = last - first
    if (is_open(end) and has_half(start)) or (is_open(start) and has_half(end)):
        minutes %= DAY // 2
    elif minutes < 0:
        minutes += DAY // 2 if is_open(end) and first < 13 * 60 else DAY
    return [amount(f"{minutes} min", unit or "minutes")]
