"""Recognises a problem that is posed twice, so that no test problem is trained on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.problem import Problem, normalize

_SHARED_WORDS = 0.5  # of the shorter text
_SHARED_OF_LONGER = 0.25  # Few numbers coincide by chance, and "what is" then makes half of a short text.
_FEW_NUMBERS = 3
_LEAST_NUMBERS = 2  # So many must be left after options or a spelled "one" are taken out.
_LETTERED_CHOICES = re.compile(r"\ba[.)].{1,40}?\bb[.)].*", re.IGNORECASE | re.DOTALL)

_Numbers = frozenset[Fraction]


def text_key(question: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(re.findall(r"[^\W_]", question.lower()))


def question_key(question: str) -> tuple[str, ...]:
    """Like `text_key`, but it also tells apart texts whose numbers or mathematical signs differ."""
    text = normalize(question)
    return *_spelling(text), *re.findall(r"[+*/^×÷−<>=%√]|(?<![^\W\d_]{2})-|(?<=\d)[.:](?=\d)", text)


def repeated(problems: Sequence[Problem], others: Iterable[Problem]) -> tuple[set[int], set[int]]:
    """The indices of the problems that ask a question of the `others`, and of those that are near copies.

    A near copy counts only if it has the same answer, or "Add 9 and 4" would repeat "Multiply 9 and 4".
    """
    by_answer = defaultdict(list)
    for problem in others:
        by_answer[problem.answer].append(problem.question)
    asked = {question_key(question) for questions in by_answer.values() for question in questions}
    alike = {answer: Repeats(by_answer[answer]) for answer in by_answer.keys() & {p.answer for p in problems}}
    same = {index for index, p in enumerate(problems) if question_key(p.question) in asked}
    return same, {index for index, p in enumerate(problems) if p.question in alike.get(p.answer, ())} - same


def unseen(problems: Iterable[Problem], held_out: Iterable[Problem]) -> list[Problem]:
    forbidden = Repeats(problem.question for problem in held_out)
    return [problem for problem in problems if problem.question not in forbidden]


class Repeats:
    """Holds questions. One is `in` it if it is a near copy: it has the same numbers and half of the words.

    Multiple-choice options do not count, and either text may add a spelled "one" or "two".
    """

    def __init__(self, questions: Iterable[str]) -> None:
        self._texts = set()
        self._exact: dict[_Numbers, list[set[str]]] = defaultdict(list)
        self._reduced: dict[_Numbers, list[set[str]]] = defaultdict(list)
        for question in questions:
            self._texts.add(_spelling(question))
            words, numbers, reductions = _features(question)
            self._exact[numbers].append(words)
            for reduced in reductions:
                self._reduced[reduced].append(words)

    def __contains__(self, question: str) -> bool:
        if _spelling(question) in self._texts:
            return True
        words, numbers, reductions = _features(question)
        retold = self._reduced.get(numbers, []) + [w for key in reductions for w in self._exact.get(key, ())]
        of_longer = _SHARED_WORDS if not numbers else _SHARED_OF_LONGER if len(numbers) <= _FEW_NUMBERS else 0
        return any(_alike(words, other, of_longer) for other in self._exact.get(numbers, ())) or any(
            _alike(words, other, _SHARED_WORDS) for other in retold
        )


def _spelling(question: str) -> tuple[str, ...]:
    """The key alone would take 1.5 for 15, and -3 for 3."""
    return text_key(question), *re.findall(r"(?:(?<![\w)])-)?\d+", question)


def _features(question: str) -> tuple[set[str], _Numbers, set[_Numbers]]:
    """Its words, its numbers, and its numbers without the "one" or "two" that a retelling may leave out."""
    text = _without_choices(question)
    found = extract_numbers(text)
    numbers = frozenset(number.value for number in found)
    optional = numbers - {n.value for n in found if text[n.start : n.end].lower() not in ("one", "two")}
    reductions = {numbers - left_out for left_out in (optional, *({value} for value in optional))}
    words = set(re.findall(r"[^\W\d_]+", text.lower()))
    return words, numbers, {kept for kept in reductions if _LEAST_NUMBERS <= len(kept) < len(numbers)}


def _without_choices(question: str) -> str:
    """Choices are lettered, or follow the last question mark as numbers with hardly a word."""
    stem, _, tail = question.rpartition("?")
    numbers, words = re.findall(r"\d[\d.,/]*", tail), re.findall("[A-Za-z]{2,}", tail)
    if len(numbers) < 3 or len(words) > 2 * len(numbers):
        stem = question
    stem = _LETTERED_CHOICES.sub("", stem)
    return stem if stem != question and len(extract_numbers(stem)) >= _LEAST_NUMBERS else question


def _alike(words: set[str], other: set[str], of_longer: float) -> bool:
    shared, (shorter, longer) = len(words & other), sorted((len(words), len(other)))
    return shared >= max(_SHARED_WORDS * shorter, of_longer * longer)
