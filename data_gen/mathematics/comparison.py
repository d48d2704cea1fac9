"""Comparing, ranking and sorting numbers."""

import operator
from collections.abc import Callable
from fractions import Fraction

from data_gen.mathematics.definitions import operands
from data_gen.mathematics.draft import Draft, Value, Wording, with_composed, wordings
from lightning_calc.symbolic.calls.words import ORDINALS


def _is(*relations: str) -> list[str]:
    return [f"Is [{{p}}] {relation} [{{q}}]?" for relation in relations]


def _in_order(*words: str) -> list[str]:
    return [f"{verb} [{{values}}] in {word} order." for verb in ("Sort", "Put") for word in words]


_RELATIONS = [
    (getattr(operator, name), wordings(**{name: sentences}))
    for name, sentences in {
        "lt": _is("<", "less than", "smaller than"),
        "le": _is("<=", "less than or equal to", "at most", "at most as big as"),
        "gt": _is(">", "greater than", "bigger than"),
        "ge": _is(">=", "greater than or equal to", "at least", "at least as big as"),
        "eq": [
            *_is("equal to"),
            "Does [{p}] = [{q}]?",
            "Are [{p}] and [{q}] equal?",
            "Do [{p}] and [{q}] have the same value?",
        ],
        "ne": [
            *_is("!=", "not equal to"),
            *(f"Are [{{p}}] and [{{q}}] {word}?" for word in ("unequal", "nonequal", "non-equal")),
            "Do [{p}] and [{q}] have different values?",
        ],
    }.items()
]
_BIGGER = wordings(biggest=("Which is bigger: [{p}] or [{q}]?", "Which is greater: [{p}] or [{q}]?"))
_SMALLER = wordings(smallest="Which is smaller: [{p}] or [{q}]?")
# By the end that is counted from, by whether the rank is spoken, and by whether the values have letters.
_RANKS = {
    (end, bool(nth), lettered): wordings(**{end: sentence % f"{nth}{end}"})
    for end in ("smallest", "biggest")
    for nth in ("", "[{nth}] ")
    for lettered, sentence in {
        False: "What is the %s value in [{values}]?",
        True: "Which is the %s value?  [{values}]",
    }.items()
}
_CLOSEST = {
    False: wordings(closest="What is the {word} to [{target}] in [{values}]?"),
    True: wordings(closest="Which is the {word} to [{target}]?  [{values}]"),
}
_ASCENDING = wordings(ascending=[*_in_order("ascending", "increasing"), *["Sort [{values}]."] * 2])
_DESCENDING = wordings(descending=_in_order("descending", "decreasing"))
_CHOICES = "abcdefgh"


def _pair(d: Draft) -> None:
    values: list[Value]
    first, second = d.shares(d.size, 2)
    if (kind := d.between(1, 3)) == 1:
        values = [near := d.integer(d.size - first / 2), near + d.integer(first / 2)]
    elif kind == 2:
        values = [fraction := d.fraction(d.size), round(fraction) + d.between(-1, 1)]
    else:
        values = [d.any_number(first), d.any_number(second)]
    d.rng.shuffle(values)
    (a, b), (p, q) = (Fraction(value) for value in values), operands(d, values, d.extra)
    if a == b or d.coin():
        holds, choices = d.rng.choice(_RELATIONS)
        d.say(choices, holds(a, b), p=p, q=q)
    elif d.coin():
        d.say(_BIGGER, p if a > b else q, p=p, q=q)
    else:
        d.say(_SMALLER, p if a < b else q, p=p, q=q)


def _distinct(
    d: Draft, most: int, draw: Callable[[float], Value], key: Callable[[Fraction], Fraction]
) -> tuple[list[Value], list[int]]:
    """Values whose keys differ, and their places from that of the smallest key up."""
    found: dict[Fraction, Value] = {}
    for size in d.shares(d.size, d.between(3, most), 1):
        while (rank := key(Fraction(value := draw(size)))) in found:
            pass
        found[rank] = value
    return list(found.values()), sorted(range(len(found)), key=list(found).__getitem__)


def _choose(
    d: Draft, choices: list[Wording], lettered: bool, texts: list[str], place: int, **fields: str
) -> None:
    if lettered:
        values = "  ".join(f"({letter}) {text}" for letter, text in zip(_CHOICES, texts, strict=False))
        d.say(choices, _CHOICES[place], values=values, **fields)
    else:
        d.say(choices, texts[place], values=", ".join(texts), **fields)


def _reserves_letters(d: Draft, count: int) -> bool:
    """Half of the questions give each value a letter, which then names nothing else."""
    if lettered := d.coin():
        d.letters = [letter for letter in d.letters if letter not in _CHOICES[:count]]
    return lettered


def _kth_biggest(d: Draft) -> None:
    end, key = ("smallest", operator.pos) if d.coin() else ("biggest", operator.neg)
    values, order = _distinct(d, 3 + int(d.size / 2), d.any_number, key)
    lettered, rank = _reserves_letters(d, len(values)), d.between(1, len(values))
    texts = operands(d, values, d.extra)
    _choose(d, _RANKS[end, rank > 1, lettered], lettered, texts, order[rank - 1], nth=ORDINALS[rank])


def _closest(d: Draft) -> None:
    target = d.any_number(d.shares(d.size, 5)[0])
    goal = Fraction(target)
    values, order = _distinct(d, 3 + int(d.size / 3), d.any_number, lambda value: abs(value - goal))
    lettered, word = _reserves_letters(d, len(values)), d.rng.choice(("closest", "nearest"))
    named, *texts = operands(d, [target, *values], d.extra)
    _choose(d, _CLOSEST[lettered], lettered, texts, order[0], target=named, word=word)


def _sort(d: Draft) -> None:
    choices, key = (_ASCENDING, operator.pos) if d.coin() else (_DESCENDING, operator.neg)
    values, order = _distinct(d, 3 + int(d.size / 2), d.integer if d.coin() else d.any_number, key)
    texts = operands(d, values, d.extra)
    result = ", ".join(texts[place] for place in order)
    d.say(choices, result, values=", ".join(texts))


MODULES = with_composed(closest=_closest, kth_biggest=_kth_biggest, pair=_pair, sort=_sort)
