"""Compares and sorts. A value is given back as it was written, or by the letter of its choice."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from lightning_calc.symbolic.calls.arguments import Argument, Calls, Text
from lightning_calc.symbolic.calls.words import ordinal
from lightning_calc.symbolic.errors import CalculatorError

_CHOICE = re.compile(r"(?:^|\s)\(([a-z])\)\s")


def _ranked(values: Sequence[Argument], key: Callable[[Fraction], Fraction]) -> list[tuple[Fraction, str]]:
    """Equal values keep their order. One argument may hold all of them, as `(a) 3 (b) -1/2`."""
    labelled = [(value.text, value) for value in values]
    if len(values) == 1 and _CHOICE.match(values[0].text):
        _, *parts = _CHOICE.split(values[0].text)
        choices = (replace(values[0], text=text.strip()) for text in parts[1::2])
        labelled = list(zip(parts[::2], choices, strict=True))
    return sorted(((key(value.number), label) for label, value in labelled), key=operator.itemgetter(0))


def _sorted(key: Callable[[Fraction], Fraction], first: Argument, *rest: Argument) -> Text:
    return Text(", ".join(label for _, label in _ranked([first, *rest], key)))


def _kth(key: Callable[[Fraction], Fraction], first: Argument, *rest: Argument) -> Text:
    rank = ordinal(first.text)
    ranked = _ranked(rest if rank else [first, *rest], key)
    if (rank or 1) > len(ranked):
        raise first.fault(f"a rank of at most {len(ranked)}")
    return _at(ranked, rank or 1)


def _closest(target: Argument, first: Argument, *rest: Argument) -> Text:
    goal = target.number
    return _at(_ranked([first, *rest], lambda value: abs(value - goal)), 1)


def _at(ranked: Sequence[tuple[Fraction, str]], rank: int) -> Text:
    """A tie leaves the answer open: the second biggest of 5, 5 and 3 may be either number."""
    key, label = ranked[rank - 1]
    if len(dict(ranked[:rank])) < rank or any(k == key and other != label for k, other in ranked):
        raise CalculatorError("domain", "some of the values tie, so there is no single answer")
    return Text(label)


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
