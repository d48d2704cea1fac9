"""Compares and sorts. A value is given back as it was written, or by the letter of its choice."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from lightning_calc.symbolic.calls.arguments import Argument, Calls, Text
from lightning_calc.symbolic.calls.words import ordinal

_CHOICE = re.compile(r"(?:^|\s)\(([a-z])\)\s")


def _ranked(values: Sequence[Argument], key: Callable[[Fraction], Fraction]) -> list[str]:
    """Equal values keep their order. One argument may hold all of them, as `(a) 3 (b) -1/2`."""
    labelled = [(value.text, value) for value in values]
    if len(values) == 1 and _CHOICE.match(values[0].text):
        _, *parts = _CHOICE.split(values[0].text)
        choices = (replace(values[0], text=text.strip()) for text in parts[1::2])
        labelled = list(zip(parts[::2], choices, strict=True))
    return [label for label, _ in sorted(labelled, key=lambda pair: key(pair[1].number))]


def _sorted(key: Callable[[Fraction], Fraction], first: Argument, *rest: Argument) -> Text:
    return Text(", ".join(_ranked([first, *rest], key)))


def _kth(key: Callable[[Fraction], Fraction], first: Argument, *rest: Argument) -> Text:
    rank = ordinal(first.text)
    ranked = _ranked(rest if rank else [first, *rest], key)
    if (rank or 1) > len(ranked):
        raise first.fault(f"a rank of at most {len(ranked)}")
    return Text(ranked[(rank or 1) - 1])


def _closest(target: Argument, first: Argument, *rest: Argument) -> Text:
    goal = target.number
    return Text(_ranked([first, *rest], lambda value: abs(value - goal))[0])


def _compare(holds: Callable[[Fraction, Fraction], bool], a: Argument, b: Argument) -> bool:
    return holds(a.number, b.number)


CALLS: Calls = {
    **{name: partial(_compare, getattr(operator, name)) for name in ("lt", "le", "gt", "ge", "eq", "ne")},
    "ascending": partial(_sorted, operator.pos),
    "descending": partial(_sorted, operator.neg),
    "smallest": partial(_kth, operator.pos),
    "biggest": partial(_kth, operator.neg),
    "closest": _closest,
}
