"""Recognises a problem that is posed twice, so that no test problem is trained on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from lightning_calc.text.numbers import extract_numbers

_SHARED_WORDS = 0.5


def text_key(question: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(re.findall(r"[^\W_]", question.lower()))


class Repeats:
    """Holds questions. One is `in` it if its text is equal, or its numbers and half of its words are."""

    def __init__(self, questions: Iterable[str]) -> None:
        self._texts = set()
        self._words: dict[frozenset[Fraction], list[set[str]]] = defaultdict(list)
        for question in questions:
            self._texts.add(text_key(question))
            self._words[_numbers(question)].append(_words(question))

    def __contains__(self, question: str) -> bool:
        words = _words(question)
        return text_key(question) in self._texts or any(
            len(words & other) >= _SHARED_WORDS * min(len(words), len(other))
            for other in self._words.get(_numbers(question), ())
        )


def _numbers(question: str) -> frozenset[Fraction]:
    return frozenset(number.value for number in extract_numbers(question))


def _words(question: str) -> set[str]:
    return set(re.findall("[a-z]+", question.lower()))
