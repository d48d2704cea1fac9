"""Units and times of day."""

import math

from data_gen.mathematics.draft import Draft, Module, wordings, written
from data_gen.mathematics.numbers import in_words, misspelled
from lightning_calc.symbolic.calls.measures import DAY, DIMENSIONS, SYMBOLS, clock, plural
from lightning_calc.symbolic.calls.words import ORDINALS

_AMOUNT = wordings(
    howmany="How many [{new}] are there in [{amount}]{gap}[{old}]?",
    convert=("What is [{amount}]{gap}[{old}] in [{new}]?", "Convert [{amount}]{gap}[{old}] to [{new}]."),
)
_SHARE = _AMOUNT[:2]
_BEFORE = wordings(before="What is [{minutes}] minutes before [{end}]?")
_AFTER = wordings(after="What is [{minutes}] minutes after [{start}]?")
_BETWEEN = wordings(between="How many minutes are there between [{start}] and [{end}]?")
_PARTS = {2: ("half", "halves"), 4: ("quarter", "quarters")} | {
    n: (word, f"{word}s") for n, word in enumerate(ORDINALS) if n > 2 and n != 4
}


def _conversion(d: Draft) -> None:
    units, convert = d.rng.choice(DIMENSIONS), d.rng.choice((_decimal, _share))
    while not d.steps:
        old, new = d.rng.sample(list(units), 2)
        convert(d, old, new, *(units[old] / units[new]).as_integer_ratio())


def _decimal(d: Draft, old: str, new: str, above: int, below: int) -> None:
    # With the factors other than 2 and 5 in the amount, the answer's decimal ends.
    amount = d.decimal(7, signed=False) * (below // math.gcd(below, 10**30))
    if d.allows(written(amount)):
        gap, unit = ("", SYMBOLS[old]) if old in SYMBOLS and d.coin() else (" ", plural(old))
        result = written(amount * above / below)
        d.say(_AMOUNT, result, amount=written(amount), gap=gap, old=unit, new=plural(new))


def _share(d: Draft, old: str, new: str, above: int, below: int) -> None:
    share = abs(d.fraction(2.3))
    result, rest = divmod(share.numerator * above, share.denominator * below)
    if not rest and result <= 100_000 and d.allows(amount := str(share)):
        if share.denominator in _PARTS and d.coin():
            part = misspelled(_PARTS[share.denominator][share.numerator > 1])
            amount = f"{in_words(share.numerator, '-')} {part}"
        d.say(_SHARE, result, amount=amount, gap=" of a ", old=old, new=plural(new))


def _time(d: Draft) -> None:
    while not d.allows(str(minutes := d.between(1, DAY // 2 - 1))):
        pass
    start, end = clock(first := d.between(1, DAY - 1)), clock(first + minutes)
    choices, result = d.rng.choice([(_BEFORE, start), (_AFTER, end), *[(_BETWEEN, str(minutes))] * 2])
    d.say(choices, result, minutes=minutes, start=start, end=end)


MODULES = {"conversion": Module(_conversion), "time": Module(_time)}
