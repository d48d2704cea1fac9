"""Arguments that are a number, an ordinal or a place in words. Each is read whole, with no context."""

import math
import re
from fractions import Fraction

from lightning_calc.text.numbers.words import COUNTS

_WORD_FOR = {n: word for word, n in COUNTS.items()}
_ILLIONS = "m b tr quadr quint sext sept oct non dec".split()
_SCALES = {"hundred": 100, "thousand": 1000} | {f"{p}illion": 1000**n for n, p in enumerate(_ILLIONS, 2)}
_PLACES = {"unit": 1, "one": 1, "ten": 10} | _SCALES

ORDINALS = [
    *"zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(),
    *(f"{_WORD_FOR[n]}th" for n in range(13, 20)),
    "twentieth",
]
# The Mathematics Dataset spells these words so.
MISSPELLINGS = {"fourteeen": "fourteen", "fourty": "forty", "twelth": "twelfth", "twelths": "twelfths"}

_PARTS = {word: n for n, word in enumerate(ORDINALS) if n > 2} | {"half": 2, "halve": 2, "quarter": 4}


def _spellings(*words: str) -> frozenset[str]:
    return frozenset([*words, *(wrong for wrong, right in MISSPELLINGS.items() if right in words)])


# The words that these functions read, for a tokenizer that need not tell those of a class apart.
WORD_CLASSES = {
    "count": _spellings(*COUNTS, *_SCALES),
    "ordinal": _spellings(*ORDINALS),
    "part": _spellings("half", "quarter", *(f"{word}s" for word in _PARTS)),
    "place": _spellings(*(f"{word}s" for word in _PLACES)),
}


def words_for(n: int) -> list[str]:
    if n in _WORD_FOR:
        return [_WORD_FOR[n]]
    if n < 100:
        return [_WORD_FOR[n - n % 10], _WORD_FOR[n % 10]]
    word, scale = next(item for item in reversed(_SCALES.items()) if item[1] <= n)
    return [*words_for(n // scale), word, *(words_for(n % scale) if n % scale else ())]


def number_in_words(text: str) -> Fraction | None:
    """Such as `one hundred thousand` or `twenty-eight fifths`."""
    words = [word for word in _words(text) if word != "and"] or [""]
    part = _PARTS.get(words[-1].removesuffix("s"), 1) if len(words) > 1 else 1
    if part > 1:
        words.pop()
    if words[0] in _SCALES:  # as in "the nearest hundred"
        words.insert(0, "one")
    total = group = 0
    for word in words:
        if word in COUNTS:
            group += COUNTS[word]
        elif word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            return None
    # Adding up would also accept "two three", which does not spell its sum.
    return Fraction(total + group, part) if words_for(total + group) == words else None


def ordinal(text: str) -> int | None:
    word = " ".join(_words(text))
    return ORDINALS.index(word) if word in ORDINALS else None


def place_value(text: str) -> Fraction | None:
    """What a 1 is worth in a place such as `units`, `ten thousands` or `hundredths`."""
    *lead, last = _words(text)
    names = [*lead, re.sub("(th)?s$", "", last)]
    if not all(name in _PLACES for name in names):
        return None
    return Fraction(math.prod(_PLACES[name] for name in names)) ** (-1 if last.endswith("ths") else 1)


def _words(text: str) -> list[str]:
    return [MISSPELLINGS.get(word, word) for word in re.split(r"\s+|-", text.lower())]
