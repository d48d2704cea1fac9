"""What the narrow tasks share: they refuse a question with words that their models never learnt."""

from abc import ABC, abstractmethod
from collections.abc import Container

from lightning_calc.tasks import Task
from lightning_calc.text.numbers import extract_numbers
from lightning_calc.text.tokenizer import Tokenizer, split_words


class NarrowTask(Task, ABC):
    def refusal(self, question: str, tokenizer: Tokenizer) -> str | None:
        if tokenizer.units != "words":  # only a vocabulary of words tells which ones a model has seen
            return None
        return self._check(" ".join(split_words(question)), tokenizer.tokens)

    @abstractmethod
    def _check(self, text: str, known: Container[str]) -> str | None:
        """`text` is in lower case, with a space on each side of every word, number and sign."""


def value_of(word: str) -> int:
    return int(sum(number.value for number in extract_numbers(word)))


def unknown_word(rest: str, known: Container[str]) -> str | None:
    """A word that the model has never seen, or a stray number or letter, may change what is asked."""
    for word in rest.replace("' s", "").split():
        stray = value_of(word) or word.isdigit() or (len(word) == 1 and word.isalpha())
        if stray or word in ("no", "without") or word not in known:
            return f"this model was not trained on questions with {word[:20]!r} there"
    return None
