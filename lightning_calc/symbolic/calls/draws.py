"""The probability of drawing given letters from a bag, without replacement."""

import re
from collections import Counter
from collections.abc import Sequence

from lightning_calc.symbolic.arithmetic import Number, apply
from lightning_calc.symbolic.calls.arguments import Argument, Calls
from lightning_calc.symbolic.errors import CalculatorError
from lightning_calc.symbolic.functions import call

_LETTERS = re.compile("[a-z]+")
_ENTRY = re.compile(r"\s*(?P<letter>[a-z])\s*:\s*(?P<count>[0-9]+)\s*")
_COUNTED = re.compile(r"(?P<count>[0-9]+)\s*(?P<letter>[a-z])")


def _counts(argument: Argument, parts: Sequence[str], pattern: re.Pattern[str], like: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for part in parts:
        if not (found := pattern.fullmatch(part)):
            raise argument.fault(f"letters such as {like}")
        counts[found["letter"]] += int(found["count"])
    return counts


def _letters(argument: Argument) -> Counter[str]:
    if not _LETTERS.fullmatch(argument.text):
        raise argument.fault("letters such as aab")
    return Counter(argument.text)


def _bag(bag: Argument) -> Counter[str]:
    if bag.text.startswith("{") and bag.text.endswith("}"):
        return _counts(bag, bag.text[1:-1].split(","), _ENTRY, "{a: 2, b: 1}")
    return _letters(bag)


def _probability(ways: str, drawn: Argument, bag: Counter[str], wanted: Counter[str]) -> Number:
    """`ways` names the function that counts draws: P if their order matters, and C if not."""
    if drawn.number != wanted.total():
        raise drawn.fault(f"as many draws as wanted letters, which are {wanted.total()}")
    if wanted.total() > bag.total():
        raise CalculatorError("domain", "more letters are drawn than the bag holds")
    good: Number = 1
    for letter, count in wanted.items():
        good = apply("*", good, call(ways, [bag[letter], count]))
    return apply("/", good, call(ways, [bag.total(), wanted.total()]))


def _pickfrom(drawn: Argument, bag: Argument, first: Argument, *rest: Argument) -> Number:
    lists = (_counts(each, re.split(r"\s+and\s+", each.text), _COUNTED, "2 a") for each in (first, *rest))
    return _probability("C", drawn, _bag(bag), sum(lists, Counter()))


def _pick(first: Argument, second: Argument, third: Argument, *rest: Argument) -> Number:
    arguments = [first, second, third, *rest]
    *wanted, drawn, bag = arguments
    return _pickfrom(drawn, bag, *wanted)


def _sequencefrom(drawn: Argument, bag: Argument, letters: Argument) -> Number:
    return _probability("P", drawn, _bag(bag), _letters(letters))


CALLS: Calls = {
    "pick": _pick,
    "pickfrom": _pickfrom,
    "sequence": lambda letters, drawn, bag: _sequencefrom(drawn, bag, letters),
    "sequencefrom": _sequencefrom,
}
